import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { isRecord } from '../runtime/shape';
import { parseStored } from '../runtime/stored-json';
import { Database } from './database';
import { NOT_ERASED } from './erasure';
import { MAX_ROWS_PER_SLICE, deleteLogSlice } from './slices';

export interface RowHeading {
  readonly cursor: number;
  readonly conversation_id: string;
  readonly at: number;
  readonly type: string;
  /** The row's data, if it is a reflection. */
  readonly reflection: string | null;
}

/** Finds and deletes what is past its retention, one slice in each call. */
@Injectable()
export class Expiry {
  constructor(private readonly db: Database) {}

  /** Oldest first. @param id null for every conversation's. */
  headings(id: string | null, after: number): Promise<RowHeading[]> {
    const rows = this.db
      .selectFrom('events')
      .select(['cursor', 'conversation_id', 'at', 'type'])
      .select(sql<string | null>`case when type = 'reflection' then data end`.as('reflection'))
      .where('cursor', '>', after)
      .orderBy('cursor')
      .limit(MAX_ROWS_PER_SLICE);
    return (id === null ? rows : rows.where('conversation_id', '=', id)).execute();
  }

  async dataAt(cursor: number): Promise<string | undefined> {
    const row = this.db.selectFrom('events').select('data').where('cursor', '=', cursor).where(NOT_ERASED);
    return (await row.executeTakeFirst())?.data;
  }

  /**
   * Deletes the answers to events up to the cursor `through`, and the bubbles that were collected in answer to them.
   * @returns the key to go on after, or undefined at the end.
   */
  async deleteAnswers(id: string, through: number, after: string): Promise<string | undefined> {
    const answers = await this.db
      .selectFrom('answers')
      .select(['event_id', 'answer'])
      .where('conversation_id', '=', id)
      .where('event_id', '>', after)
      .orderBy('event_id')
      .limit(MAX_ROWS_PER_SLICE)
      .execute();
    // A damaged answer cannot be used, so it is deleted too.
    const keys = answers.flatMap(({ event_id, answer }) => {
      const stored = parseStored(answer);
      return isRecord(stored) && Number(stored.cursor) >= through ? [] : event_id;
    });
    if (keys.length > 0) {
      const messageIds = keys.map((key) => String(parseStored(key)));
      await this.db.commit(async (tx) => {
        await tx
          .deleteFrom('answers')
          .where('conversation_id', '=', id)
          .where('event_id', 'in', keys)
          .execute();
        await tx
          .deleteFrom('collected')
          .where('conversation_id', '=', id)
          .where('message_id', 'in', messageIds)
          .execute();
      });
    }
    return answers.length < MAX_ROWS_PER_SLICE ? undefined : answers.at(-1)?.event_id;
  }

  /** @returns whether more may be left. */
  async deleteLog(id: string, through: number): Promise<boolean> {
    const left = { more: false };
    await this.db.commit(async (tx) => (left.more = await deleteLogSlice(tx, id, through)));
    return left.more;
  }

  /** SQLite's write-ahead log keeps old pages until they are overwritten. While a backup is reading, this does nothing. */
  async emptyWriteAheadLog(): Promise<void> {
    if (this.db.engine === 'sqlite') await sql`pragma wal_checkpoint(truncate)`.execute(this.db);
  }
}
