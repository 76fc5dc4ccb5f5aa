import { Injectable } from '@nestjs/common';
import { type Selectable, sql } from 'kysely';
import { Cluster, type Fence } from './cluster/cluster';
import type { Commit, CommitWriter, EventRow } from './commit';
import { Database, type Write } from './database';
import { NOT_ERASED, erase, finishErasure, isBeingErased } from './erasure';
import {
  type PageSize,
  type SizedRow,
  type StoredEvent,
  type StoredPage,
  pageOf,
  pageQuery,
} from './page-query';
import { type Prepared, prepare } from './prepare';
import { sqliteCommitWriter } from './sqlite-commit';
import type { StatePart, StoredState } from './state-codec';
import type { Tables } from './tables';

/** The type of the rows that hold the reflex lane's inputs. They are for replay, and no reader is shown them. */
export const INPUT_ROW = 'input';
const CALL_EVENTS_EACH_SIDE = 1000;

export type { EventRow, StoredEvent };

export type Listing = Readonly<Pick<Tables['conversations'], 'id' | 'busy' | 'updated_at'>>;

type Range = PageSize & { readonly after: number };

@Injectable()
export class ConversationStore {
  private readonly loading: Prepared<{ id: string }, Selectable<Tables['conversations']>>;
  private readonly loadingParts: Prepared<{ id: string }, StatePart>;
  private readonly writeOnSqlite: CommitWriter;
  private readonly readingOne: Prepared<Range & { id: string }, SizedRow>;
  private readonly readingAll: Prepared<Range & { horizon: number }, SizedRow>;
  private readonly answering: Prepared<{ id: string; key: string }, { answer: string }>;

  constructor(
    private readonly db: Database,
    private readonly cluster: Cluster,
  ) {
    this.loading = prepare(({ id }) => db.selectFrom('conversations').selectAll().where('id', '=', id));
    this.answering = prepare(({ id, key }) =>
      db.selectFrom('answers').select('answer').where('conversation_id', '=', id).where('event_id', '=', key),
    );
    this.loadingParts = prepare(({ id }) =>
      db
        .selectFrom('state_parts')
        .select(['number', 'data'])
        .where('conversation_id', '=', id)
        .orderBy('number'),
    );
    this.writeOnSqlite = sqliteCommitWriter(db);

    const events = db.selectFrom('events').where('type', '!=', INPUT_ROW).where(NOT_ERASED);
    this.readingOne = prepare(({ id, after, rows, bytes }) =>
      pageQuery(db, events.where('conversation_id', '=', id).where('cursor', '>', after), { rows, bytes }),
    );
    this.readingAll = prepare(({ after, horizon, rows, bytes }) =>
      pageQuery(db, events.where('cursor', '>', after).where('cursor', '<=', horizon), { rows, bytes }),
    );
  }

  /** Loads the state without reading the log. An interrupted erasure is finished first. */
  async load(id: string, fence: Fence): Promise<StoredState | undefined> {
    const [row] = (await this.db.executeQuery(this.loading({ id }))).rows;
    if (!row) return undefined;
    const { busy, updated_at: at, state, history } = row;
    const parts = state === '' ? (await this.db.executeQuery(this.loadingParts({ id }))).rows : [];
    // A state that is blank with no record of an erasure is damaged, and is repaired like any other.
    if (state === '' && parts.length === 0 && (await isBeingErased(this.db, id))) {
      await finishErasure(this.db, id, fence.check);
      return undefined;
    }
    // Only an id with a channel's prefix can have an outbox.
    const outbox = id.includes(':')
      ? await this.db.selectFrom('outbox').selectAll().where('conversation_id', '=', id).execute()
      : [];
    return { busy: busy === 1, at, state, history, parts, outbox };
  }

  /** Stores the commit and `writes` atomically. */
  commit(commit: Commit, writes: readonly Write[], fence: Fence): Promise<void> {
    const { dropBelow } = commit.update;
    if (fence.commit && writes.length === 0 && dropBelow === undefined) return fence.commit(this.db, commit);
    return this.db.commit(async (tx) => {
      await (fence.commit ?? this.writeOnSqlite)(tx, commit);
      if (dropBelow !== undefined)
        await tx
          .deleteFrom('state_parts')
          .where('conversation_id', '=', commit.id)
          .where('number', '<', dropBelow)
          .execute();
      for (const write of writes) await write(tx);
    });
  }

  /** Never skips an event that commits later with a lower cursor. @param id null for all conversations. */
  async events(id: string | null, after: number, size: PageSize): Promise<StoredPage> {
    // One conversation has one writer at a time, so its own log commits in order.
    const query =
      id === null
        ? this.readingAll({ after, ...size, horizon: await this.cluster.horizon() })
        : this.readingOne({ id, after, ...size });
    return pageOf((await this.db.executeQuery(query)).rows, size);
  }

  /** Like `events`, but with the reflex lane's inputs among them. */
  async rows(id: string, after: number, size: PageSize): Promise<StoredPage> {
    const rows = this.db.selectFrom('events').where('conversation_id', '=', id).where('cursor', '>', after);
    return pageOf(await pageQuery(this.db, rows.where(NOT_ERASED), size).execute(), size);
  }

  /** Checks by cursor. Cursors are never reused, so an erasure shows even if the conversation id is in use again. */
  async hasRow(cursor: number): Promise<boolean> {
    const row = this.db.selectFrom('events').select('cursor').where('cursor', '=', cursor);
    return (await row.executeTakeFirst()) !== undefined;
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

  /** The events that name the calls of these bubbles' turns. They are looked for only near the bubbles. */
  async callEvents(
    id: string,
    bubbles: readonly { cursor: number; turn_id: string | null }[],
  ): Promise<Pick<EventRow, 'type' | 'data'>[]> {
    const turnIds = [...new Set(bubbles.flatMap(({ turn_id }) => turn_id ?? []))];
    if (turnIds.length === 0) return [];
    const calls = this.db
      .selectFrom('events')
      .where('conversation_id', '=', id)
      .where('type', 'in', ['approval', 'skill', 'turn']);
    const cursors = bubbles.map(({ cursor }) => cursor);
    const farthest = calls.select('cursor').limit(1).offset(CALL_EVENTS_EACH_SIDE);
    const [from, to] = await Promise.all([
      farthest
        .where('cursor', '<', Math.min(...cursors))
        .orderBy('cursor', 'desc')
        .executeTakeFirst(),
      farthest
        .where('cursor', '>', Math.max(...cursors))
        .orderBy('cursor')
        .executeTakeFirst(),
    ]);
    return calls
      .select(['type', 'data'])
      .where('cursor', '>', from?.cursor ?? 0)
      .where('cursor', '<', to?.cursor ?? Number.MAX_SAFE_INTEGER)
      .where((eb) => eb.or(turnIds.map((turnId) => eb('data', 'like', `%"turn_id":"${turnId}"%`))))
      .execute();
  }

  async answerTo(id: string, eventId: string | readonly string[]): Promise<string | undefined> {
    const { rows } = await this.db.executeQuery(this.answering({ id, key: JSON.stringify(eventId) }));
    return rows[0]?.answer;
  }

  /** In order of id. Conversations that are being erased are left out, except when listing the busy ones. */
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
  erase(id: string, fence: Fence, record?: Write): Promise<void> {
    return erase(this.db, id, fence.check, record);
  }
}
