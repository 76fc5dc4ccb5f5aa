import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Settings } from '../../../config/settings';
import { queued } from '../../reflex/state';
import { Alarm, Clock, within } from '../../runtime/clock';
import { Log } from '../../runtime/log';
import { Metrics } from '../../runtime/metrics';
import { Cluster } from '../../store/cluster/cluster';
import { ConversationStore } from '../../store/conversation-store';
import type { Overload } from '../inbound-event';
import { LogFeed } from '../log/log-feed';
import { CommandRunner } from './command-runner';
import { ConversationHost, type HostPool } from './conversation-host';

const IDLE_STAY_MS = 60_000;
const MAX_IDLE_CONVERSATIONS = 1000;
const CONVERSATIONS_PER_RECOVERY_STEP = 100;
/** Working turns allowed per MODEL_MAX_CONCURRENCY. The model's queue refuses no turn's call, so this is its bound. */
const TURNS_PER_MODEL_CALL = 32;
const SHUTDOWN_GRACE_MS = 5000;

/** Which conversations are in memory: brought in on use or at start, let go when idle or at shutdown. */
@Injectable()
export class ConversationHosts implements HostPool, OnApplicationBootstrap, OnModuleDestroy {
  stopping = false;
  private readonly all = new Map<string, ConversationHost>();
  private readonly busy = new Set<ConversationHost>();
  /** Longest idle first. */
  private readonly idleSince = new Map<ConversationHost, number>();
  private readonly sweeper: Alarm;
  private shutdown: Promise<void> | undefined;

  constructor(
    private readonly runner: CommandRunner,
    private readonly settings: Settings,
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly cluster: Cluster,
    private readonly store: ConversationStore,
    private readonly feed: LogFeed,
    metrics: Metrics,
  ) {
    this.sweeper = new Alarm(clock, () => this.sweep());
    metrics.gauge('active_turns', 'Turns that have begun and not ended.', () => this.busy.size);
    metrics.gauge('queue_depth', 'Messages that the reasoner has yet to take.', () => this.waiting());
    metrics.gauge('resident_conversations', 'Conversations in memory.', () => this.all.size);
  }

  get size(): number {
    return this.all.size;
  }

  /** Unlike `get`, this brings nothing into memory. */
  find(id: string): ConversationHost | undefined {
    return this.all.get(id);
  }

  /** The caller must queue a job at once: a host is counted as idle, and let go, only when its mailbox empties. */
  get(id: string): ConversationHost {
    const host = this.all.get(id) ?? new ConversationHost(id, this, this.clock, this.log);
    this.all.set(id, host);
    this.idleSince.delete(host);
    return host;
  }

  resume(host: ConversationHost): void {
    void this.runner.resume(host);
  }

  overload(): Overload | undefined {
    const { server, model } = this.settings;
    if (this.busy.size >= server.maxActiveTurns) return 'too_many_turns';
    const room = TURNS_PER_MODEL_CALL * (model.maxConcurrency ?? Infinity);
    if (this.busy.size < room) return undefined;
    // A turn that waits for a person has no call in the model's queue.
    const working = [...this.busy].filter(({ conversation }) => conversation?.turn?.state === 'working');
    return working.length < room ? undefined : 'model_busy';
  }

  changed(host: ConversationHost): void {
    if (host.conversation?.busy) this.busy.add(host);
    else this.busy.delete(host);
    if (!host.idle) return;
    // Wait for the last write: a conversation that was let go and loaded again before it would read an old state.
    void (host.conversation?.journal.drained() ?? Promise.resolve()).then(() => {
      if (!host.idle || this.stopping || this.all.get(host.id) !== host) return;
      if (!this.idleSince.has(host)) this.idleSince.set(host, this.clock.now());
      this.sweep();
    });
  }

  /** Carries on the turns that the last process left unfinished, and from then on those of any instance that dies. */
  async onApplicationBootstrap(): Promise<void> {
    const { cluster, feed } = this;
    cluster.listen({
      committed: (id) => feed.committed(id),
      needsResuming: (id) => this.resume(this.get(id)),
      lapsed: () => this.all.forEach((host) => host.abandon()),
    });
    for (let after: string | undefined = ''; after !== undefined;) {
      const page = await this.store.list(after, CONVERSATIONS_PER_RECOVERY_STEP, 'busy');
      await Promise.all(page.map(({ id }) => this.runner.resume(this.get(id))));
      after = page.at(-1)?.id;
    }
  }

  /** Takes no more work, lets running skills finish for a bounded time, and leaves the rest to the next start. */
  onModuleDestroy(): Promise<void> {
    this.stopping = true;
    this.sweeper.set(null);
    this.shutdown ??= Promise.all([...this.all.values()].map((host) => this.drain(host))).then(
      () => undefined,
    );
    return this.shutdown;
  }

  private waiting(): number {
    let total = 0;
    for (const { conversation } of this.busy)
      total += conversation ? queued(conversation.lane.controller.toJSON()) : 0;
    return total;
  }

  private drain(host: ConversationHost): Promise<void> {
    return host.mailbox.run(async () => {
      const turn = host.conversation?.turn;
      if (turn?.calls.running.length) await within(this.clock, SHUTDOWN_GRACE_MS, turn.skillsEnded());
      const { conversation } = host;
      conversation?.turn?.recovery.park();
      await (turn ? conversation?.journal.committed() : conversation?.journal.drained());
      await host.release();
    });
  }

  private sweep(): void {
    for (const [host, since] of this.idleSince) {
      const leavesAt = since + IDLE_STAY_MS;
      if (this.idleSince.size <= MAX_IDLE_CONVERSATIONS && leavesAt > this.clock.now()) {
        return this.sweeper.set(leavesAt);
      }
      this.idleSince.delete(host);
      if (!host.idle) continue;
      this.all.delete(host.id);
      void host.release();
    }
  }
}
