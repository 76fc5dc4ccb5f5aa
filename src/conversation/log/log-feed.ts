import { Injectable } from '@nestjs/common';
import type { EventPage } from '../../client/wire';
import { Clock } from '../../runtime/clock';
import { ConversationStore, type StoredEvent } from '../../store/conversation-store';
import type { LoggedEvent } from './log-events';
import { SharedReads } from './shared-reads';
import { eventIn } from './stored-event';

const MAX_EVENTS_PER_PAGE = 200;
export const MAX_PAGE_BYTES = 1_000_000;
/** Readers that wait are many, and each may be left holding a page. */
const MAX_SHARED_PAGE_BYTES = 128_000;

export type Page = EventPage;

type CommitListener = (conversationId: string | null) => void;

interface Read {
  readonly page: Page;
  /** The page reached a bound, so there may be more. */
  readonly full: boolean;
}

/**
 * How every transport reads logs. Readers always read from the store, by cursor, and are only woken from
 * here: a slow one buffers nothing, and none sees an event before its commit. A null id means all conversations.
 * Readers that wait at the same cursor share one read, and get the same `Page` object.
 */
@Injectable()
export class LogFeed {
  private readonly shared: SharedReads<Read>;
  private readonly listeners: CommitListener[] = [];

  constructor(
    private readonly store: ConversationStore,
    private readonly clock: Clock,
  ) {
    this.shared = new SharedReads(clock, (id, after) => this.read(id, after, MAX_SHARED_PAGE_BYTES));
  }

  async page(id: string | null, after: number): Promise<Page> {
    return (await this.read(id, after, MAX_PAGE_BYTES)).page;
  }

  /** The next page. It is empty only if nothing came within `waitMs`, or `signal` aborted. */
  async next(id: string | null, after: number, waitMs: number, signal: AbortSignal): Promise<Page> {
    if (waitMs <= 0 || signal.aborted) return this.page(id, after);
    const over = new AbortController();
    let found: Page | undefined;
    const finish = (page?: Page): undefined => {
      found ??= page;
      over.abort(null);
    };
    const giveUp = (): void => finish({ events: [], cursor: after });
    const cancelTimer = this.clock.after(waitMs, finish);
    signal.addEventListener('abort', giveUp);
    try {
      await this.follow(id, after, over.signal, (page) => (page.cursor > after ? finish(page) : undefined));
    } finally {
      cancelTimer();
      signal.removeEventListener('abort', giveUp);
    }
    // A short wait can end before the shared read does.
    return found ?? this.page(id, after);
  }

  /**
   * Gives `take` page after page until `signal` aborts, and an empty one whenever the log has long been quiet.
   * If it returns a promise, the next read waits for that, and starts after the cursor that it gives, if any.
   * @throws what a read or `take` throws.
   */
  follow(
    id: string | null,
    after: number,
    signal: AbortSignal,
    take: (page: Page) => Promise<number> | Promise<void> | undefined,
  ): Promise<void> {
    // Callbacks, because with hundreds of readers a promise for each would cost more than the sockets do.
    return new Promise((resolve, reject) => {
      let leave: (() => void) | undefined;
      const stop = (): void => {
        leave?.();
        resolve();
      };
      const fail = (error: Error): void => {
        signal.removeEventListener('abort', stop);
        reject(error);
      };
      const wait = (cursor: number, behind = false): void => {
        if (signal.aborted) resolve();
        else leave = this.shared.join(id, cursor, reader, behind);
      };
      const reader = {
        fail,
        take: ({ page, full }: Read): void => {
          const taken = take(page);
          if (taken) taken.then((cursor) => wait(cursor ?? page.cursor, full), fail);
          else wait(page.cursor, full);
        },
      };
      signal.addEventListener('abort', stop, { once: true });
      wait(after);
    });
  }

  /** @param id null wakes every reader. */
  committed(id: string | null): void {
    this.shared.wake(id);
    for (const listener of this.listeners) listener(id);
  }

  /** Calls `listener` after each commit on any instance. A null id means that any log may have grown. */
  onCommit(listener: CommitListener): void {
    this.listeners.push(listener);
  }

  private async read(id: string | null, after: number, bytes: number): Promise<Read> {
    for (let cursor = after; ;) {
      const { rows, full } = await this.store.events(id, cursor, { rows: MAX_EVENTS_PER_PAGE, bytes });
      const events = rows.flatMap((row) => toEvent(row, id === null));
      // An empty page means the end of the log, so one of damaged rows alone is passed over.
      if (events.length > 0 || !full)
        return { page: { events, cursor: events.at(-1)?.cursor ?? after }, full };
      cursor = rows.at(-1)?.cursor ?? cursor;
    }
  }
}

function toEvent(row: StoredEvent, withId: boolean): LoggedEvent | [] {
  const { cursor, conversation_id } = row;
  const [event, at] = [eventIn(row), new Date(row.at)];
  if (!event || Number.isNaN(at.getTime())) return [];
  return { cursor, at: at.toISOString(), ...(withId && { conversation_id }), ...event };
}
