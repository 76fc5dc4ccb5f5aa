export interface BackOffLimits {
  readonly firstMs: number;
  readonly longestMs: number;
}

/** The wait before a retry. It doubles with each `attempt`, which counts from 0. */
export function retryDelayMs(attempt: number, { firstMs, longestMs }: BackOffLimits): number {
  return Math.min(firstMs * 2 ** attempt, longestMs);
}
