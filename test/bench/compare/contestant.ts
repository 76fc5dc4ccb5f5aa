import type { Turn } from './turns';

/** How a turn went. Times are from the message, in milliseconds. */
export interface Played {
  /** To the first text of any kind that the person could see. */
  readonly reactionMs: number;
  readonly firstWordsMs: number;
  readonly firstSentenceMs: number;
  readonly wholeMs: number;
  /** What the turn's tool gave. */
  readonly result?: string;
}

export interface Contestant {
  readonly name: string;
  /** One new conversation. @throws unless each turn gave the scripted answer, and ran just the tools it should. */
  play(turns: readonly Turn[]): Promise<Played[]>;
  /** Starts a turn whose model calls never end. */
  begin(): Promise<{
    /** @returns when it was sent, by `nowMs`. */
    cancel(): Promise<number>;
    finish(): Promise<void>;
  }>;
}
