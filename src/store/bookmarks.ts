import { Injectable } from '@nestjs/common';
import { Database } from './database';

/** The parts of the log that are published to the broker. */
export type FeedName = 'valawai' | 'events';

/** How far a feed has been published, and the last notice among the native events to have come back from the broker. */
export type Bookmark =
  `${FeedName}.published` | 'events.returned' | `webhooks.${string}` | `telegram.${string}`;

/** Numbers that outlast a restart, mostly places in the log. One that was never set is 0. */
@Injectable()
export class Bookmarks {
  constructor(private readonly db: Database) {}

  /** Those that exist already keep their place. */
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
