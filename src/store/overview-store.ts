import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { Listing } from './conversation-store';
import { Database } from './database';
import { NOT_ERASED } from './erasure';
import { MAX_ROWS_PER_SLICE } from './slices';

const MAX_RECENT_EVENTS = 40;
const STAFF_MARK = '%withStaff%';

export interface LogHeading {
  readonly cursor: number;
  readonly conversation_id: string;
  /** The row's data, if it is a message. */
  readonly message: string | null;
}

/** Reads across conversations, for the console. Each call reads one slice, by an index. */
@Injectable()
export class OverviewStore {
  constructor(private readonly db: Database) {}

  /** Every conversation's log, newest first. */
  headingsBefore(cursor: number): Promise<LogHeading[]> {
    return this.db
      .selectFrom('events')
      .select(['cursor', 'conversation_id'])
      .select(sql<string | null>`case when type = 'message' then data end`.as('message'))
      .where('cursor', '<', cursor)
      .orderBy('cursor', 'desc')
      .limit(MAX_ROWS_PER_SLICE)
      .execute();
  }

  /** Those of `ids` that exist, each with the last cursor of its log. */
  async listings(ids: readonly string[]): Promise<(Listing & { last: number | null })[]> {
    if (ids.length === 0) return [];
    return this.db
      .selectFrom('conversations')
      .select(['id', 'busy', 'updated_at'])
      .select(sql<number | null>`(select max(cursor) from events where conversation_id = id)`.as('last'))
      .where('id', 'in', ids)
      .where('id', 'not in', this.db.selectFrom('erasures').select('conversation_id'))
      .execute();
  }

  /** The messages and turn events near the end of a log, newest first. */
  recent(id: string): Promise<{ type: string; data: string }[]> {
    const end = this.db
      .selectFrom('events')
      .select('cursor')
      .where('conversation_id', '=', id)
      .where(NOT_ERASED)
      .orderBy('cursor', 'desc')
      .limit(MAX_ROWS_PER_SLICE);
    return this.db
      .selectFrom('events')
      .select(['type', 'data'])
      .where('cursor', 'in', end)
      .where('type', 'in', ['message', 'turn'])
      .orderBy('cursor', 'desc')
      .limit(MAX_RECENT_EVENTS)
      .execute();
  }

  /** In order of id. `marked` is 1 if the stored state mentions staff, so the conversation may be handed over. */
  staffMarks(after: string): Promise<{ id: string; marked: number }[]> {
    const marked = sql<number>`case when state like ${STAFF_MARK} or (state = '' and (
      select count(*) from state_parts where conversation_id = id and data like ${STAFF_MARK}) > 0) then 1 else 0 end`;
    return this.db
      .selectFrom('conversations')
      .select(['id', marked.as('marked')])
      .where('id', '>', after)
      .orderBy('id')
      .limit(MAX_ROWS_PER_SLICE)
      .execute();
  }

  /** The conversations that were handed to or from staff between two cursors. */
  async handovers(after: number, through: number): Promise<string[]> {
    const rows = await this.db
      .selectFrom('events')
      .select('conversation_id')
      .where('cursor', '>', after)
      .where('cursor', '<=', through)
      .where('type', '=', 'handover')
      .orderBy('cursor')
      .execute();
    return rows.map(({ conversation_id }) => conversation_id);
  }
}
