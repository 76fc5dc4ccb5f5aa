import type { Clock } from '../runtime/clock';
import type { ChatRequest } from './chat-model';

type Purpose = ChatRequest['purpose'];

/** These two are for calls that belong to no turn, such as reflections. Turns are limited before they begin. */
export const MAX_WAITING_CALLS = 1000;
export const MAX_QUEUE_WAIT_MS = 120_000;

/** After `admitted`, and only then, the caller must `leave`. */
export type Admission = 'admitted' | 'aborted' | 'full' | 'timed_out';

/** Limits the model calls under way. Purposes are served in the order of `waiting`, and each is first in, first out. */
export class CallQueue {
  private running = 0;
  /** Calls under way that give up their place to a turn's. */
  readonly preemptible = new Set<AbortController>();
  private readonly waiting: Record<Purpose, Set<(admission: Admission) => void>> = {
    values: new Set(),
    plan: new Set(),
    answer: new Set(),
    reflection: new Set(),
  };

  constructor(
    public limit: number,
    private readonly clock: Clock,
  ) {}

  get depth(): number {
    return Object.values(this.waiting).reduce((sum, { size }) => sum + size, 0);
  }

  /** @param forTurn its message has been acknowledged, so it waits for as long as it takes. */
  enter(purpose: Purpose, signal: AbortSignal, forTurn: boolean): Promise<Admission> {
    const line = this.waiting[purpose];
    if (signal.aborted) return Promise.resolve('aborted');
    if (!forTurn && line.size >= MAX_WAITING_CALLS) return Promise.resolve('full');
    return new Promise((resolve) => {
      const settle = (admission: Admission): void => {
        line.delete(settle);
        cancelTimer?.();
        signal.removeEventListener('abort', abort);
        resolve(admission);
      };
      const abort = (): void => settle('aborted');
      const cancelTimer = forTurn
        ? undefined
        : this.clock.after(MAX_QUEUE_WAIT_MS, () => settle('timed_out'));
      signal.addEventListener('abort', abort);
      line.add(settle);
      // Not at once, so that calls made together are ranked together.
      queueMicrotask(() => this.admit());
    });
  }

  leave(): void {
    this.running--;
    this.admit();
  }

  private makeRoom(): void {
    const wanted = this.depth - this.waiting.reflection.size;
    for (const call of [...this.preemptible].slice(0, wanted)) call.abort();
  }

  private admit(): void {
    for (const line of Object.values(this.waiting)) {
      for (const settle of line) {
        if (this.running >= this.limit) return this.makeRoom();
        this.running++;
        settle('admitted');
      }
    }
  }
}
