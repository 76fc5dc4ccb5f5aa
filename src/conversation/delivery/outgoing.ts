import type { ChannelTraits, OutgoingBubble, SendResult } from './sending';
import type { Speed } from './speed';

// What a channel and the outbox tell each other.

export type { ChannelTraits, OutgoingBubble, SendResult };

/** The next bubble to send, or how long until there may be one. Null if nothing can be sent. */
export type NextBubble = OutgoingBubble | { readonly waitMs: number } | null;

/** A peer that polls asks for all that waits. */
export interface Collection {
  /** Reactions are left out, except this one. */
  readonly reactionId?: string;
  /** Added after the bubbles. */
  readonly closingLine?: string;
  readonly showsWithinMs?: number;
  readonly takesNone?: boolean;
  /** The message that it answers. A repeat of that `id` gets the same texts. */
  readonly answers?: { readonly id?: string; readonly speaker?: string; readonly cursor: number };
}

export interface Collected {
  readonly texts: readonly string[];
  readonly group: boolean;
  /** An approval is pending, so its question may be among them. */
  readonly asks: boolean;
  readonly repeat?: boolean;
  /** What the texts are to be timed by: the conversation's profile, and the speed of the one who is answered. */
  readonly profile?: string;
  readonly speed?: Speed;
}

export function sendTimeoutOf({ sendTimeoutMs = 30_000 }: ChannelTraits): number {
  return sendTimeoutMs;
}

/** For a send that threw, ran out of time or was cut off by a crash. */
export function inDoubt({ atMostOnce }: ChannelTraits): SendResult {
  return { kind: atMostOnce ? 'unconfirmed' : 'retry' };
}
