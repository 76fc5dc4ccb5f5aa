import type { Clock } from '../../runtime/clock';

/** Gives `work` a signal that aborts after `limitMs`. */
export function withDeadline<T>(
  clock: Clock,
  limitMs: number,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = new AbortController();
  return work(deadline.signal).finally(clock.after(limitMs, () => deadline.abort()));
}
