import { abortWith } from './abort-with';

export type CancelTimer = () => void;

/** The one source of time. Tests and benchmarks replace it to run real code in virtual time. */
export abstract class Clock {
  /** Milliseconds since the Unix epoch. */
  abstract now(): number;

  /** With no delay, `run` still waits for the I/O that is ready now. */
  abstract after(delayMs: number, run: () => void): CancelTimer;
}

export class SystemClock implements Clock {
  now(): number {
    return Date.now();
  }

  after(delayMs: number, run: () => void): CancelTimer {
    if (delayMs <= 0) {
      const immediate = setImmediate(run);
      return () => clearImmediate(immediate);
    }
    const timeout = setTimeout(run, delayMs);
    return () => clearTimeout(timeout);
  }
}

/** Resolves after the delay, or as soon as `signal` aborts. Never rejects. */
export function sleep(clock: Clock, delayMs: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const cancel = clock.after(delayMs, wake);
    signal?.addEventListener('abort', wake);
    function wake(): void {
      cancel();
      signal?.removeEventListener('abort', wake);
      resolve();
    }
  });
}

/** What `work` gives, or `undefined` if it takes longer than `limitMs`. The work itself goes on. */
export function within<T>(clock: Clock, limitMs: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(limitMs, () => resolve(undefined));
    work.then(resolve, reject).finally(cancel);
  });
}

/** Gives `work` a signal that aborts after `limitMs`, or with `stop`. */
export async function withDeadline<T>(
  clock: Clock,
  limitMs: number,
  work: (signal: AbortSignal) => Promise<T>,
  stop?: AbortSignal,
): Promise<T> {
  const deadline = new AbortController();
  const unlink = stop && abortWith(deadline, stop);
  const cancelTimer = clock.after(limitMs, () => deadline.abort());
  try {
    return await work(deadline.signal);
  } finally {
    cancelTimer();
    unlink?.();
  }
}

/** A timer that holds one deadline at a time. */
export class Alarm {
  private due: number | null = null;
  private cancel: CancelTimer | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly ring: () => void,
  ) {}

  set(at: number | null): void {
    if (at === this.due) return;
    this.cancel?.();
    this.due = at;
    if (at === null) return;
    this.cancel = this.clock.after(at - this.clock.now(), () => {
      this.due = null;
      // Timers use the monotonic clock, so one can fire slightly before `now()` reaches its time.
      if (this.clock.now() < at) this.set(at);
      else this.ring();
    });
  }
}
