import { Alarm, type Clock } from '../../runtime/clock';
import { FaultBoundary } from '../../runtime/fault-boundary';
import type { Log } from '../../runtime/log';
import type { Lease } from '../../store/cluster/cluster';
import { AdmissionState } from '../admission/admission-state';
import type { Conversation } from '../conversation';
import type { Overload } from '../inbound-event';
import { FAULTS_TO_DROP_HISTORY } from '../state/repair';
import { Mailbox } from './mailbox';

const RELOAD_AFTER_MS = 2000;

export interface HostPool {
  readonly stopping: boolean;
  /** Undefined if there is room for another turn. */
  overload(): Overload | undefined;
  changed(host: ConversationHost): void;
  /** Queues a job that loads the conversation and takes its forwarded commands. */
  resume(host: ConversationHost): void;
}

/**
 * A conversation's place in this process: its mailbox, its lease and its copy in memory. A copy that has failed a
 * write or thrown is dropped and loaded again, by the same path as after a crash.
 */
export class ConversationHost {
  readonly mailbox = new Mailbox(() => this.mailboxEmptied());
  readonly admission = new AdmissionState();
  conversation: Conversation | undefined;
  lease: Lease | undefined;
  /** The database may hold an open turn that no copy is running. */
  needsReload = false;
  /** Commands sent to the last owner are still unread. New ones are forwarded too, to keep their order. */
  backlogged = false;
  writeFailed = false;
  /** The dropped copy's last write. A load that did not wait for it would read an old state. */
  lastWrite: Promise<unknown> | undefined;
  /** Consecutive faults. The stored state is repaired before it is loaded again, more deeply with each. */
  faults = 0;
  needsRepair = false;

  private readonly reload: Alarm;
  private boundary: FaultBoundary | undefined;

  constructor(
    readonly id: string,
    readonly pool: HostPool,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.reload = new Alarm(clock, () => pool.resume(this));
  }

  get idle(): boolean {
    return this.mailbox.size === 0 && !this.needsReload && !this.conversation?.active;
  }

  /** A deeper repair is still to be tried, so there is no reason to wait before loading again. */
  get canRepairFurther(): boolean {
    return this.faults <= FAULTS_TO_DROP_HISTORY;
  }

  /** Each copy runs inside a boundary of its own, which keeps its faults from other conversations. */
  openBoundary(): FaultBoundary {
    return (this.boundary = new FaultBoundary(this.clock, (error) => this.fault(error)));
  }

  inBoundary<T>(work: () => T): T {
    return this.boundary ? this.boundary.run(work) : work();
  }

  fault(error: unknown): void {
    faultLogger(this.log, this.id)(error);
    this.faults += 1;
    this.needsRepair = true;
    this.dropAndReload(this.canRepairFurther ? 0 : RELOAD_AFTER_MS);
  }

  /** An event has been taken and stored, which resets the count of consecutive faults. */
  worked(): void {
    if (!this.needsRepair) this.faults = 0;
  }

  /** Drops the copy in memory, if there is one, to be loaded again shortly. */
  abandon(): void {
    if (this.conversation) this.dropAndReload(RELOAD_AFTER_MS);
  }

  scheduleReload(delayMs = RELOAD_AFTER_MS): void {
    if (!this.pool.stopping) this.reload.set(this.clock.now() + delayMs);
  }

  /** Ends all work, and resolves once the last write is over. */
  async unload(): Promise<void> {
    this.drop();
    this.needsReload = false;
    this.reload.set(null);
    await this.lastWrite;
    this.admission.unstoredStops.clear();
  }

  /** Unloads the conversation, and gives up its lease. */
  async release(): Promise<void> {
    const { lease } = this;
    await this.unload();
    // A failure does no harm: this instance can take the lease again, and it ends when this instance does.
    await lease?.release().catch(() => undefined);
  }

  private dropAndReload(delayMs: number): void {
    this.drop();
    this.needsReload = true;
    this.scheduleReload(delayMs);
  }

  /** What the copy throws from now on, in `close` too, is only logged. */
  private drop(): void {
    const { conversation, boundary } = this;
    this.conversation = this.boundary = undefined;
    if (boundary) boundary.onFault = faultLogger(this.log, this.id);
    boundary?.guard(() => conversation?.close());
    this.lastWrite = conversation?.journal.drained() ?? this.lastWrite;
  }

  private mailboxEmptied(): void {
    this.boundary?.guard(() => this.conversation?.turn?.refresh());
    this.pool.changed(this);
  }
}

function faultLogger(log: Log, conversation: string): (error: unknown) => void {
  return (error) => log.error({ conversation, err: error }, 'A conversation hit a fault');
}
