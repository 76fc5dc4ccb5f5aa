import { once } from 'node:events';
import { Injectable } from '@nestjs/common';
import type { ConsumeMessage } from 'amqplib';
import { BrokerSettings } from '../../config/settings/broker';
import { retryDelayMs } from '../runtime/back-off';
import { Changes } from '../runtime/changes';
import { Clock, sleep } from '../runtime/clock';
import { Log, causeOf } from '../runtime/log';
import { Session } from './session';
import { type Subscription, declareTopology } from './topology';

const RECONNECT = { firstMs: 100, longestMs: 5000 };
/** A connection that fails sooner is part of the same outage, and is not logged again. */
const STEADY_AFTER_MS = 30_000;

const DOWN = 'The broker cannot be reached. It will be tried until it can';
const DIAGNOSES: readonly (readonly [RegExp, string])[] = [
  [/ACCESS.REFUSED/, 'The broker refused access. Check the user, the password and its rights in RMQ_URL'],
  [/no exchange/, 'The broker has no such exchange. Create it, or correct EXCHANGE'],
  [/ConnectionOpenOk|vhost .* not found/, 'The broker refused the virtual host in RMQ_URL'],
  [/PRECONDITION.FAILED/, 'The broker already has a different queue or exchange of that name'],
];

/** What to change, if the broker's refusal is a known one. */
export function diagnose(cause: string): string | undefined {
  return DIAGNOSES.find(([sign]) => sign.test(cause))?.[1];
}

export type DeliveryHandler = (session: Session, subscription: Subscription, message: ConsumeMessage) => void;

interface Uptime {
  readonly session: Session;
  readonly since: number;
}

/**
 * Keeps one session with the broker open, for as long as the server runs.
 *
 * amqplib's `recovery` option reconnects only once a connection has closed. We also reconnect when a channel fails,
 * a queue is deleted or confirms stop, and a blocked broker never answers a close, so we destroy the socket. With
 * `recovery` we could not: all its attempts share one abort signal, and it waits for a close with no timeout.
 */
@Injectable()
export class BrokerLink {
  private readonly subscriptions: Subscription[] = [];
  private readonly upListeners: (() => void)[] = [];
  private readonly changes = new Changes();
  private latest: Uptime | undefined;
  /** The diagnoses already logged during this outage. */
  private readonly logged = new Set<string>();
  private lastLoggedUp = false;

  constructor(
    private readonly settings: BrokerSettings,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** Undefined while the broker is down. */
  get uptime(): Uptime | undefined {
    return this.latest?.session.signal.aborted === false ? this.latest : undefined;
  }

  get state(): 'up' | 'down' {
    return this.uptime ? 'up' : 'down';
  }

  onUp(listener: () => void): void {
    this.upListeners.push(listener);
  }

  /** To be called before the server listens. */
  subscribe(subscription: Subscription): void {
    this.subscriptions.push(subscription);
  }

  /** Resolves when the broker is up, or `signal` aborts. */
  up(signal: AbortSignal): Promise<void> {
    return this.changes.until(() => this.state === 'up', signal);
  }

  async run(address: string, receive: DeliveryHandler, signal: AbortSignal): Promise<void> {
    const stopped = (): boolean => signal.aborted;
    const log = this.log.child({ broker: new URL(address).host });
    for (let attempt = 0; !stopped(); attempt++) {
      const session = new Session(address, this.clock);
      const stop = (): void => session.end(signal.reason);
      signal.addEventListener('abort', stop);
      const ended = once(session.signal, 'abort');
      this.start(session, receive, log).catch((error: unknown) => session.end(error));
      await ended;
      signal.removeEventListener('abort', stop);

      if (this.latest && this.clock.now() - this.latest.since >= STEADY_AFTER_MS) {
        this.logged.clear();
        attempt = 0;
      }
      this.latest = undefined;
      if (!stopped()) this.logFailure(session.signal.reason, log);
      await session.close();
      await sleep(this.clock, retryDelayMs(attempt, RECONNECT), signal);
    }
  }

  private async start(session: Session, receive: DeliveryHandler, log: Log): Promise<void> {
    await session.open();
    await declareTopology(session, this.subscriptions, this.settings, log);
    const since = this.clock.now();
    for (const subscription of this.subscriptions) {
      await session.consume(subscription.queue, (message) => receive(session, subscription, message));
    }
    session.signal.throwIfAborted();
    this.latest = { session, since };
    this.changes.notify();
    for (const listener of this.upListeners) listener();
    if (!this.lastLoggedUp) log.info({}, 'Connected to the broker');
    this.lastLoggedUp = true;
  }

  private logFailure(error: unknown, log: Log): void {
    const cause = causeOf(error);
    const diagnosis = diagnose(cause) ?? DOWN;
    if (this.logged.has(diagnosis)) return;
    this.logged.add(diagnosis);
    this.lastLoggedUp = false;
    log.error({ cause }, diagnosis);
  }
}
