import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { Cluster } from './cluster/cluster';
import { Database, type Write } from './database';

/** The type of the rows that hold the reflex lane's inputs. They are for replay, and no reader is shown them. */
export const INPUT_ROW = 'input';

const MAX_ROWS_PER_INSERT = 100;

export interface EventRow {
  readonly at: number;
  readonly type: string;
  readonly data: string;
  /** Set once the row is inserted, before the commit's `writes` run. */
  cursor: number;
}

export interface StoredEvent extends EventRow {
  readonly conversation_id: string;
}

export interface Snapshot {
  readonly busy: boolean;
  readonly at: number;
  readonly state: string;
  /** Left out when it has not changed. */
  readonly history?: string;
}

export interface Listing {
  readonly id: string;
  readonly busy: number;
  readonly updated_at: number;
}

@Injectable()
export class ConversationStore {
  constructor(
    private readonly db: Database,
    private readonly cluster: Cluster,
  ) {}

  /** One row, however long the log is. */
  async load(id: string): Promise<Required<Snapshot> | undefined> {
    const row = await this.db.selectFrom('conversations').selectAll().where('id', '=', id).executeTakeFirst();
    return row && { busy: row.busy === 1, at: row.updated_at, state: row.state, history: row.history };
  }

  /** Stores all of it or none of it. */
  commit(
    id: string,
    snapshot: Snapshot,
    events: readonly EventRow[],
    writes: readonly Write[],
    fence: Write,
  ): Promise<void> {
    const { state, history } = snapshot;
    const values = { busy: Number(snapshot.busy), updated_at: snapshot.at, state, history };
    return this.db.transaction().execute(async (tx) => {
      await fence(tx);
      await tx
        .insertInto('conversations')
        .values({ id, ...values })
        .onConflict((conflict) => conflict.column('id').doUpdateSet(values))
        .execute();
      for (let start = 0; start < events.length; start += MAX_ROWS_PER_INSERT) {
        const rows = events.slice(start, start + MAX_ROWS_PER_INSERT);
        const inserted = await tx
          .insertInto('events')
          .values(rows.map(({ at, type, data }) => ({ conversation_id: id, at, type, data })))
          .returning('cursor')
          .execute();
        // Cursors rise in the order of the rows, but RETURNING promises no order.
        inserted.sort((a, b) => a.cursor - b.cursor);
        rows.forEach((row, index) => Object.assign(row, inserted[index]));
      }
      for (const write of writes) await write(tx);
    });
  }

  /** @param id null for every conversation's events. No later read finds one before the last that this gives. */
  async events(id: string | null, after: number, limit: number): Promise<StoredEvent[]> {
    const events = this.db.selectFrom('events').selectAll().where('cursor', '>', after);
    // One conversation has one writer at a time, so its own log commits in order.
    const settled =
      id === null
        ? events.where('cursor', '<=', await this.cluster.horizon())
        : events.where('conversation_id', '=', id);
    return settled.where('type', '!=', INPUT_ROW).orderBy('cursor').limit(limit).execute();
  }

  /** Like `events`, but with the reflex lane's inputs among them. */
  rows(id: string, after: number, limit: number): Promise<StoredEvent[]> {
    return this.db
      .selectFrom('events')
      .selectAll()
      .where('conversation_id', '=', id)
      .where('cursor', '>', after)
      .orderBy('cursor')
      .limit(limit)
      .execute();
  }

  async hasApproval(id: string, approvalId: string): Promise<boolean> {
    const member = `"approval_id":${JSON.stringify(approvalId)}`.replace(/[!%_]/g, '!$&');
    const row = await this.db
      .selectFrom('events')
      .select('cursor')
      .where('conversation_id', '=', id)
      .where('type', '=', sql.lit('approval'))
      .where(sql<boolean>`data like ${`{${member}%`} escape '!'`)
      .limit(1)
      .executeTakeFirst();
    return row !== undefined;
  }

  async answerTo(id: string, eventId: string): Promise<string | undefined> {
    const row = await this.db
      .selectFrom('answers')
      .select('answer')
      .where('conversation_id', '=', id)
      .where('event_id', '=', JSON.stringify(eventId))
      .executeTakeFirst();
    return row?.answer;
  }

  /** @param answer called inside the transaction, when the cursors are known. */
  keepAnswer(id: string, eventId: string, answer: () => string): Write {
    return (tx) =>
      tx
        .insertInto('answers')
        .values({ conversation_id: id, event_id: JSON.stringify(eventId), answer: answer() })
        .execute();
  }

  /** In order of id. */
  list(after: string, limit: number, only?: 'busy'): Promise<Listing[]> {
    const all = this.db
      .selectFrom('conversations')
      .select(['id', 'busy', 'updated_at'])
      .where('id', '>', after);
    return (only ? all.where('busy', '=', 1) : all).orderBy('id').limit(limit).execute();
  }

  /** Everything else that belongs to the conversation cascades. `record` runs only if there was one. */
  erase(id: string, fence: Write, record: Write): Promise<void> {
    return this.db.transaction().execute(async (tx) => {
      await fence(tx);
      const { numDeletedRows } = await tx.deleteFrom('conversations').where('id', '=', id).executeTakeFirst();
      if (numDeletedRows > 0) await record(tx);
    });
  }
}
