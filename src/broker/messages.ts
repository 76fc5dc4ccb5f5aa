import { type PostResult, isOverload } from '../conversation/inbound-event';
import { Problem, acknowledgementOf } from '../edge/problem';

/** What a handler is given. */
export interface Incoming {
  readonly body: unknown;
  /** The broker has handed it out before, so it may have been stored already. */
  readonly redelivered: boolean;
  /** `self` is any instance of this deployment; `twospeed`, another deployment. */
  readonly sender: 'self' | 'twospeed' | 'other';
  /** Set on one of our own notices as it comes back. */
  readonly notice?: { readonly cursor: number; readonly bubbleId?: string };
}

export interface Outgoing {
  readonly exchange: string;
  readonly key: string;
  readonly body: object;
}

/** What a handler answers. It may instead throw a `Problem`, which refuses the message. */
export type Settlement =
  | Settled
  /** Nothing was stored. The message is tried again, ahead of those behind it. */
  | { readonly kind: 'later' };

/** `response` goes to a sender that waits for a reply. */
export type Settled = { readonly kind: 'done'; readonly response?: object } | Refusal;

export interface Refusal {
  readonly kind: 'refused';
  /** It is logged, so it never quotes what a person said. */
  readonly reason: string;
  /** Set if the message may be sent again. */
  readonly retryAfterS?: number;
}

export const DONE: Settlement = { kind: 'done' };
export const LATER: Settlement = { kind: 'later' };

export const refused = (reason: string): Refusal => ({ kind: 'refused', reason });

/** A message that is over a limit or hit a fault is refused, not retried: retrying would block a "stop" behind it. */
export function settlementOf(result: PostResult | undefined): Settlement {
  if (result === undefined) return DONE;
  if (result.kind === 'unavailable' && result.reason !== 'fault' && !isOverload(result)) return LATER;
  const answer = acknowledgementOf(result);
  if (!(answer instanceof Problem)) return { kind: 'done', response: answer };
  const { message: reason, retryAfterMs } = answer;
  return { kind: 'refused', reason, retryAfterS: retryAfterMs && Math.ceil(retryAfterMs / 1000) };
}
