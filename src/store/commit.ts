import type { Kysely } from 'kysely';
import type { StateUpdate } from './state-codec';
import type { Tables } from './tables';

export interface EventRow {
  readonly at: number;
  readonly type: string;
  readonly data: string;
  /** Set once the row is inserted, before the commit's `writes` run. */
  cursor: number;
  answer?: KeptAnswer;
}

/**
 * The first answer to an event id, kept for idempotent retries. The stored JSON is `opening`, then the cursor just
 * before its row's, then `}`.
 */
export interface KeptAnswer {
  readonly key: string;
  readonly opening: string;
}

/** What every commit of a conversation stores. */
export interface Commit {
  readonly id: string;
  readonly update: StateUpdate;
  readonly events: readonly EventRow[];
}

/** Stores a commit, and sets its rows' cursors. It leaves `dropBelow` to its caller. */
export type CommitWriter = (db: Kysely<Tables>, commit: Commit) => Promise<void>;

export function keptAnswer(eventId: string | readonly string[], fields: object): KeptAnswer {
  return { key: JSON.stringify(eventId), opening: `${JSON.stringify(fields).slice(0, -1)},"cursor":` };
}
