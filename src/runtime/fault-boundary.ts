import { AsyncLocalStorage } from 'node:async_hooks';
import type { Clock } from './clock';

const current = new AsyncLocalStorage<FaultBoundary>();

/** Routes the uncaught exceptions of one piece of work, such as a conversation, to that work's handler. */
export class FaultBoundary {
  /** Its timers run inside the boundary. */
  readonly clock: Clock;

  /** @param onFault is replaced when the work ends: a socket opened inside must not keep its owner in memory. */
  constructor(
    clock: Clock,
    public onFault: (error: unknown) => void,
  ) {
    this.clock = {
      now: () => clock.now(),
      after: (delayMs, run) => clock.after(delayMs, () => this.guard(run)),
    };
  }

  /** Called by the process's handlers for uncaught errors. @returns whether a boundary took the exception. */
  static contain(error: unknown): boolean {
    const boundary = current.getStore();
    boundary?.onFault(error);
    return boundary !== undefined;
  }

  /** Promises, timers and listeners that `work` starts are inside the boundary. A direct throw goes to the caller. */
  run<T>(work: () => T): T {
    return current.run(this, work);
  }

  /** Like `run`, for work that has no caller to throw to. */
  guard(work: () => void): void {
    try {
      current.run(this, work);
    } catch (error) {
      this.onFault(error);
    }
  }
}

/** An error that the language raises for bad code or bad data, as opposed to one that code raises on purpose. */
export function isBug(error: unknown): boolean {
  const { name } = (error ?? {}) as { name?: unknown };
  return name === 'TypeError' || name === 'RangeError' || name === 'SyntaxError' || name === 'ReferenceError';
}
