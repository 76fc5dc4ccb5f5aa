import { Injectable } from '@nestjs/common';
import type { Kysely } from 'kysely';
import { Database } from '../store/database';
import type { Tables } from '../store/tables';
import { LogTail } from './log-tail';

type Own = { bookmarks: { name: string; cursor: number } };

export type Channel = 'valawai' | 'events';

/** How far a channel has published the log, and the last of its notices to have come back from the broker. */
export type Bookmark = `${Channel}.${'published' | 'returned'}`;

/** Places in the log that outlast a restart. */
@Injectable()
export class Bookmarks {
  private readonly db: Kysely<Tables & Own>;

  constructor(
    db: Database,
    private readonly tail: LogTail,
  ) {
    this.db = db.withTables<Own>();
  }

  /** A channel that is new starts at the end of the log. */
  async open(channel: Channel): Promise<void> {
    const cursor = await this.tail.end();
    await this.db
      .insertInto('bookmarks')
      .values([`${channel}.published`, `${channel}.returned`].map((name) => ({ name, cursor })))
      .onConflict((conflict) => conflict.column('name').doNothing())
      .execute();
  }

  async get(name: Bookmark): Promise<number> {
    const bookmark = this.db.selectFrom('bookmarks').select('cursor').where('name', '=', name);
    return (await bookmark.executeTakeFirstOrThrow()).cursor;
  }

  async set(name: Bookmark, cursor: number): Promise<void> {
    await this.db.updateTable('bookmarks').set({ cursor }).where('name', '=', name).execute();
  }
}
