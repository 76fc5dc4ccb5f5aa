import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { LogFeed, type Page } from '../../conversation/log/log-feed';
import { Clock, sleep } from '../../runtime/clock';
import { isBug } from '../../runtime/fault-boundary';
import { keepRunning } from '../../runtime/keep-running';
import { Log } from '../../runtime/log';
import { Bookmarks } from '../../store/bookmarks';
import { addressOf } from './address';
import { AgentSockets } from './agent-sockets';
import { ThreadStore } from './thread-store';

const WAIT_MS = 60_000;
/** After a short page with nothing for any agent, so that other traffic is read in batches. */
const REST_MS = 10;
const SHORT_PAGE_EVENTS = 100;
/** Reading an event again does no harm, so the bookmark may lag by this much. */
const MAX_BOOKMARK_LAG_EVENTS = 1000;

/** Follows the log of all conversations, to find the bubbles that no request is waiting for. */
@Injectable()
export class LogFollower implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly closing = new AbortController();
  private following: Promise<void> | undefined;
  private cursor = 0;
  private bookmark = 0;

  constructor(
    private readonly bookmarks: Bookmarks,
    private readonly feed: LogFeed,
    private readonly threads: ThreadStore,
    private readonly sockets: AgentSockets,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const { signal } = this.closing;
    this.cursor = this.bookmark = await this.bookmarks.get('edge.followed');
    this.following = keepRunning(this.clock, this.log, signal, () => this.follow(signal));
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
    const page = await this.feed.next(null, this.cursor, WAIT_MS, signal);
    const found = await this.take(page);
    if (this.cursor - this.bookmark >= MAX_BOOKMARK_LAG_EVENTS) {
      await this.bookmarks.set('edge.followed', (this.bookmark = this.cursor));
    }
    // Even no delay lets other work in, which a synchronous driver would otherwise shut out.
    await sleep(this.clock, found || page.events.length > SHORT_PAGE_EVENTS ? 0 : REST_MS, signal);
  }

  /** @returns whether the page had anything for an agent. */
  private async take({ events, cursor }: Page): Promise<boolean> {
    // A turn that resumes frees the bubbles that its pause held.
    const ids = events.flatMap(({ type, conversation_id: id = '' }) =>
      (type === 'bubble' || type === 'turn') && addressOf(id) ? id : [],
    );
    for (const id of new Set(ids)) {
      await this.threads
        .update(id, () => undefined)
        .catch((error: unknown) => {
          // Reading the page again would meet the same bug, and hold up every other thread.
          if (!isBug(error)) throw error;
          this.log.error({ conversation: id, err: error }, "An edge agent's thread hit a fault");
        });
      this.sockets.wake(id);
    }
    this.cursor = Math.max(this.cursor, cursor);
    return ids.length > 0;
  }
}
