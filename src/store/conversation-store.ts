import { Injectable } from '@nestjs/common';
import { type Compilable, type CompiledQuery, sql } from 'kysely';
import { Cluster } from './cluster/cluster';
import { Database, type Write } from './database';
import { NOT_ERASED, erase, finishErasure } from './erasure';
import { type PageSize, type StoredPage, pageOf, pageQuery } from './page-query';
import { type Prepared, prepare } from './prepare';
import type { Tables } from './tables';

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

type SavedRow = Pick<Tables['conversations'], 'id' | 'busy' | 'updated_at' | 'state'> & { history?: string };
type Range = PageSize & { readonly after: number };

@Injectable()
export class ConversationStore {
  private readonly loading: Prepared<{ id: string }, Required<SavedRow>>;
  private readonly saving: Record<'state' | 'all', Prepared<SavedRow, unknown>>;
  private readonly reading: {
    one: Prepared<Range & { id: string }, StoredEvent & { size: number }>;
    all: Prepared<Range & { horizon: number }, StoredEvent & { size: number }>;
  };
  private readonly answering: Prepared<{ id: string; key: string }, { answer: string }>;
  /** By number of rows. */
  private readonly appending: CompiledQuery<{ cursor: number }>[] = [];

  constructor(
    private readonly db: Database,
    private readonly cluster: Cluster,
  ) {
    this.loading = prepare(({ id }) => db.selectFrom('conversations').selectAll().where('id', '=', id));
    this.answering = prepare(({ id, key }) =>
      db.selectFrom('answers').select('answer').where('conversation_id', '=', id).where('event_id', '=', key),
    );

    const upsert = ({ id, busy, updated_at, state }: SavedRow, history?: string): Compilable =>
      db
        .insertInto('conversations')
        .values({ id, busy, updated_at, state, history })
        .onConflict((conflict) => conflict.column('id').doUpdateSet({ busy, updated_at, state, history }));
    this.saving = { state: prepare((row) => upsert(row)), all: prepare((row) => upsert(row, row.history)) };

    const events = db.selectFrom('events').where('type', '!=', INPUT_ROW).where(NOT_ERASED);
    this.reading = {
      one: prepare(({ id, after, rows, bytes }) =>
        pageQuery(db, events.where('conversation_id', '=', id).where('cursor', '>', after), { rows, bytes }),
      ),
      all: prepare(({ after, horizon, rows, bytes }) =>
        pageQuery(db, events.where('cursor', '>', after).where('cursor', '<=', horizon), { rows, bytes }),
      ),
    };
  }

  /** One row, however long the log is. An erasure that was cut short is finished first. */
  async load(id: string, fence: Write): Promise<Required<Snapshot> | undefined> {
    const [row] = (await this.db.executeQuery(this.loading({ id }))).rows;
    if (row?.state === '') return finishErasure(this.db, id, fence).then(() => undefined);
    return row && { busy: row.busy === 1, at: row.updated_at, state: row.state, history: row.history };
  }

  /** Stores all of it or none of it. */
  commit(
    id: string,
    { busy, at, state, history }: Snapshot,
    events: readonly EventRow[],
    writes: readonly Write[],
    fence: Write,
  ): Promise<void> {
    const save = history === undefined ? this.saving.state : this.saving.all;
    return this.db.commit(async (tx) => {
      await fence(tx);
      await tx.executeQuery(save({ id, busy: Number(busy), updated_at: at, state, history }));
      for (let start = 0; start < events.length; start += MAX_ROWS_PER_INSERT) {
        const rows = events.slice(start, start + MAX_ROWS_PER_INSERT);
        const { rows: inserted } = await tx.executeQuery(this.append(id, rows));
        // Cursors rise in the order of the rows, but RETURNING promises no order.
        inserted.sort((a, b) => a.cursor - b.cursor);
        rows.forEach((row, index) => Object.assign(row, inserted[index]));
      }
      for (const write of writes) await write(tx);
    });
  }

  /** @param id null for every conversation's events. No later read finds one before the last that this gives. */
  async events(id: string | null, after: number, size: PageSize): Promise<StoredPage> {
    // One conversation has one writer at a time, so its own log commits in order.
    const query =
      id === null
        ? this.reading.all({ after, ...size, horizon: await this.cluster.horizon() })
        : this.reading.one({ id, after, ...size });
    return pageOf((await this.db.executeQuery(query)).rows, size);
  }

  /** Like `events`, but with the reflex lane's inputs among them. */
  async rows(id: string, after: number, size: PageSize): Promise<StoredPage> {
    const rows = this.db.selectFrom('events').where('conversation_id', '=', id).where('cursor', '>', after);
    return pageOf(await pageQuery(this.db, rows.where(NOT_ERASED), size).execute(), size);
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
    const { rows } = await this.db.executeQuery(this.answering({ id, key: JSON.stringify(eventId) }));
    return rows[0]?.answer;
  }

  /** @param answer called inside the transaction, when the cursors are known. */
  keepAnswer(id: string, eventId: string, answer: () => string): Write {
    return (tx) =>
      tx
        .insertInto('answers')
        .values({ conversation_id: id, event_id: JSON.stringify(eventId), answer: answer() })
        .execute();
  }

  /** In order of id. One that is being erased is left out, except among the busy. */
  list(after: string, limit: number, only?: 'busy'): Promise<Listing[]> {
    const all = this.db
      .selectFrom('conversations')
      .select(['id', 'busy', 'updated_at'])
      .where('id', '>', after);
    const erased = this.db.selectFrom('erasures').select('conversation_id');
    return (only ? all.where('busy', '=', 1) : all.where('id', 'not in', erased))
      .orderBy('id')
      .limit(limit)
      .execute();
  }

  /** `record` runs only if there was such a conversation. */
  erase(id: string, fence: Write, record: Write): Promise<void> {
    return erase(this.db, id, fence, record);
  }

  private append(conversation_id: string, rows: readonly EventRow[]): CompiledQuery<{ cursor: number }> {
    const values = rows.map(({ at, type, data }) => ({ conversation_id, at, type, data }));
    const parameters = values.flatMap((row) => Object.values(row));
    // Kept without its values, which are people's words.
    const query = (this.appending[rows.length] ??= this.db
      .insertInto('events')
      .values(values.map((row) => ({ ...row, conversation_id: '', data: '' })))
      .returning('cursor')
      .compile());
    return { ...query, parameters };
  }
}
