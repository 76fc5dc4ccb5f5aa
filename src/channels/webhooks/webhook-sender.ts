import type { LoggedEvent } from '../../conversation/log/log-events';
import type { LogFeed, Page } from '../../conversation/log/log-feed';
import { retryDelayMs } from '../../runtime/back-off';
import { type Clock, sleep } from '../../runtime/clock';
import type { Log } from '../../runtime/log';
import type { ServiceHealth } from '../../runtime/service-health';
import type { Failure, Receiver } from './receiver';

const SENT_TYPES: readonly string[] = ['bubble', 'turn', 'approval'];
const MAX_REQUESTS_AT_ONCE = 8;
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

interface Attempts {
  done: boolean;
  count: number;
  strikes: number;
}

/** Sends pages of the log: conversations side by side, and each one's events in order. The log is the only buffer. */
export class WebhookSender {
  /** By cursor, for the events of the page in hand. */
  private attempts = new Map<number, Attempts>();
  /** By type. */
  private readonly lastTaken = new Map<string, LoggedEvent>();

  constructor(
    private readonly receiver: Receiver,
    private readonly health: WebhookHealth,
    private readonly feed: LogFeed,
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly signal: AbortSignal,
  ) {}

  /** One attempt at what is left of the page. It is then read again, so that nothing erased meanwhile is sent. */
  async take({ events, cursor }: Page): Promise<number> {
    const wanted = events.filter(({ type }) => SENT_TYPES.includes(type));
    this.attempts = new Map(wanted.map((event) => [event.cursor, this.attemptsAt(event)]));
    const isLeft = (event: LoggedEvent): boolean => !this.attemptsAt(event).done;
    const left = wanted.filter(isLeft);
    const queues = [...new Set(left.map((event) => event.conversation_id))]
      .map((id) => left.filter((event) => event.conversation_id === id))
      .values();
    const senders = Array.from({ length: MAX_REQUESTS_AT_ONCE }, () => this.sendUntilFailure(queues));
    const failure = (await Promise.all(senders)).find(Boolean);

    if (failure && !this.signal.aborted)
      this.health.failed(failure.kind === 'refused' ? 'rejected' : 'unreachable', failure.cause);
    else if (!failure && left.length > 0) this.health.worked();
    const next = left.find(isLeft);
    if (!next) return cursor;
    const { count } = this.attemptsAt(next);
    if (count > 0) await sleep(this.clock, retryDelayMs(count - 1, RETRY), this.signal);
    return next.cursor - 1;
  }

  /** @param queues is shared: each conversation goes to the first sender that is free. */
  private async sendUntilFailure(queues: Iterable<LoggedEvent[]>): Promise<Failure | undefined> {
    for (const queue of queues) {
      for (const event of queue) {
        const failure = await this.receiver.send(event, this.signal);
        if (failure) return this.noteFailure(event, failure);
        this.attemptsAt(event).done = true;
        this.lastTaken.set(event.type, event);
      }
    }
    return undefined;
  }

  private async noteFailure(event: LoggedEvent, failure: Failure): Promise<Failure> {
    const attempts = this.attemptsAt(event);
    const suspect = ++attempts.count >= SUSPECT_FROM_ATTEMPT[failure.kind];
    const orPing = failure.kind === 'refused' || attempts.count >= ATTEMPTS_PER_HOUR;
    attempts.strikes = suspect && (await this.takesOthers(event.type, orPing)) ? attempts.strikes + 1 : 0;
    attempts.done = attempts.strikes >= MAX_STRIKES;
    const fields = { conversation: event.conversation_id, cursor: event.cursor, cause: failure.cause };
    if (attempts.done)
      this.log.error(fields, 'The webhook receiver takes other events but not this one, so it is skipped');
    return failure;
  }

  /**
   * Tells a bad event from an outage or a wrong secret. A repeat of an earlier event is a better test than a ping,
   * which a receiver may take even while its database is down.
   */
  private async takesOthers(type: string, orPing: boolean): Promise<boolean> {
    const { receiver, feed, signal } = this;
    const [taken] = [this.lastTaken.get(type) ?? [], ...this.lastTaken.values()].flat();
    const stillLogged = taken && (await feed.page(null, taken.cursor - 1)).events[0]?.cursor === taken.cursor;
    if (stillLogged && !(await receiver.send(taken, signal))) return true;
    return (orPing || !stillLogged) && !(await receiver.ping(signal));
  }

  private attemptsAt({ cursor }: LoggedEvent): Attempts {
    return this.attempts.get(cursor) ?? { done: false, count: 0, strikes: 0 };
  }
}
