import { Injectable } from '@nestjs/common';
import { Clock } from '../runtime/clock';
import { ConversationStore, type StoredEvent } from '../store/conversation-store';
import type { LogEvent, LoggedEvent } from './log-events';

const MAX_EVENTS_PER_PAGE = 200;

export interface Page {
  readonly events: readonly LoggedEvent[];
  /** Where to read on from. */
  readonly cursor: number;
}

/**
 * How every transport reads logs. Readers always read from the store, by cursor, and are only woken from
 * here: a slow one buffers nothing, and none sees an event before its commit. A null id means all conversations.
 */
@Injectable()
export class LogFeed {
  private readonly readers = new Map<string | null, Set<() => void>>();

  constructor(
    private readonly store: ConversationStore,
    private readonly clock: Clock,
  ) {}

  async page(id: string | null, after: number): Promise<Page> {
    const rows = await this.store.events(id, after, MAX_EVENTS_PER_PAGE);
    return { events: rows.map((row) => toEvent(row, id === null)), cursor: rows.at(-1)?.cursor ?? after };
  }

  /** The next page. It is empty only if nothing came within `waitMs`, or `signal` aborted. */
  async next(id: string | null, after: number, waitMs: number, signal: AbortSignal): Promise<Page> {
    if (waitMs <= 0 || signal.aborted) return this.page(id, after);
    let wake: (changed: boolean) => void = () => undefined;
    const changed = (): void => wake(true);
    const giveUp = (): void => wake(false);
    const woken = new Promise<boolean>((resolve) => (wake = resolve));

    // Listening comes first, so that a commit during the read is not missed.
    const readers = this.readers.get(id) ?? new Set();
    this.readers.set(id, readers.add(changed));
    const cancelTimer = this.clock.after(waitMs, giveUp);
    const deadline = this.clock.now() + waitMs;
    signal.addEventListener('abort', giveUp);
    try {
      const page = await this.page(id, after);
      if (page.events.length > 0 || !(await woken)) return page;
    } finally {
      cancelTimer();
      signal.removeEventListener('abort', giveUp);
      readers.delete(changed);
      if (readers.size === 0) this.readers.delete(id);
    }
    const page = await this.page(id, after);
    return page.events.length > 0 ? page : this.next(id, after, deadline - this.clock.now(), signal);
  }

  /** @param id null wakes every reader. */
  committed(id: string | null): void {
    const keys = id === null ? this.readers.keys() : [id, null];
    for (const key of keys) this.readers.get(key)?.forEach((wake) => wake());
  }
}

function toEvent({ cursor, at, type, data, conversation_id }: StoredEvent, withId: boolean): LoggedEvent {
  const event = { type, ...JSON.parse(data) } as LogEvent;
  return { cursor, at: new Date(at).toISOString(), ...(withId && { conversation_id }), ...event };
}
