import type { Receipt } from '../reflex';
import type { ControlEvent, Pace } from '../reflex/inputs';

/** An event on its way in, from whichever transport. */
export type Posting = Common &
  (
    | {
        readonly type: 'message';
        readonly text: string;
        readonly speakerName?: string;
        readonly pace?: Pace;
        /** The channel cannot show an instant reaction, so none is given. A pause or cancel still gets one. */
        readonly quiet?: boolean;
        /** Bubbles that are in the log but not yet with the person. A "yes" cannot answer one of these. */
        readonly unseenBubbles?: readonly string[];
      }
    | { readonly type: 'delivered'; readonly bubbleId: string }
    | { readonly type: Exclude<ControlEvent['type'], 'delivered'>; readonly device?: boolean }
  );

interface Common {
  readonly id?: string;
  readonly speaker?: string;
  readonly seq?: number;
  readonly group?: boolean;
  readonly timezone?: string;
  readonly language?: string;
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
  readonly reason: 'storage' | 'too_many_turns' | 'backlog' | 'shutting_down' | 'elsewhere';
}

export const STORAGE_FAILED: Unavailable = { kind: 'unavailable', reason: 'storage' };

export type PostResult =
  /** Committed. The receipt says whether the event was taken, or refused as stale or overflow. */
  | { readonly kind: 'received'; readonly acknowledgement: Acknowledgement }
  /** Its id had been seen, and this is the first answer to it. */
  | { readonly kind: 'repeat'; readonly acknowledgement: Acknowledgement }
  | { readonly kind: 'rate_limited'; readonly retryAfterMs: number }
  | Unavailable;
