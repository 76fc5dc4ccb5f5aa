import { HttpException } from '@nestjs/common';
import type { Unavailable } from '../conversation/posting';

export interface FieldError {
  readonly field: string;
  readonly detail: string;
}

/** An RFC 9457 answer. `members` join the body beside `detail`. */
export class Problem extends HttpException {
  constructor(
    status: number,
    detail: string,
    readonly members: object = {},
    readonly retryAfterMs?: number,
  ) {
    super(detail, status);
  }
}

export function invalid(...errors: FieldError[]): Problem {
  return new Problem(400, `${errors.map(({ detail }) => detail).join('; ')}.`, { errors });
}

export const RETRY_SOON_MS = 1000;
export const RETRY_LATER_MS = 5000;

const UNAVAILABLE: Record<Unavailable['reason'], string> = {
  storage: 'The database could not be reached or written to. An event with an id is safe to send again.',
  too_many_turns: 'The server is already running MAX_ACTIVE_TURNS turns.',
  backlog: 'This conversation has too many events waiting for the database.',
  elsewhere: 'The instance that owns this conversation did not answer in time.',
  shutting_down: 'The server is shutting down.',
};

export function unavailable({ reason }: Unavailable): Problem {
  return new Problem(503, UNAVAILABLE[reason], {}, RETRY_SOON_MS);
}
