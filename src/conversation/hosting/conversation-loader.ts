import { Alarm, type Clock } from '../../runtime/clock';
import type { Cluster, Fence, Lease } from '../../store/cluster/cluster';
import { SOLE_INSTANCE } from '../../store/cluster/sole-instance';
import type { StoredState } from '../../store/state-codec';
import type { EventAdmission } from '../admission/event-admission';
import type { Conversation } from '../conversation';
import type { ConversationFactory } from '../conversation-factory';
import type { Ownership } from '../ownership';
import type { CommandForwarder } from './command-forwarder';
import type { Isolation } from './isolation';

const RELOAD_AFTER_MS = 2000;

interface LoaderHost {
  stopping(): boolean;
  hasQueuedJobs(): boolean;
  activityChanged(): void;
  /** Queues a job that loads the conversation and takes its forwarded commands. */
  resume(): void;
}

/**
 * Holds one conversation's lease and its copy in memory. A copy that has failed a write or thrown is dropped and
 * loaded again, by the same path as after a crash.
 */
export class ConversationLoader {
  conversation: Conversation | undefined;
  /** The database may hold an open turn that no copy is running. */
  needsReload = false;

  private readonly reload: Alarm;
  private lease: Lease | undefined;
  private writeFailed = false;
  /** The dropped copy's last write. A load that did not wait for it would read an old state. */
  private lastWrite: Promise<unknown> | undefined;

  constructor(
    private readonly id: string,
    private readonly clock: Clock,
    private readonly cluster: Cluster,
    private readonly factory: ConversationFactory,
    private readonly isolation: Isolation,
    private readonly admission: EventAdmission,
    private readonly forwarder: CommandForwarder,
    private readonly host: LoaderHost,
  ) {
    this.reload = new Alarm(clock, () => host.resume());
  }

  get leaseValid(): boolean {
    return this.lease?.valid() ?? false;
  }

  /** Undefined while another instance owns the conversation. */
  async load(): Promise<Conversation | undefined> {
    await this.lastWrite;
    const lease = (this.lease = (await this.cluster.acquire(this.id)) ?? undefined);
    if (!lease) {
      this.needsReload = this.writeFailed = false;
      this.admission.forget();
      return undefined;
    }
    await this.admission.forgetStoredStops(this.id);
    const fence = lease.fence((commandIds) => {
      // A skill starts after a commit, and only with an empty mailbox, so a forwarded "stop" gets ahead of it.
      if (this.forwarder.anyNew(commandIds)) this.host.resume();
    });
    const stored = await this.isolation.load(fence);
    if (await this.forwarder.checkBacklog()) this.host.resume();
    if (!lease.valid()) throw new Error('The lease ran out while the conversation was being loaded');
    this.needsReload = false;
    try {
      return this.open(lease, fence, stored);
    } catch (cause) {
      this.isolation.fault(cause);
      if (!this.isolation.canRepairFurther)
        throw new Error('The conversation could not be repaired', { cause });
      return this.load();
    }
  }

  /** Drops the copy in memory, if there is one, to be loaded again shortly. */
  abandon(): void {
    if (this.conversation) this.dropAndReload(RELOAD_AFTER_MS);
  }

  faulted(): void {
    this.dropAndReload(this.isolation.canRepairFurther ? 0 : RELOAD_AFTER_MS);
  }

  scheduleReload(delayMs = RELOAD_AFTER_MS): void {
    if (!this.host.stopping()) this.reload.set(this.clock.now() + delayMs);
  }

  /** Ends all work, and resolves once the last write is over. */
  async unload(): Promise<void> {
    this.drop();
    this.needsReload = false;
    this.reload.set(null);
    await this.lastWrite;
    this.admission.forget();
  }

  /** Unloads the conversation, and gives up its lease. */
  async release(): Promise<void> {
    const { lease } = this;
    await this.unload();
    // A failure does no harm: this instance can take the lease again, and it ends when this instance does.
    await lease?.release().catch(() => undefined);
  }

  private open(lease: Lease, fence: Fence, stored: StoredState | undefined): Conversation {
    const { host } = this;
    const boundary = this.isolation.open();
    const ownership: Ownership = {
      fence,
      tookOver: this.cluster !== SOLE_INSTANCE && !this.writeFailed,
      unsettled: () => host.hasQueuedJobs() || host.stopping() || !lease.valid(),
      activityChanged: () => host.activityChanged(),
      faulted: (error) => boundary.report(error),
      failed: () => {
        if (this.conversation !== conversation) return;
        this.writeFailed = lease.valid();
        this.abandon();
      },
    };
    const conversation = this.factory.create(this.id, boundary.clock, ownership, stored);
    this.conversation = conversation;
    this.writeFailed = false;
    boundary.run(() => {
      conversation.resume();
      this.admission.repeatUnstoredStops(conversation);
    });
    return conversation;
  }

  private dropAndReload(delayMs: number): void {
    this.drop();
    this.needsReload = true;
    this.scheduleReload(delayMs);
  }

  private drop(): void {
    const { conversation } = this;
    this.conversation = undefined;
    this.isolation.close(() => conversation?.close());
    this.lastWrite = conversation?.journal.drained() ?? this.lastWrite;
  }
}
