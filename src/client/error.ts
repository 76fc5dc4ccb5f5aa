import type { Problem } from './wire';

/** A call that the server refused, or that got no usable answer. */
export class TwospeedError extends Error {
  override readonly name = 'TwospeedError';
  /** Null when no answer came. The server may still have acted. */
  readonly status: number | null;
  /** Null when the answer was not problem+json, as from a proxy. */
  readonly problem: Problem | null;
  readonly retryAfterMs: number | null;

  constructor(
    message: string,
    details: { status?: number; problem?: Problem; retryAfterMs?: number; cause?: unknown } = {},
  ) {
    super(message, 'cause' in details ? { cause: details.cause } : undefined);
    this.status = details.status ?? null;
    this.problem = details.problem ?? null;
    this.retryAfterMs = details.retryAfterMs ?? null;
  }
}

export async function refusalOf(response: Response): Promise<TwospeedError> {
  const { status, headers } = response;
  let problem: Problem | undefined;
  if (headers.get('content-type')?.startsWith('application/problem+json')) {
    problem = (await response.json().catch(() => undefined)) as Problem | undefined;
  } else await response.body?.cancel();
  const retryAfterMs = Number(headers.get('retry-after')) * 1000 || undefined;
  const message = problem?.detail ?? `The server answered with status ${status}.`;
  return new TwospeedError(message, { status, problem, retryAfterMs });
}

/** Node's fetch says only "fetch failed", and keeps the reason in its `cause`. */
export function connectionFailure(origin: string, error: unknown): TwospeedError {
  if (error instanceof TwospeedError) return error;
  const { message, cause } = error as { message?: string; cause?: { code?: string; message?: string } };
  const reason = cause?.message || cause?.code || message;
  return new TwospeedError(`The connection to ${origin} failed: ${reason ?? 'unknown cause'}.`, {
    cause: error,
  });
}
