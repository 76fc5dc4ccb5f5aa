import type { Approval } from '../../authority/approval';
import type { Call, HistoryEntry, Shortfall } from '../../reasoner/deliberation';
import type { Pace } from '../../reflex/inputs';
import type { ReflexState } from '../../reflex/state';
import type { FirstToken } from '../../store/token-store';
import type { Speed } from '../delivery/speed';
import type { PendingBubble } from '../delivery/pending-bubbles';
import type { OpenTurnState } from '../log/log-events';
import type { PlainStop, StopFailure } from '../turn/reports';
import type { TurnUsage } from '../turn/usage';

// Everything here is stored as JSON, so its shape is part of the storage format.

export interface Saved {
  readonly state: SavedState;
  readonly history: HistoryEntry[];
}

/**
 * Members that hold data from outside, of any shape. A big state is stored as patches, which `ChangeTracker` finds by
 * comparing references. It does not look inside these members, so replace one whole and never change it in place.
 */
export const FIXED_MEMBERS: ReadonlySet<string> = new Set(['arguments', 'wire', 'result']);

export interface SavedState {
  readonly memory: ConversationState;
  readonly reflex: ReflexState;
  readonly turn: SavedTurn | null;
  /** One for each of `reflex.aside`, in the same order. */
  readonly aside?: readonly SavedTurn[];
}

/** A busy conversation is loaded at each start, so that its turns go on and its approvals expire. */
export function isBusy({ turn, aside }: SavedState): boolean {
  return turn !== null || aside !== undefined;
}

/** What a conversation remembers from turn to turn. */
export interface ConversationState {
  group?: boolean;
  timezone?: string;
  /** The latest that was named; in a group, the first. */
  language?: string;
  /** In a group, each speaker's own, by a hash of the speaker. */
  languages?: { speaker: string; language: string }[];
  /** The profile's name, which may since have been removed from `PROFILES`. */
  profile?: string;
  /** Only speakers whose speed is not `normal`. */
  speeds?: { speaker: string; speed: Speed }[];
  /** As the latest message asked, or its pace implied. */
  medium?: 'text' | 'speech';
  /** From its first browser token on, its bubbles do not spell out the arguments that a token may not read. */
  firstToken?: FirstToken;
  /** Hashes of those whom its browser tokens were made for. Unset beside a `firstToken`, it may have been anyone. */
  tokenSpeakers?: string[];
  /** A hash of the only one who has written in it or had a token for it. Null once there is a second. */
  soleSpeaker?: string | null;
  bubblesSent: number;
  reflections: string[];
  /** Fingerprints of writes whose outcome is unknown. */
  inDoubt: string[];
  /** The idempotency keys of those writes, each by a hash of the write and its speaker. */
  retryKeys?: { write: string; key: string }[];
  /** Every skill whose result has entered the conversation. */
  seen?: string[];
  /** What the reflex lane has said, for turns that have not ended. */
  reflexSaid: { turnId: string; text: string }[];
  /** How many turns in a row have ended in a fault. */
  faultedTurns?: number;
  /** On a channel: hashes of what has just been sent, to know it by if it comes back. */
  sent?: { hash: string; letters?: string; reflex: boolean; until: number; back?: boolean }[];
  /** How many bubbles in a row have come back. */
  echoes?: number;
  /** Set while the latest message came by a request that waits for its answer: each speaker's last, newest last. */
  responses?: OpenResponse[];
}

export interface OpenResponse {
  /** The only request that may collect. After a retry it is not the one that brought the message. */
  requestId: string;
  readonly messageId: string;
  readonly speaker: string;
  fingerprint: string;
  finished: boolean;
  /** When its client was last known to be there. */
  at: number;
  /** What it has collected, in case the client turns out not to have got it. */
  sent: readonly PendingBubble[];
}

export function blankState(): ConversationState {
  return { bubblesSent: 0, reflections: [], inDoubt: [], reflexSaid: [] };
}

export interface SavedTurn {
  /** The state last logged, so that a reload does not log it again. `approval` says whether one is pending. */
  readonly state: OpenTurnState | null;
  readonly plan: number;
  /** How often it has been cut off by a crash or a failed write, and how often by a takeover. */
  readonly recoveries: number;
  readonly takeovers?: number;
  /** The server stopped cleanly, and left it for the next. */
  readonly parked?: boolean;
  /** Why the turn was stopped, if it has yet to report that. */
  readonly failure?: StopFailure;
  readonly stopped?: PlainStop;
  readonly workedMs: number;
  readonly calls: SavedCalls;
  readonly approval: Approval | null;
  /** The stored name of its reply. It is not the conversation's `Outbox`. */
  readonly outbox: SavedReply | null;
  readonly withdrawn: readonly string[];
  readonly usage?: TurnUsage;
}

export interface SavedCalls {
  readonly all: Call[];
  /** How many of them are in rounds that have closed. */
  closed: number;
}

/** One answer on its way out. */
export interface SavedReply {
  readonly pace: Pace;
  readonly unsent: string[];
  /** How the turn ends once everything is out. Null while more may be written. */
  ending: 'completed' | 'failed' | null;
  /** Set with a failed ending. */
  cause?: Shortfall;
  /** The last bubble released, and what the next one has to wait for. */
  last: { readonly id: string; at: number; wait: 'burst_delay' | 'confirmation' | 'channel' | null } | null;
  /** `opener` while only an opener is out, and `burst` after that. */
  role?: 'opener' | 'burst';
  /** The channel took too long over a bubble, so the turn waits for no other. */
  gaveUp?: boolean;
}
