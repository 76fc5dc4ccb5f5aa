import { HttpException } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import type { ApprovalResult } from '../conversation/commands';
import type { Acknowledgement, PostResult, Unavailable } from '../conversation/inbound-event';
import type { ApprovalView } from '../conversation/log/log-events';

export class FieldError {
  @ApiProperty() readonly field!: string;
  @ApiProperty() readonly detail!: string;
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

export function mustBe(field: string, allowed: string): Problem {
  return invalid({ field, detail: `${field} must be ${allowed}` });
}

const RETRY_SOON_MS = 1000;
export const RETRY_LATER_MS = 5000;

const UNAVAILABLE: Record<Unavailable['reason'], readonly [detail: string, retryAfterMs: number]> = {
  storage: [
    'The database could not be reached or written to. An event with an id is safe to send again.',
    RETRY_SOON_MS,
  ],
  fault: [
    'The conversation hit a fault, and is being repaired. An event with an id is safe to send again.',
    RETRY_SOON_MS,
  ],
  too_many_turns: ['The server is already running MAX_ACTIVE_TURNS turns.', RETRY_SOON_MS],
  model_busy: ['Too many turns are waiting for the model (MODEL_MAX_CONCURRENCY).', RETRY_LATER_MS],
  backlog: ['This conversation has too many events waiting for the database.', RETRY_SOON_MS],
  elsewhere: ['The instance that owns this conversation did not answer in time.', RETRY_SOON_MS],
  shutting_down: ['The server is shutting down.', RETRY_SOON_MS],
};

export function unavailable({ reason }: Unavailable): Problem {
  const [detail, retryAfterMs] = UNAVAILABLE[reason];
  return new Problem(503, detail, {}, retryAfterMs);
}

/** The acknowledgement of an accepted event, or the problem that says why it was refused. Every transport uses it. */
export function acknowledgementOf(result: PostResult): Acknowledgement | Problem {
  if (result.kind === 'unavailable') return unavailable(result);
  if (result.kind === 'rate_limited') {
    const limit = `${result.perMinute} messages a minute (MAX_MESSAGES_PER_MINUTE)`;
    return new Problem(429, `This conversation is over its limit of ${limit}.`, {}, result.retryAfterMs);
  }
  const { receipt } = result.acknowledgement;
  if (receipt.disposition === 'stale')
    return new Problem(409, "seq is not higher than this speaker's last, so the event is stale.", {
      receipt,
    });
  if (receipt.disposition !== 'overflow') return result.acknowledgement;
  const detail = 'Too many messages are waiting in this conversation (REFLEX_QUEUE_DEPTH).';
  return new Problem(429, detail, { receipt }, RETRY_SOON_MS);
}

/** @throws Problem if the answer was not taken. */
export function answeredApproval(result: ApprovalResult | Unavailable): ApprovalView {
  switch (result.kind) {
    case 'answered':
      return result.approval;
    case 'forbidden': {
      const who = result.policy === 'review' ? 'an admin key' : 'the speaker who asked';
      throw new Problem(403, `Only ${who} may answer this approval.`);
    }
    case 'not_found':
      throw new Problem(404, 'This conversation has no approval with that id.');
    case 'not_pending':
      throw new Problem(409, 'That approval is no longer pending.');
    case 'unavailable':
      throw unavailable(result);
  }
}
