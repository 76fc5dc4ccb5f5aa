import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { queued } from '../../reflex/state';
import { Alarm, within } from '../../runtime/clock';
import type { Overload } from '../inbound-event';
import { type HostPool, ConversationHost } from './conversation-host';
import { Services } from '../services';

const IDLE_STAY_MS = 60_000;
const MAX_IDLE_CONVERSATIONS = 1000;
const CONVERSATIONS_PER_RECOVERY_STEP = 100;
/** For each of MODEL_MAX_CONCURRENCY. This is what bounds the model's queue, which fails no turn's call. */
const TURNS_PER_MODEL_CALL = 32;
const SHUTDOWN_GRACE_MS = 5000;

/** Which conversations are in memory: brought in on use or at start, let go when idle or at shutdown. */
@Injectable()
export class ConversationHosts implements HostPool, OnApplicationBootstrap, OnModuleDestroy {
  private readonly all = new Map<string, ConversationHost>();
  private readonly busy = new Set<ConversationHost>();
  /** Longest idle first. */
  private readonly idleSince = new Map<ConversationHost, number>();
  private readonly sweeper: Alarm;
  private shutdown: Promise<void> | undefined;
  private closing = false;

  constructor(private readonly services: Services) {
    this.sweeper = new Alarm(services.clock, () => this.sweep());
    const { metrics } = services;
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

  /** The caller puts a job in its mailbox at once. */
  get(id: string): ConversationHost {
    const resident = this.all.get(id) ?? new ConversationHost(id, this.services, this);
    this.all.set(id, resident);
    this.idleSince.delete(resident);
    return resident;
  }

  stopping(): boolean {
    return this.closing;
  }

  overload(): Overload | undefined {
    const { server, model } = this.services.settings;
    if (this.busy.size >= server.maxActiveTurns) return 'too_many_turns';
    const room = TURNS_PER_MODEL_CALL * (model.maxConcurrency ?? Infinity);
    if (this.busy.size < room) return undefined;
    // A turn that waits for a person has no call in the model's queue.
    const working = [...this.busy].filter(({ conversation }) => conversation?.turn?.state === 'working');
    return working.length < room ? undefined : 'model_busy';
  }

  changed(resident: ConversationHost): void {
    if (resident.conversation?.turn) this.busy.add(resident);
    else this.busy.delete(resident);
    if (!resident.idle) return;
    // Only once its last write is over: loading it again before that would read an old state.
    void (resident.conversation?.journal.drained() ?? Promise.resolve()).then(() => {
      if (!resident.idle || this.closing || this.all.get(resident.id) !== resident) return;
      if (!this.idleSince.has(resident)) this.idleSince.set(resident, this.services.clock.now());
      this.sweep();
    });
  }

  /** Carries on the turns that the last process left unfinished, and from then on those of any instance that dies. */
  async onApplicationBootstrap(): Promise<void> {
    const { cluster, feed } = this.services;
    cluster.listen({
      committed: (id) => feed.committed(id),
      needsAttention: (id) => void this.get(id).attend(),
      lapsed: () => this.all.forEach((resident) => resident.abandon()),
    });
    for (let after: string | undefined = ''; after !== undefined;) {
      const page = await this.services.store.list(after, CONVERSATIONS_PER_RECOVERY_STEP, 'busy');
      await Promise.all(page.map(({ id }) => this.get(id).attend()));
      after = page.at(-1)?.id;
    }
  }

  /** Takes no more work, lets running skills finish for a bounded time, and leaves the rest to the next start. */
  onModuleDestroy(): Promise<void> {
    this.closing = true;
    this.sweeper.set(null);
    this.shutdown ??= Promise.all([...this.all.values()].map((resident) => this.wind(resident))).then(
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

  private wind(resident: ConversationHost): Promise<void> {
    return resident.mailbox.run(async () => {
      const turn = resident.conversation?.turn;
      if (turn?.calls.running.length) await within(this.services.clock, SHUTDOWN_GRACE_MS, turn.quiet());
      resident.conversation?.turn?.recovery.park();
      await (turn ? resident.conversation?.journal.committed() : resident.conversation?.journal.drained());
      await resident.vacate();
    });
  }

  private sweep(): void {
    for (const [resident, since] of this.idleSince) {
      const leavesAt = since + IDLE_STAY_MS;
      if (this.idleSince.size <= MAX_IDLE_CONVERSATIONS && leavesAt > this.services.clock.now()) {
        return this.sweeper.set(leavesAt);
      }
      this.idleSince.delete(resident);
      if (!resident.idle) continue;
      this.all.delete(resident.id);
      void resident.vacate();
    }
  }
}
