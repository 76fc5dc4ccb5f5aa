/** For aborts that a reflex waits for. With no reason given, each one builds an error and captures a stack. */
export const ABORT_REASON: unknown = AbortSignal.abort().reason;

/** @returns what undoes it. `AbortSignal.any` leaves a trace of every call on a signal that outlives them all. */
export function abortWith(controller: AbortController, signal: AbortSignal): () => void {
  const abort = (): void => controller.abort(ABORT_REASON);
  if (signal.aborted) abort();
  signal.addEventListener('abort', abort);
  return () => signal.removeEventListener('abort', abort);
}
