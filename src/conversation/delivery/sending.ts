import type { Pace } from '../../reflex/inputs';

// The package exports these, so they import nothing that brings the server's own types with it.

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
  readonly kind: 'reflex' | 'reply' | 'notice';
  /** For a reply that begins with an opener. */
  readonly role?: 'opener' | 'burst';
  readonly text: string;
  /** The member of staff who wrote it, if the agent did not. */
  readonly author?: string;
  readonly group: boolean;
  /** Set on a question that its person may answer with a button, in place of a yes or a no. */
  readonly approvalId?: string;
  /** With `approvalId`: what those buttons should say, in that person's language. */
  readonly buttons?: { readonly yes: string; readonly no: string };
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
