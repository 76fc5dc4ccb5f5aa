export type TurnKind = 'chat' | 'tool';

/** From the message, in milliseconds. */
export interface Timings {
  /** To the first text of any kind that the person could see. */
  readonly reactionMs: number;
  readonly firstWordsMs: number;
  readonly wholeMs: number;
}

/** Every turn is the first of a new conversation. */
export interface Contestant {
  readonly name: string;
  /** @throws unless the turn gave the scripted answer, and ran the tool exactly if it should. */
  ask(kind: TurnKind): Promise<Timings>;
  /** Starts a turn whose model calls never end. */
  begin(): Promise<{
    /** @returns when it was sent, by `nowMs`. */
    cancel(): Promise<number>;
    finish(): Promise<void>;
  }>;
}
