import { Injectable } from '@nestjs/common';
import { Database } from './database';

export type Channel = 'valawai' | 'events';

/**
 * How far a broker channel has published the log, the last of its notices to have come back from the broker, and
 * how far the log has been searched for edge agents' bubbles.
 */
export type Bookmark = `${Channel}.${'published' | 'returned'}` | 'edge.followed';

/** Places in the log that outlast a restart. */
@Injectable()
export class Bookmarks {
  constructor(private readonly db: Database) {}

  /** A channel that is new starts at the end of the log. */
  async open(channel: Channel): Promise<void> {
    const last = this.db.selectFrom('events').select('cursor').orderBy('cursor', 'desc').limit(1);
    const cursor = (await last.executeTakeFirst())?.cursor ?? 0;
    await this.db
      .insertInto('bookmarks')
      .values([`${channel}.published`, `${channel}.returned`].map((name) => ({ name, cursor })))
      .onConflict((conflict) => conflict.column('name').doNothing())
      .execute();
  }

  async get(name: Bookmark): Promise<number> {
    const bookmark = this.db.selectFrom('bookmarks').select('cursor').where('name', '=', name);
    return (await bookmark.executeTakeFirst())?.cursor ?? 0;
  }

  async set(name: Bookmark, cursor: number): Promise<void> {
    await this.db
      .insertInto('bookmarks')
      .values({ name, cursor })
      .onConflict((conflict) => conflict.column('name').doUpdateSet({ cursor }))
      .execute();
  }
}
