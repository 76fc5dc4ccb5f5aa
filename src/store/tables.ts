import type { Generated, Transaction } from 'kysely';

/** A write that runs in the caller's transaction, and commits or rolls back with it. */
export type Write<Result = unknown> = (transaction: Transaction<Tables>) => Promise<Result>;

export type Engine = 'sqlite' | 'postgres';

/** Times are milliseconds since the Unix epoch. What people wrote is kept as JSON text, which escapes NUL. */
export interface Tables {
  /** What is needed to carry on a conversation without reading its log. Other tables cascade from it. */
  conversations: {
    id: string;
    /** 1 while it has a turn to carry on after a restart. */
    busy: number;
    updated_at: number;
    state: string;
    history: Generated<string>;
  };
  /** A state that is too big for its conversation's row: the first part is the whole, and each later one is a patch. */
  state_parts: { conversation_id: string; number: number; data: string };
  /** Erased conversations whose rows are still being deleted. */
  erasures: { conversation_id: string };
  events: { cursor: Generated<number>; conversation_id: string; at: number; type: string; data: string };
  /** The first answer to each event id, kept for idempotent retries. */
  answers: { conversation_id: string; event_id: string; answer: string };
  /** Bubbles that a channel has yet to take. */
  outbox: { conversation_id: string; bubble_id: string; data: string };
  /** The bubbles that went in the response to a message, kept for idempotent retries. */
  collected: { conversation_id: string; message_id: string; texts: string };
  /** A list exists while it has an item. An item with a `due_at` is a reminder. */
  list_items: {
    id: string;
    /** For a shared item, where it was added or given its time. Null once that conversation is erased. */
    conversation_id: string | null;
    shared: Generated<number>;
    position: number;
    list: string;
    item: string;
    due_at: number | null;
    recurrence: string | null;
    /** Who set its reminder, if that was in a group. JSON. */
    set_by: string | null;
  };
  /** `speaker` and `fact` are JSON. `position` counts within a speaker. */
  memories: {
    speaker: string;
    position: number;
    conversation_id: string;
    in_group: number;
    at: number;
    fact: string;
  };
  /** By the SHA-256 of each token. */
  browser_tokens: { hash: string; conversation_id: string; expires_at: number; data: string };
  edge_sockets: { agent_id: string; socket_id: string; expires_at: number };
  bookmarks: { name: string; cursor: number };
  /** Its rows are kept when their conversation is erased. */
  audit: { position: number; at: number; conversation_id: string; entry: string; hash: string };
}
