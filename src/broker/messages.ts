import type { PostResult } from '../conversation/posting';

/** What a handler is given. */
export interface Incoming {
  readonly body: unknown;
  /** The broker has handed it out before, so it may have been stored already. */
  readonly redelivered: boolean;
  /** `self` is any instance of this deployment; `twospeed`, another deployment. */
  readonly sender: 'self' | 'twospeed' | 'other';
  /** Set on one of our own notices as it comes back: its place in the log. */
  readonly noticeCursor?: number;
}

export interface Outgoing {
  readonly exchange: string;
  readonly key: string;
  readonly body: object;
}

/** What a handler answers. It may instead throw a `Problem`, which refuses the message. */
export type Settlement =
  | { readonly kind: 'done' }
  /** Nothing was stored. The message is tried again, ahead of those behind it. */
  | { readonly kind: 'later' }
  /** `reason` is logged, so it never quotes what a person said. */
  | { readonly kind: 'refused'; readonly reason: string };

export const DONE: Settlement = { kind: 'done' };
export const LATER: Settlement = { kind: 'later' };

export const refused = (reason: string): Settlement => ({ kind: 'refused', reason });

/** A message over a limit is refused and not kept waiting, because a "stop" may be behind it. */
export function settlementOf(result: PostResult | undefined): Settlement {
  switch (result?.kind) {
    case undefined:
    case 'repeat':
      return DONE;
    case 'rate_limited':
      return refused('The conversation is over MAX_MESSAGES_PER_MINUTE.');
    case 'unavailable':
      return result.reason === 'too_many_turns'
        ? refused('The server is already running MAX_ACTIVE_TURNS turns.')
        : LATER;
    case 'received': {
      const { disposition } = result.acknowledgement.receipt;
      if (disposition === 'stale') return refused("seq is not higher than this speaker's last.");
      if (disposition === 'overflow') return refused('Too many messages are waiting (REFLEX_QUEUE_DEPTH).');
      return DONE;
    }
  }
}
