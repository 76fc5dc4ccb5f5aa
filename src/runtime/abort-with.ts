/** A shared reason for aborts on the reflex path. `abort()` with no reason builds an error and its stack each time. */
export const ABORT_REASON: unknown = AbortSignal.abort().reason;

/**
 * Aborts `controller` when `signal` does. `AbortSignal.any` would leak memory on a long-lived signal. @returns a
 * function that removes the link.
 */
export function abortWith(controller: AbortController, signal: AbortSignal): () => void {
  const abort = (): void => controller.abort(ABORT_REASON);
  if (signal.aborted) abort();
  signal.addEventListener('abort', abort);
  return () => signal.removeEventListener('abort', abort);
}
