import { setMaxListeners } from 'node:events';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Conversations } from '../conversation/conversations';
import { ChannelDirectory } from '../conversation/delivery/channel-directory';
import { inDoubt, sendTimeoutOf } from '../conversation/delivery/outgoing';
import { LogFeed } from '../conversation/log/log-feed';
import { LogTail } from '../conversation/log/log-tail';
import { abortWith } from '../runtime/abort-with';
import { Clock, sleep, within } from '../runtime/clock';
import { KeyedQueue } from '../runtime/keyed-queue';
import { Log, causeOf } from '../runtime/log';
import { OutboxStore } from '../store/outbox-store';
import type { Channel, OutgoingBubble, SendResult } from './channel';
import { Typing } from './typing';

/** Per channel. A conversation that does not fit in the queue is picked up by the next sweep. */
const LIMITS = { atOnce: 1024, waiting: 10_000, restMs: 0 };
/** A sweep finds the bubbles that no commit announces, such as those left by an instance that died. */
const SWEEP_EVERY_MS = 10_000;
const CONVERSATIONS_PER_PAGE = 200;
const STORAGE_RETRY_MS = 1000;
/** Lets sends under way finish, so that the next start neither repeats them nor treats them as lost. */
const SHUTDOWN_GRACE_MS = 1000;

/** Sends what waits in each conversation's outbox down its channel. */
@Injectable()
export class Channels implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly queues = new Map<string, KeyedQueue>();
  private readonly typing = new Map<string, Typing>();
  /** By conversation: the timer for a bubble that has to wait. */
  private readonly timers = new Map<string, () => void>();
  private readonly stopping = new AbortController();
  private readonly aborting = new AbortController();

  constructor(
    private readonly conversations: Conversations,
    private readonly directory: ChannelDirectory,
    private readonly store: OutboxStore,
    private readonly feed: LogFeed,
    private readonly tail: LogTail,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    setMaxListeners(0, this.stopping.signal, this.aborting.signal);
  }

  /** To be called from `onModuleInit`, before any conversation is loaded. */
  add(channel: Channel): void {
    this.directory.add(channel);
    const job = (id: string): Promise<void> =>
      this.sendNext(channel, id).catch((error: unknown) => {
        this.log.error({ conversation: id, cause: causeOf(error) }, 'The outbox could not be read');
        this.wakeLater(id, STORAGE_RETRY_MS);
      });
    this.queues.set(channel.name, new KeyedQueue(LIMITS, this.clock, this.stopping.signal, job));
    if (channel.typing)
      this.typing.set(channel.name, new Typing(channel, this.tail, this.clock, this.stopping.signal));
  }

  /** Retries the conversations whose ids have this prefix, after a peer has reconnected. It never rejects. */
  async wake(prefix: string): Promise<void> {
    try {
      for (let after: string | undefined = ''; after !== undefined && !this.stopping.signal.aborted;) {
        const ids = await this.store.waiting(prefix, after, CONVERSATIONS_PER_PAGE);
        for (const id of ids) this.wakeOne(id);
        after = ids.at(CONVERSATIONS_PER_PAGE - 1);
      }
    } catch (error) {
      this.log.debug({ cause: causeOf(error) }, 'The outbox could not be searched');
    }
  }

  onApplicationBootstrap(): void {
    this.feed.onCommit((id) => (id === null ? void this.wake('') : this.wakeOne(id)));
    if (this.queues.size > 0) void this.sweep();
  }

  onModuleDestroy(): Promise<void> {
    return this.drain();
  }

  /** Starts no more sends, and lets those under way end. A channel awaits this before it closes its connections. */
  async drain(): Promise<void> {
    this.stopping.abort();
    for (const cancel of this.timers.values()) cancel();
    const finished = Promise.all([...this.queues.values()].map((queue) => queue.finished()));
    await within(this.clock, SHUTDOWN_GRACE_MS, finished);
    this.aborting.abort();
    await within(this.clock, SHUTDOWN_GRACE_MS, finished);
  }

  private async sweep(): Promise<void> {
    while (!this.stopping.signal.aborted) {
      await this.wake('');
      await sleep(this.clock, SWEEP_EVERY_MS, this.stopping.signal);
    }
  }

  private wakeOne(id: string): void {
    const name = ChannelDirectory.nameIn(id);
    this.queues.get(name)?.add(id);
    this.typing.get(name)?.check(id);
  }

  private wakeLater(id: string, delayMs: number): void {
    if (this.stopping.signal.aborted) return;
    this.timers.get(id)?.();
    const wake = (): void => {
      this.timers.delete(id);
      this.wakeOne(id);
    };
    this.timers.set(id, this.clock.after(delayMs, wake));
  }

  private async sendNext(channel: Channel, id: string): Promise<void> {
    const { conversations } = this;
    const connectedSince = channel.connectedSince ? channel.connectedSince(id) : 0;
    if (connectedSince === undefined) {
      if (conversations.awaitsChannel(id) && !(await channel.connectedElsewhere?.(id)))
        await conversations.outbox(id, { op: 'offline' });
      return;
    }
    if (!(await this.store.hasAny(id))) return;
    const next = await conversations.outbox(id, { op: 'take', connectedSince });
    if (!next) return;
    if ('waitMs' in next || 'reason' in next) {
      this.wakeLater(id, 'waitMs' in next ? next.waitMs : STORAGE_RETRY_MS);
      return;
    }

    const result = await this.send(channel, id, next);
    if (result.kind === 'shown') this.typing.get(channel.name)?.bubbleSent(id);
    if (result.kind === 'refused' && next.kind !== 'reflex')
      this.log.warn(
        { conversation: id, bubble: next.id, cause: result.cause },
        'A channel could not show a bubble',
      );
    // If this is not stored, the outbox treats the send as one that a crash cut off.
    await conversations.outbox(id, { op: 'settle', bubbleId: next.id, cursor: next.cursor, result });
    this.wakeOne(id);
  }

  private async send(channel: Channel, id: string, bubble: OutgoingBubble): Promise<SendResult> {
    // Nothing would abort a send that began now, and its channel may be closing.
    if (this.aborting.signal.aborted) return { kind: 'retry' };
    const over = new AbortController();
    const unlink = abortWith(over, this.aborting.signal);
    const timeUp = sleep(this.clock, sendTimeoutOf(channel.traits), over.signal);
    try {
      return (await Promise.race([channel.send(id, bubble, over.signal), timeUp])) ?? inDoubt(channel.traits);
    } catch (error) {
      this.log.warn({ conversation: id, bubble: bubble.id, cause: causeOf(error) }, 'A send failed');
      return inDoubt(channel.traits);
    } finally {
      unlink();
      over.abort();
    }
  }
}
