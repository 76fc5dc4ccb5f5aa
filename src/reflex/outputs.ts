import type { Attachment, Pace, ReflexEvent } from './inputs';
import type { Reaction } from './reading';

/** All that the reflex lane can do. There is no room here for a tool, a URL or a path. */
export type Action =
  'acknowledge' | 'backchannel' | 'pause_output' | 'resume_output' | 'request_cancel' | 'forward_to_reasoner';

export interface Receipt {
  readonly sequence: number;
  readonly event: ReflexEvent['type'] | 'timer';
  /** What the event was taken for, in the conversation's state. */
  readonly read_as: ReflexEvent['type'] | 'filler';
  readonly disposition: 'accepted' | 'coalesced' | 'stale' | 'overflow';
  readonly actions: readonly Action[];
  /** Messages that the reasoner has yet to take. */
  readonly queued: number;
  /** Model and skill calls that this event cut off. None is counted twice. */
  readonly cancelled_work_units: number;
  readonly authority: 'none';
}

export interface HandoffMessage {
  readonly id: string;
  readonly sequence: number;
  readonly speaker: string;
  readonly speaker_name: string;
  readonly text: string;
  readonly reply_to?: string;
  readonly attachments?: readonly Attachment[];
}

export interface Interruption {
  readonly sequence: number;
  readonly cause: 'message' | 'interrupt' | 'pause' | 'cancel' | 'pause_timeout';
}

/** One speaker's task, as plain data: all that crosses from the reflex lane to the deliberative one. */
export interface Handoff {
  readonly turn_id: string;
  readonly speaker: string;
  readonly pace: Pace;
  readonly messages: readonly HandoffMessage[];
  /** How many of `messages` the reasoner has taken. */
  readonly taken: number;
  readonly interruptions: readonly Interruption[];
  /** Why it is winding down. Its speaker's next message starts another task. */
  readonly stopped: 'cancel' | 'pause_timeout' | 'failure' | null;
  readonly cancelled_work_units: number;
  /** Messages that a cancel dropped before the reasoner took them. */
  readonly dropped_messages: number;
}

export interface Decision {
  /** Null for progress, and for a timer that found nothing due. */
  readonly receipt: Receipt | null;
  /** The turn that the event joined or controlled. */
  readonly turnId: string | null;
  /** What to say at once, and how many times this conversation has had that kind of reaction before. */
  readonly reaction: { readonly kind: Reaction; readonly nth: number } | null;
  /** Tasks that were cancelled while they waited for their turn. */
  readonly dropped: readonly Handoff[];
  /** When to send a `timer` input. It replaces any time asked for earlier. */
  readonly wakeAt: number | null;
}
