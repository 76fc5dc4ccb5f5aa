import type { CommitWriter } from '../commit';
import type { Write } from '../tables';

/** Each of a conversation's transactions begins with one of these. They throw if the lease has been lost. */
export interface Fence {
  readonly check: Write;
  /** The check and a commit in one statement, which saves round trips on PostgreSQL. */
  readonly commit?: CommitWriter;
}

/** The right to change one conversation. One instance at a time holds it. */
export interface Lease {
  /** Turns false before another instance can take over. It does no I/O, so it can be checked just before a skill. */
  valid(): boolean;

  /** @param onForwarded is told, by each check, which forwarded commands are waiting for the conversation. */
  fence(onForwarded: (ids: readonly number[]) => void): Fence;

  release(): Promise<void>;
}

/** A command for a conversation, left by an instance that does not own it. */
export interface ForwardedCommand {
  readonly id: number;
  readonly command: string;
}

export interface ClusterListener {
  /** Another instance has added to this conversation's log. Null means that any log may have grown. */
  committed(conversationId: string | null): void;
  /** This conversation has forwarded commands waiting, or a turn that no instance is running. */
  needsResuming(conversationId: string): void;
  /** Every lease of this instance has run out. */
  lapsed(): void;
}

/** How this instance shares its database with others. */
export abstract class Cluster {
  /** Null while another instance holds the lease. */
  abstract acquire(conversationId: string): Promise<Lease | null>;

  /**
   * Forwards a command to a conversation's owner. It resolves once the command is stored, with a promise of the
   * owner's reply, which is undefined after a timeout.
   */
  abstract send(conversationId: string, command: string): Promise<{ reply: Promise<string | undefined> }>;

  /** The commands that have no reply yet, oldest first. */
  abstract forwarded(conversationId: string): Promise<ForwardedCommand[]>;

  abstract reply(commandId: number, result: string): Promise<void>;

  /** Every event up to this cursor has been committed or rolled back. */
  abstract horizon(): Promise<number>;

  /** Runs the job on one instance at a time. Its signal aborts when this instance stops leading or `stop` aborts. */
  abstract lead(job: (signal: AbortSignal) => Promise<void>, stop: AbortSignal): Promise<void>;

  abstract listen(listener: ClusterListener): void;

  abstract leave(): Promise<void>;
}
