import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { Kysely } from 'kysely';
import { LogFeed, type Page } from '../../conversation/log-feed';
import { Clock, sleep } from '../../runtime/clock';
import { Log, causeOf } from '../../runtime/log';
import { Database } from '../../store/database';
import type { Tables } from '../../store/tables';
import { addressOf } from './address';
import { AgentSockets } from './agent-sockets';
import { ThreadStore } from './thread-store';

const WAIT_MS = 60_000;
const RETRY_AFTER_MS = 1000;
/** After a short page with nothing for any agent, so that other traffic is read in batches. */
const REST_MS = 10;
const SHORT_PAGE_EVENTS = 100;
/** Reading an event again does no harm, so the bookmark may lag by this much. */
const MAX_BOOKMARK_LAG_EVENTS = 1000;

type BookmarkTables = { edge_bookmark: { id: number; cursor: number } };

/** Follows the log of all conversations, to find the bubbles that no request is waiting for. */
@Injectable()
export class LogFollower implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly db: Kysely<Tables & BookmarkTables>;
  private readonly closing = new AbortController();
  private following: Promise<void> | undefined;
  private cursor = 0;
  private bookmark = 0;

  constructor(
    db: Database,
    private readonly feed: LogFeed,
    private readonly threads: ThreadStore,
    private readonly sockets: AgentSockets,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.db = db.withTables<BookmarkTables>();
  }

  async onApplicationBootstrap(): Promise<void> {
    const row = await this.db.selectFrom('edge_bookmark').select('cursor').executeTakeFirst();
    this.cursor = this.bookmark = row?.cursor ?? 0;
    this.following = this.follow(this.closing.signal);
  }

  async onModuleDestroy(): Promise<void> {
    this.closing.abort();
    await this.following;
  }

  /** For a caller that must not miss what was committed a moment ago. */
  async catchUp(): Promise<void> {
    await this.take(await this.feed.page(null, this.cursor));
  }

  private async follow(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        const page = await this.feed.next(null, this.cursor, WAIT_MS, signal);
        const found = await this.take(page);
        if (this.cursor - this.bookmark >= MAX_BOOKMARK_LAG_EVENTS) await this.saveBookmark();
        // Even no delay lets other work in, which a synchronous driver would otherwise shut out.
        await sleep(this.clock, found || page.events.length > SHORT_PAGE_EVENTS ? 0 : REST_MS, signal);
      } catch (error) {
        this.log.error({ cause: causeOf(error) }, 'The log could not be followed for edge agents');
        await sleep(this.clock, RETRY_AFTER_MS, signal);
      }
    }
  }

  /** @returns whether the page had anything for an agent. */
  private async take({ events, cursor }: Page): Promise<boolean> {
    // A turn that resumes frees the bubbles that its pause held.
    const ids = events.flatMap(({ type, conversation_id: id = '' }) =>
      (type === 'bubble' || type === 'turn') && addressOf(id) ? id : [],
    );
    for (const id of new Set(ids)) {
      await this.threads.update(id, () => undefined);
      this.sockets.wake(id);
    }
    this.cursor = Math.max(this.cursor, cursor);
    return ids.length > 0;
  }

  private async saveBookmark(): Promise<void> {
    const { cursor } = this;
    await this.db
      .insertInto('edge_bookmark')
      .values({ id: 1, cursor })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ cursor }))
      .execute();
    this.bookmark = cursor;
  }
}
