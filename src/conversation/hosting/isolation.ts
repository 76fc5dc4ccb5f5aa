import type { Clock } from '../../runtime/clock';
import { FaultBoundary } from '../../runtime/fault-boundary';
import type { Log } from '../../runtime/log';
import type { Fence } from '../../store/cluster/cluster';
import type { ConversationStore } from '../../store/conversation-store';
import type { StoredState } from '../../store/state-codec';
import { FAULTS_TO_DROP_HISTORY, type StateRepair } from '../state/repair';

/**
 * Keeps one conversation's faults to itself. Each copy in memory runs inside a boundary. An exception there drops
 * the copy, and the stored state is repaired before it is loaded again, more deeply with each fault in a row.
 */
export class Isolation {
  private boundary: FaultBoundary | undefined;
  private faults = 0;
  private needsRepair = false;

  /** @param onFault drops the copy in memory. */
  constructor(
    private readonly id: string,
    private readonly store: ConversationStore,
    private readonly repairs: StateRepair,
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly onFault: () => void,
  ) {}

  /** A deeper repair is still to be tried, so there is no reason to wait before loading again. */
  get canRepairFurther(): boolean {
    return this.faults <= FAULTS_TO_DROP_HISTORY;
  }

  async load(fence: Fence): Promise<StoredState | undefined> {
    const { id, store } = this;
    const stored = await store.load(id, fence);
    if (!this.needsRepair) return stored;
    if (stored) await this.repairs.repair(id, stored, fence, this.faults);
    this.needsRepair = false;
    return store.load(id, fence);
  }

  /** Makes the boundary for a newly loaded copy. */
  open(): FaultBoundary {
    return (this.boundary = new FaultBoundary(this.clock, (error) => this.fault(error)));
  }

  /** Ends a dropped copy's boundary. What the copy throws from now on, in `last` too, is only logged. */
  close(last: () => void): void {
    const { boundary } = this;
    this.boundary = undefined;
    boundary?.handOver(logger(this.log, this.id));
    boundary?.guard(last);
  }

  run<T>(work: () => T): T {
    return this.boundary ? this.boundary.run(work) : work();
  }

  guard(work: () => void): void {
    this.boundary?.guard(work);
  }

  fault(error: unknown): void {
    logger(this.log, this.id)(error);
    this.faults += 1;
    this.needsRepair = true;
    this.onFault();
  }

  /** An event has been taken and stored, so the next fault is the first in its row. */
  worked(): void {
    if (!this.needsRepair) this.faults = 0;
  }
}

function logger(log: Log, conversation: string): (error: unknown) => void {
  return (error) => log.error({ conversation, err: error }, 'A conversation hit a fault');
}
