import type { Fence } from '../store/cluster/cluster';

/** A loaded conversation's link to its `ConversationHost`: the state of its lease, and callbacks. */
export interface Ownership {
  /** Fails a transaction once another instance has taken the conversation over. */
  readonly fence: Fence;
  /** The stored turn, if there is one, was left by an instance that died or lost its lease. */
  readonly tookOver: boolean;
  /** An event is waiting in the mailbox, the lease is in doubt, or the server is stopping. No skill may start. */
  unsettled(): boolean;
  /** A turn has started or ended, or a late result has come. */
  activityChanged(): void;
  /** A write failed and the conversation has closed itself, so it must be loaded again. */
  failed(): void;
  /** An exception has left the conversation in an unknown state, so it must be repaired and loaded again. */
  faulted(error: unknown): void;
}
