import { ENGLISH, type SentenceKey, type Values } from '../../config/sentences';
import type { Acknowledgement } from '../client/wire';
import type { Attachment, ControlEvent, Pace } from '../reflex/inputs';
import type { Speed } from './delivery/speed';

export type { Acknowledgement };

/** An event on its way in, from whichever transport. */
export type InboundEvent =
  | InboundMessage
  | (Common & { readonly type: 'delivered'; readonly bubbleId: string })
  | (Common & { readonly type: Exclude<ControlEvent['type'], 'delivered'>; readonly device?: boolean });

export interface InboundMessage extends Common {
  readonly type: 'message';
  readonly text: string;
  readonly speakerName?: string;
  readonly pace?: Pace;
  /** Whether the answer will be read or heard, where the transport knows. */
  readonly medium?: 'text' | 'speech';
  /** It is for the agent, even in a group and without its name: a mention, or a reply to one of its bubbles. */
  readonly addressed?: boolean;
  /** The text that this message quotes. */
  readonly replyTo?: string;
  /** Never empty. With these, `text` may be. */
  readonly attachments?: readonly Attachment[];
  /** The number of the last bubble that its writer can have read, where the transport knows better than the log. */
  readonly readThrough?: number;
  /** It came by a line that can bring our own bubbles back. */
  readonly mayBeEcho?: boolean;
  /** It is logged and taken as a nod, and gets this in answer. With `once`, a run of such messages gets one. */
  readonly unreadable?: Unreadable;
  /** It came by a request whose response waits for the answer. */
  readonly request?: RequestTerms;
  /** Set by admission, for a reaction to one of our bubbles. */
  readonly tapback?: 'nod' | 'yes';
}

export interface Unreadable {
  /** Left out by an instance of an earlier release, which also reads only `notice`. */
  readonly key?: SentenceKey;
  readonly values?: Values;
  readonly notice: string;
  readonly once: boolean;
}

export function unreadable(key: SentenceKey, once: boolean, values?: Values): Unreadable {
  return { key, values, notice: ENGLISH.say(key, values), once };
}

export interface RequestTerms {
  readonly id: string;
  /** A retry has the same. So may a person's second "yes". */
  readonly fingerprint: string;
  /** With the fingerprint of a request that was answered in full less than this long ago, it is still a retry. */
  readonly retryWithinMs: number;
  /** The client's copy of the last response, if it sent one. */
  readonly heard?: string;
  /** The history of a one-turn conversation. */
  readonly earlier?: readonly { readonly role: 'user' | 'assistant'; readonly text: string }[];
}

interface Common {
  readonly id?: string;
  readonly speaker?: string;
  readonly seq?: number;
  readonly group?: boolean;
  readonly timezone?: string;
  readonly language?: string;
  /** One that `Profiles` has. */
  readonly profile?: string;
  readonly speed?: Speed;
  /** Set on a stop that got a 503 at that time, and is now being sent again by the instance that took it. */
  readonly keptSince?: number;
}

/** Nothing is known to have been stored, and trying again later may work. */
export interface Unavailable {
  readonly kind: 'unavailable';
  readonly reason: 'storage' | 'fault' | Overload | 'backlog' | 'shutting_down' | 'elsewhere';
}

/** Why there is no room for another turn. */
export type Overload = 'too_many_turns' | 'model_busy';

export function isOverload({ reason }: Unavailable): boolean {
  return reason === 'too_many_turns' || reason === 'model_busy';
}

export const STORAGE_FAILED: Unavailable = { kind: 'unavailable', reason: 'storage' };

export const FAULTED: Unavailable = { kind: 'unavailable', reason: 'fault' };

export type PostResult =
  /** Committed. The receipt says whether the event was taken, or refused as stale or overflow. */
  | { readonly kind: 'received'; readonly acknowledgement: Acknowledgement }
  /** Its id had been seen, and this is the first answer to it. */
  | { readonly kind: 'repeat'; readonly acknowledgement: Acknowledgement }
  | { readonly kind: 'rate_limited'; readonly perMinute: number; readonly retryAfterMs: number }
  | Unavailable;
