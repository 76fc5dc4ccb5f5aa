import { Injectable } from '@nestjs/common';
import { Database } from './database';

/** The parts of the log that are published to the broker. */
export type FeedName = 'valawai' | 'events';

/** A reader's saved position. `events.returned` is the last published notice that the broker has delivered back. */
export type Bookmark =
  `${FeedName}.published` | 'events.returned' | `webhooks.${string}` | `telegram.${string}`;

/** Named numbers that survive a restart, mostly cursors. One that was never set is 0. */
@Injectable()
export class Bookmarks {
  constructor(private readonly db: Database) {}

  /** A bookmark that already exists keeps its value. */
  async create(names: readonly Bookmark[], cursor: number): Promise<void> {
    await this.db
      .insertInto('bookmarks')
      .values(names.map((name) => ({ name, cursor })))
      .onConflict((conflict) => conflict.column('name').doNothing())
      .execute();
  }

  async get(name: Bookmark): Promise<number> {
    const bookmark = this.db.selectFrom('bookmarks').select('cursor').where('name', '=', name);
    return (await bookmark.executeTakeFirst())?.cursor ?? 0;
  }

  async startingWith(prefix: Bookmark): Promise<{ name: string; cursor: number }[]> {
    return this.db.selectFrom('bookmarks').selectAll().where('name', 'like', `${prefix}%`).execute();
  }

  async deleteIfAt(name: Bookmark, cursor: number): Promise<void> {
    await this.db.deleteFrom('bookmarks').where('name', '=', name).where('cursor', '=', cursor).execute();
  }

  async set(name: Bookmark, cursor: number): Promise<void> {
    await this.db
      .insertInto('bookmarks')
      .values({ name, cursor })
      .onConflict((conflict) => conflict.column('name').doUpdateSet({ cursor }))
      .execute();
  }
}
