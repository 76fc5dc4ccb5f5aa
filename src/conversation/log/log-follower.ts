import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { retryDelayMs } from '../../runtime/back-off';
import { Clock, sleep, within } from '../../runtime/clock';
import { Log, causeOf } from '../../runtime/log';
import { type Bookmark, Bookmarks } from '../../store/bookmarks';
import { Cluster } from '../../store/cluster/cluster';
import { LogFeed, type Page } from './log-feed';
import { LogTail } from './log-tail';

const RETRY = { firstMs: 250, longestMs: 2000 };
/** For each job to finish the step that it is on, so that the next start does not repeat it. */
const SHUTDOWN_GRACE_MS = 2000;

export interface Follower {
  /** Null for all conversations. */
  readonly conversationId: string | null;
  /** Where its place is stored. Without one, it starts at the end of the log. */
  readonly bookmark?: Bookmark;
  /** Runs once the starting place is fixed, before the first page. */
  readonly onStart?: () => Promise<void>;
  /**
   * Gets each page that has events. If it throws, the page is read again.
   * @returns the cursor up to which it has finished. What comes after that is read again.
   */
  readonly take: (page: Page) => Promise<number> | number;
}

/**
 * Runs the background jobs that one instance leads. Those that follow the log get it in order, at least once, and
 * through database outages.
 */
@Injectable()
export class LogFollower implements OnModuleDestroy {
  private readonly stopping = new AbortController();
  private readonly jobs: Promise<void>[] = [];

  constructor(
    private readonly feed: LogFeed,
    private readonly tail: LogTail,
    private readonly bookmarks: Bookmarks,
    private readonly cluster: Cluster,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** Creates the bookmarks that are missing, at the end of the log. Call it before the server takes events. */
  async createBookmarks(names: readonly Bookmark[]): Promise<void> {
    await this.bookmarks.create(names, await this.tail.end());
  }

  /** Runs `job` on one instance at a time. Its signal aborts at shutdown, or when another instance takes over. */
  lead(job: (signal: AbortSignal) => Promise<void>): void {
    this.jobs.push(this.cluster.lead(job, this.stopping.signal));
  }

  /** Resolves once `signal` has aborted and the page in progress is finished. Never rejects. */
  async follow(follower: Follower, signal: AbortSignal): Promise<void> {
    const { conversationId, bookmark } = follower;
    let cursor: number | undefined;
    let failures = 0;
    let taking: Promise<number> | undefined;
    const take = async (page: Page): Promise<number> => {
      cursor = await follower.take(page);
      if (bookmark) await this.bookmarks.set(bookmark, cursor);
      failures = 0;
      return cursor;
    };
    while (!signal.aborted) {
      try {
        cursor ??= await this.start(follower);
        await this.feed.follow(conversationId, cursor, signal, (page) => {
          if (page.events.length > 0) return (taking = take(page));
          failures = 0;
          return undefined;
        });
        await taking;
      } catch (error) {
        taking = undefined;
        if (failures === 0)
          this.log.error({ cause: causeOf(error) }, 'The log could not be followed. Trying again');
        await sleep(this.clock, retryDelayMs(failures++, RETRY), signal);
      }
    }
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await within(this.clock, SHUTDOWN_GRACE_MS, Promise.all(this.jobs));
  }

  private async start({ bookmark, onStart }: Follower): Promise<number> {
    const cursor = await (bookmark ? this.bookmarks.get(bookmark) : this.tail.end());
    await onStart?.();
    return cursor;
  }
}
