import type { Pace } from '../../reflex/inputs';
import type { BubbleKind } from '../log/log-events';
import type { Speed } from './speed';

// What a channel and the outbox tell each other.

export interface ChannelTraits {
  /** The pace of a message that names none. */
  readonly pace?: Pace;
  readonly medium?: 'text' | 'speech';
  /** In UTF-16 units. A longer bubble is sent in parts. */
  readonly maxChars?: number;
  /** The peer filters no duplicates, so a send that may have arrived is not repeated, even after a crash. */
  readonly atMostOnce?: boolean;
  readonly sendTimeoutMs?: number;
}

export interface OutgoingBubble {
  readonly id: string;
  readonly kind: BubbleKind;
  /** For a reply that begins with an opener. */
  readonly role?: 'opener' | 'burst';
  readonly text: string;
  readonly group: boolean;
  /** Set on a question that its person may answer with a button, in place of a yes or a no. */
  readonly approvalId?: string;
  /** Its place in the log, and when it was logged. */
  readonly cursor: number;
  readonly at: number;
}

export type SendResult = {
  /** The least time before this conversation's next send. */
  readonly waitMs?: number;
} & (
  | { readonly kind: 'shown' }
  /** The peer has it. It counts as seen after `showsWithinMs`, or with none once the channel confirms it. */
  | { readonly kind: 'stored'; readonly showsWithinMs?: number }
  /** It may or may not have been shown. It is not sent again, and counts as unseen unless the channel confirms it. */
  | { readonly kind: 'unconfirmed' }
  /** It was not shown, and stays first in line. */
  | { readonly kind: 'retry' }
  /** It will never be shown. `cause` is logged. */
  | { readonly kind: 'refused'; readonly cause?: string }
);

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
