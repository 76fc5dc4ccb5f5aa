import type { Sentences } from '../../config/sentences';
import type { Profile } from '../agent/profile';
import type { ChatRequest } from '../llm/chat-model';
import type { Audience, SkillRequest } from '../skills/skill';
import type { Write } from '../store/database';
import type { ValuesVerdict } from './approval';
import type { TurnApprovals } from './turn-approvals';

/** One attempt at a turn's request. A steer, a cancel or a timeout ends it. */
export interface Plan {
  readonly number: number;
  readonly signal: AbortSignal;
}

/** How a turn's model calls are accounted for. */
export interface ModelCalls {
  /** Goes with each call, to say whose it is and to count what it uses. */
  readonly account: Required<Pick<ChatRequest, 'turn' | 'onUsage'>>;
  /** Counts a model call as a work unit for as long as it runs. */
  track<T>(purpose: ChatRequest['purpose'], modelCall: Promise<T>): Promise<T>;
}

/** What lets a turn ask for grants: whose rights it has, and what Authority needs from its conversation. */
export interface Capability extends ModelCalls {
  readonly conversationId: string;
  readonly turnId: string;
  readonly speaker: string;
  /** No second message will come, so nobody can be asked and nothing is kept. */
  readonly oneTurn: boolean;
  readonly approvals: TurnApprovals;
  /** Aborts the skill that is running. A steer does not. */
  readonly stopSignal: AbortSignal;
  /** The only plan whose calls can be granted. */
  plan(): Plan;
  profile(): Profile;
  audience(): Audience;
  /** In a group, what to call the speaker, if they have a name. */
  speakerName(): string | undefined;
  /** The speaker has been given a browser token for this conversation. */
  hasHadToken(): boolean;
  locale(): { readonly timezone: string; readonly language: string };
  sentences(): Sentences;
  /** The turn's messages, oldest first. */
  request(): readonly string[];
  /** Every skill whose result has entered the conversation. Undefined once there have been too many to keep. */
  seen(): readonly string[] | undefined;
  /** The calls of the conversation's other turns that are under review. */
  otherReviews(): readonly { readonly speaker: string; readonly call: SkillRequest }[];
  logVerdict(call: { readonly id: string; readonly skillId: string }, verdict: ValuesVerdict): void;
  /** The turn is paused or set aside for a review, or its conversation has an event that is not yet handled. */
  held(): boolean;
  /** Resolves when the hold lifts or the plan ends. */
  released(plan: Plan): Promise<void>;
  /** An identical write was started earlier, and nobody knows how it ended. */
  inDoubt(fingerprint: string): boolean;
  /** Joins the conversation's next commit. */
  record(write: Write): void;
  /** Whether everything recorded so far was stored. */
  committed(): Promise<boolean>;
}
