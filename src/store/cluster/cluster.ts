import type { CommitWriter } from '../commit';
import type { Write } from '../tables';

/** Each of a conversation's transactions begins with one of these. They throw if the lease has been lost. */
export interface Fence {
  readonly check: Write;
  /** Where round trips count: the check and a commit in one statement. */
  readonly commit?: CommitWriter;
}

/** The right to change one conversation. One instance at a time holds it. */
export interface Lease {
  /** False from before another instance could take it over. Known with no I/O, so it can be asked just before a skill. */
  valid(): boolean;

  /** @param onLetters is told, by each check, which letters are waiting for the conversation. */
  fence(onLetters: (ids: readonly number[]) => void): Fence;

  release(): Promise<void>;
}

/** A command for a conversation, left by an instance that does not own it. */
export interface Letter {
  readonly id: number;
  readonly command: string;
}

export interface ClusterListener {
  /** Another instance has added to this conversation's log. Null: to any, for all that is known. */
  committed(conversationId: string | null): void;
  /** This conversation has letters waiting, or a turn that no instance is running. */
  needsAttention(conversationId: string): void;
  /** Every lease of this instance has run out. */
  lapsed(): void;
}

/** How this instance shares its database with others. */
export abstract class Cluster {
  /** Null while another instance holds it. */
  abstract acquire(conversationId: string): Promise<Lease | null>;

  /**
   * Leaves a letter for a conversation's owner. It resolves once the letter is stored, with the owner's reply to
   * come: undefined if there is none in time.
   */
  abstract send(conversationId: string, command: string): Promise<{ reply: Promise<string | undefined> }>;

  /** Oldest first. */
  abstract letters(conversationId: string): Promise<Letter[]>;

  abstract reply(letterId: number, result: string): Promise<void>;

  /** No event at or below this cursor is still to be committed. */
  abstract horizon(): Promise<number>;

  /** Runs the job on one instance at a time. Its signal aborts when this one stops leading, or `stop` does. */
  abstract lead(job: (signal: AbortSignal) => Promise<void>, stop: AbortSignal): Promise<void>;

  abstract listen(listener: ClusterListener): void;

  abstract leave(): Promise<void>;
}
