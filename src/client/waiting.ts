const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 15_000;
/** Past this, `setTimeout` fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** @returns a function that cancels the timer. */
export function after(delayMs: number, run: () => void): () => void {
  const timer = setTimeout(run, Math.min(delayMs, MAX_TIMER_MS));
  return () => clearTimeout(timer);
}

/** Resolves after the delay, or as soon as `signal` aborts. Never rejects. */
export function sleep(delayMs: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const cancel = after(delayMs, wake);
    signal?.addEventListener('abort', wake);
    function wake(): void {
      cancel();
      signal?.removeEventListener('abort', wake);
      resolve();
    }
  });
}

/** Doubles with each failure, and is jittered so that clients do not all return at once after a restart. */
export function backoffMs(earlierFailures: number): number {
  const ceiling = Math.min(FIRST_BACKOFF_MS * 2 ** earlierFailures, MAX_BACKOFF_MS);
  return Math.round(ceiling * (0.5 + Math.random() / 2));
}

/**
 * Aborts `controller` when `signal` does. Unlike `AbortSignal.any`, its listener can be removed, so it does not leak.
 */
export function forwardAbort(signal: AbortSignal | undefined, controller: AbortController): () => void {
  const abort = (): void => controller.abort(signal?.reason);
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  return () => signal?.removeEventListener('abort', abort);
}
