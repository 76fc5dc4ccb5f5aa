import { type Clock, sleep } from './clock';

export interface KeyedQueueLimits {
  readonly atOnce: number;
  readonly waiting: number;
  /** The pause after each job, before the same conversation gets another. */
  readonly restMs: number;
}

/** Runs a job for each conversation that is due: one at a time for each, and a bounded number in all. */
export class KeyedQueue {
  /** Longest waiting first. */
  private readonly due = new Set<string>();
  private readonly runningOrResting = new Set<string>();
  private readonly running = new Set<Promise<void>>();

  /** @param job never rejects. */
  constructor(
    private readonly limits: KeyedQueueLimits,
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
    private readonly job: (id: string) => Promise<void>,
  ) {}

  /** Calls made before the job starts are merged into one. If the queue is full, its oldest entry is dropped. */
  add(id: string): void {
    this.due.add(id);
    const [oldest = id] = this.due;
    if (this.due.size > this.limits.waiting) this.due.delete(oldest);
    this.startDue();
  }

  async finished(): Promise<void> {
    await Promise.all(this.running);
  }

  private startDue(): void {
    for (const id of this.due) {
      if (this.signal.aborted || this.running.size >= this.limits.atOnce) return;
      if (!this.runningOrResting.has(id)) void this.serve(id);
    }
  }

  private async serve(id: string): Promise<void> {
    this.due.delete(id);
    this.runningOrResting.add(id);
    const job = this.job(id);
    this.running.add(job);
    await job;
    this.running.delete(job);
    this.startDue();
    await sleep(this.clock, this.limits.restMs, this.signal);
    this.runningOrResting.delete(id);
    this.startDue();
  }
}
