/**
 * Runs `work` once at a time. Callers that arrive during a run share the next one, so none gets a stale result.
 * @param rest is awaited between runs.
 */
export function shareNextRun<T>(work: () => Promise<T>, rest?: () => Promise<unknown>): () => Promise<T> {
  let idle: Promise<unknown> = Promise.resolve();
  let next: Promise<T> | undefined;
  return () => {
    if (next) return next;
    next = idle.then(() => {
      next = undefined;
      return work();
    });
    idle = next.catch(() => undefined).then(rest);
    return next;
  };
}
