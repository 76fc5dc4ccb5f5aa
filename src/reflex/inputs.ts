import type { Reading } from './reading';

/** The speaker of a message that names none. */
export const GUEST = 'guest';

export const CONTROL_TYPES = ['interrupt', 'backchannel', 'pause', 'resume', 'cancel'] as const;

export const PACES = ['timed', 'none', 'single', 'delivered'] as const;
/** `together` is for a channel with one response to give: no reaction, and no bubble until the answer is whole. */
export type Pace = (typeof PACES)[number] | 'together';

export const ATTACHMENT_KINDS = ['image', 'audio', 'video', 'file'] as const;

/** Something that came with a message. Its content never reaches the server. */
export interface Attachment {
  readonly kind: (typeof ATTACHMENT_KINDS)[number];
  readonly name?: string;
}

export interface MessageEvent {
  readonly type: 'message';
  readonly id: string;
  readonly speaker: string;
  readonly text: string;
  readonly reading: Reading;
  readonly seq?: number;
  /** Said in a group, where a message is not for the agent unless something shows that it is. */
  readonly needsMention?: boolean;
  /** In a group, why it is no follow-up to an answer: it only thanks or laughs, or it is said to someone else. */
  readonly sideTalk?: 'courtesy' | 'to_another';
  /** An ended turn's answer to this speaker is still to be shown, so there is something to stop or hold. */
  readonly untold?: boolean;
  /** Its answer is streamed to a voice, so a person sits through its silences whatever the pace. */
  readonly spokenStream?: boolean;
  /** The rest is carried to the deliberative lane. */
  readonly speakerName?: string;
  readonly pace?: Pace;
  readonly replyTo?: string;
  readonly attachments?: readonly Attachment[];
}

export interface ControlEvent {
  readonly type: (typeof CONTROL_TYPES)[number] | 'delivered';
  /** With none, it controls anyone's turn. */
  readonly speaker?: string;
  readonly seq?: number;
  /** From a device such as a voice detector, which may lift only a hold that a device placed. */
  readonly device?: boolean;
  /** For an interrupt that does not lapse, because nobody is listening until the speaker is heard from again. */
  readonly lasting?: boolean;
  readonly untold?: boolean;
}

/** Something that a person or their client did. Each gets a receipt. */
export type ReflexEvent = MessageEvent | ControlEvent;

/** One model call or one skill call. */
export interface WorkUnit {
  readonly id: number;
  readonly kind: 'model' | 'skill';
  /** For whoever reads the log: `plan`, `answer`, or the call's id. */
  readonly label?: string;
}

/** What the deliberative lane reports about the current turn. It gets no receipt. */
export type Progress =
  /** The turn has started, or has caught up with the messages that arrived since. */
  | { readonly type: 'handoff_taken' }
  | { readonly type: 'work_started'; readonly unit: WorkUnit }
  | { readonly type: 'work_finished'; readonly id: number }
  | { readonly type: 'bubble_sent'; readonly question: boolean }
  | { readonly type: 'approval'; readonly pending: boolean; readonly review?: boolean }
  /** The turn waits for a review and lets the next one run. It keeps its id, and can still be cancelled. */
  | { readonly type: 'set_aside' }
  /** Of a turn that is aside: its review has ended; it is the current turn again; it has ended. */
  | { readonly type: 'aside_settled' | 'aside_resumed' | 'aside_ended'; readonly turnId: string }
  /** A turn that is aside has sent its speaker a notice. */
  | { readonly type: 'aside_told'; readonly turnId: string }
  /** The turn has run out of time or hit a fault, and will take no more messages. */
  | { readonly type: 'turn_failing' }
  | { readonly type: 'turn_ended' }
  /** The process that was doing the work is gone. */
  | { readonly type: 'restarted' };

/** The time asked for in `wakeAt` has come. */
interface TimerExpiry {
  readonly type: 'timer';
}

/** With staff, every task that is not aside is cancelled, and messages get no reaction and no turn. */
export interface Handover {
  readonly type: 'handover';
  readonly to: 'staff' | 'agent';
}

export type ReflexInput = ReflexEvent | Progress | TimerExpiry | Handover;

export interface ReflexLimits {
  readonly queueDepth: number;
  readonly fillerAfterMs: number;
  /** Silence during a running skill before a sign of life. With 0 or none, there are none. */
  readonly progressEveryMs?: number;
  readonly pauseTimeoutMs: number;
  readonly falseInterruptMs: number;
  readonly reactions: 'all' | 'neutral' | 'off';
}
