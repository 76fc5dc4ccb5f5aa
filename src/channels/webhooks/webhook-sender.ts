import { setMaxListeners } from 'node:events';
import type { LoggedEvent } from '../../conversation/log/log-events';
import type { LogFeed, Page } from '../../conversation/log/log-feed';
import type { LogFollower } from '../../conversation/log/log-follower';
import { allEnded } from '../../runtime/all-ended';
import { retryDelayMs } from '../../runtime/back-off';
import { type Clock, sleep, within } from '../../runtime/clock';
import { type Log, causeOf } from '../../runtime/log';
import type { ServiceHealth } from '../../runtime/service-health';
import type { Bookmarks } from '../../store/bookmarks';
import type { Failure, Receiver } from './receiver';

export const SENT_BOOKMARK = 'webhooks.sent';
/** A prefix: the conversation's id follows it. */
const BACKLOG_BOOKMARK = 'webhooks.behind.';

const SENT_TYPES: readonly string[] = ['bubble', 'turn', 'approval', 'handover'];
/** This includes conversations with a backlog. Each has at most one request open. */
const MAX_CONVERSATIONS_AT_ONCE = 50;
/** How long the other conversations wait for one whose requests are slow. */
const PAGE_WAIT_MS = 900;
const RETRY = { firstMs: 250, longestMs: 5000 };
const ATTEMPTS_PER_HOUR = 3_600_000 / RETRY.longestMs;
/** From this attempt on, the fault may be the event's and not the receiver's. */
const SUSPECT_FROM_ATTEMPT: Record<Failure['kind'], number> = {
  refused: 3,
  failed: 6,
  busy: ATTEMPTS_PER_HOUR,
};
/** An event is skipped once it has failed this often in a row while the receiver took other requests. */
const MAX_STRIKES = 3;

export type WebhookHealth = ServiceHealth<'standby' | 'untried' | 'unreachable' | 'rejected'>;

/** The cursors between which one conversation's events have yet to be sent, and how the first of them has fared. */
interface Backlog {
  next: number;
  last: number;
  attempts: number;
  strikes: number;
}

interface Stuck extends Failure {
  readonly event: LoggedEvent;
}

/**
 * Sends pages of the log: conversations side by side, and each one's events in order. One that fails or is slow
 * gets a bookmark of its own and catches up apart, so the others go on. The log is the only buffer.
 */
export class WebhookSender {
  /** By conversation. */
  private readonly backlogs = new Map<string, Backlog>();
  private readonly catchingUp = new Set<Promise<unknown>>();
  /** The last event of each type that the receiver accepted. */
  private readonly lastAccepted = new Map<string, LoggedEvent>();
  private latestAccepted = false;

  constructor(
    private readonly receiver: Receiver,
    private readonly health: WebhookHealth,
    private readonly feed: LogFeed,
    private readonly bookmarks: Bookmarks,
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly signal: AbortSignal,
  ) {
    setMaxListeners(2 * MAX_CONVERSATIONS_AT_ONCE, signal);
  }

  /** Resolves soon after the signal has aborted. */
  async run(follower: LogFollower): Promise<void> {
    const onStart = (): Promise<void> => this.resume();
    const take = (page: Page): Promise<number> => this.take(page);
    await follower.follow({ conversationId: null, bookmark: SENT_BOOKMARK, onStart, take }, this.signal);
    await Promise.all(this.catchingUp);
  }

  /** Resumes the backlogs that the previous leader or process left. */
  private async resume(): Promise<void> {
    const last = await this.bookmarks.get(SENT_BOOKMARK);
    for (const { name, cursor } of await this.bookmarks.startingWith(BACKLOG_BOOKMARK))
      this.setAside(name.slice(BACKLOG_BOOKMARK.length), { next: cursor, last, attempts: 0, strikes: 0 });
  }

  /** @returns the cursor up to which every event is either sent or in a backlog. */
  private async take({ events, cursor }: Page): Promise<number> {
    const queues = new Map<string, LoggedEvent[]>();
    let through = cursor;
    for (const event of events.filter(({ type }) => SENT_TYPES.includes(type))) {
      const id = event.conversation_id ?? '';
      const backlog = this.backlogs.get(id);
      if (backlog) backlog.last = event.cursor;
      else if (queues.has(id) || queues.size + this.backlogs.size < MAX_CONVERSATIONS_AT_ONCE)
        queues.set(id, [...(queues.get(id) ?? []), event]);
      else {
        through = event.cursor - 1;
        break;
      }
    }
    if (queues.size === 0 && through < cursor) await Promise.race(this.catchingUp);

    const sends = [...queues].map(([id, queue]) => this.sendOrSetAside(id, queue, through));
    // After a fault the page is read again, and none of its requests may then still be open.
    await allEnded(sends);
    this.reportIfWorking();
    return through;
  }

  private async sendOrSetAside(id: string, queue: readonly LoggedEvent[], last: number): Promise<void> {
    const backlog = { next: queue[0]?.cursor ?? last, last, attempts: 0, strikes: 0 };
    const sending = this.sendInOrder(queue).then((stuck) => {
      if (stuck) backlog.attempts++;
      return stuck?.event.cursor ?? last + 1;
    });
    const next = await within(this.clock, PAGE_WAIT_MS, sending);
    backlog.next = next ?? backlog.next;
    if (backlog.next > last) return;
    await this.bookmarks.set(`${BACKLOG_BOOKMARK}${id}`, backlog.next).catch(async (error: unknown) => {
      await sending;
      throw error;
    });
    this.setAside(id, backlog, sending);
  }

  private reportIfWorking(): void {
    const failing = [...this.backlogs.values()].some(({ attempts }) => attempts > 0);
    if (this.latestAccepted && !failing) this.health.worked();
  }

  /** Stops at the first event that fails, and returns it. */
  private async sendInOrder(events: readonly LoggedEvent[]): Promise<Stuck | undefined> {
    for (const event of events) {
      const failure = await this.receiver.send(event, this.signal);
      this.latestAccepted = !failure;
      if (failure && !this.signal.aborted)
        this.health.failed(failure.kind === 'refused' ? 'rejected' : 'unreachable', failure.cause);
      if (failure) return { ...failure, event };
      this.lastAccepted.set(event.type, event);
    }
    return undefined;
  }

  /** @param sending a first attempt, which may still be open. It resolves to the backlog's next cursor. */
  private setAside(id: string, backlog: Backlog, sending = this.retry(id, backlog)): void {
    this.backlogs.set(id, backlog);
    const job: Promise<unknown> = this.catchUp(id, backlog, sending).then(() => this.catchingUp.delete(job));
    this.catchingUp.add(job);
  }

  private async catchUp(id: string, backlog: Backlog, first: Promise<number>): Promise<void> {
    for (let sending = first; ; sending = this.retry(id, backlog)) {
      try {
        await this.advance(id, backlog, await sending);
      } catch (error) {
        if (backlog.attempts++ === 0)
          this.log.error({ conversation: id, cause: causeOf(error) }, 'A webhook backlog could not be read');
      }
      this.reportIfWorking();
      if (this.backlogs.get(id) !== backlog) return;
      if (backlog.attempts > 0)
        await sleep(this.clock, retryDelayMs(backlog.attempts - 1, RETRY), this.signal);
      if (this.signal.aborted) return;
    }
  }

  private async advance(id: string, backlog: Backlog, next: number): Promise<void> {
    if (next > backlog.last) {
      this.backlogs.delete(id);
      // The conversation may already have a new backlog, whose bookmark must stay.
      await this.bookmarks.deleteIfAt(`${BACKLOG_BOOKMARK}${id}`, backlog.next);
    } else if (next !== backlog.next) {
      await this.bookmarks.set(`${BACKLOG_BOOKMARK}${id}`, next);
      Object.assign(backlog, { next, attempts: 0, strikes: 0 });
    }
  }

  /** It reads the log again, so that nothing erased meanwhile is sent. @returns where the backlog now starts. */
  private async retry(id: string, backlog: Backlog): Promise<number> {
    const { next, last } = backlog;
    const { events, cursor } = await this.feed.page(id, next - 1);
    const due = events.filter((event) => event.cursor <= last && SENT_TYPES.includes(event.type));
    const stuck = await this.sendInOrder(due.map((event) => withConversation(event, id)));
    if (!stuck) return (events.length > 0 ? Math.min(cursor, last) : last) + 1;
    const { event, kind, cause } = stuck;
    if (event.cursor !== next) return event.cursor;

    const suspect = ++backlog.attempts >= SUSPECT_FROM_ATTEMPT[kind];
    const orPing = kind === 'refused' || backlog.attempts >= ATTEMPTS_PER_HOUR;
    backlog.strikes = suspect && (await this.acceptsOthers(event.type, orPing)) ? backlog.strikes + 1 : 0;
    if (backlog.strikes < MAX_STRIKES) return next;
    this.latestAccepted = true;
    const fields = { conversation: id, cursor: next, cause };
    this.log.error(fields, 'The webhook receiver takes other events but not this one, so it is skipped');
    return next + 1;
  }

  /**
   * Tells a bad event from an outage or a wrong secret. A repeat of an earlier event is a better test than a ping,
   * which a receiver may take even while its database is down.
   */
  private async acceptsOthers(type: string, orPing: boolean): Promise<boolean> {
    const { receiver, feed, signal } = this;
    const [taken] = [this.lastAccepted.get(type) ?? [], ...this.lastAccepted.values()].flat();
    const stillLogged = taken && (await feed.page(null, taken.cursor - 1)).events[0]?.cursor === taken.cursor;
    if (stillLogged && !(await receiver.send(taken, signal))) return true;
    return (orPing || !stillLogged) && !(await receiver.ping(signal));
  }
}

/** With its fields in the order of `GET /v1/events`, so that every attempt has the same body. */
function withConversation({ cursor, at, ...event }: LoggedEvent, id: string): LoggedEvent {
  return { cursor, at, conversation_id: id, ...event };
}
