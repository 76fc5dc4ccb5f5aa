import type { Receipt } from '../reflex';
import type { Attachment, ControlEvent, Pace } from '../reflex/inputs';

/** An event on its way in, from whichever transport. */
export type InboundEvent = Common &
  (
    | {
        readonly type: 'message';
        readonly text: string;
        /** The text that this message quotes. */
        readonly replyTo?: string;
        /** Never empty. With these, `text` may be. */
        readonly attachments?: readonly Attachment[];
        readonly speakerName?: string;
        readonly pace?: Pace;
        /** A "yes" can answer only a question that was seen. Left out, that is every stored bubble. */
        readonly seen?: Seen;
      }
    | { readonly type: 'delivered'; readonly bubbleId: string }
    | { readonly type: Exclude<ControlEvent['type'], 'delivered'>; readonly device?: boolean }
  );

/** The bubbles that a transport had handed to the person when it took their message. */
export interface Seen {
  /** The id of the last that it knew of. Another may have been logged since. */
  readonly through: string | null;
  readonly except: readonly string[];
}

interface Common {
  readonly id?: string;
  readonly speaker?: string;
  readonly seq?: number;
  readonly group?: boolean;
  readonly timezone?: string;
  readonly language?: string;
  /** Set on a stop that got a 503 at that time, and is now being sent again by the instance that took it. */
  readonly keptSince?: number;
}

/** The reflex lane's answer to an event. */
export interface Acknowledgement {
  readonly receipt: Receipt;
  readonly reflex: { readonly bubble_id: string; readonly text: string } | null;
  /** The log position just before the event. */
  readonly cursor: number;
  /** The turn that the event started, joined or controlled. */
  readonly turn_id: string | null;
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
