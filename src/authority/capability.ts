import type { Profile } from '../agent/profile';
import type { Audience } from '../skills/skill';
import type { Write } from '../store/database';
import type { TurnApprovals } from './turn-approvals';

/** One line of reasoning within a turn. A steer, a cancel or a time-out ends it. */
export interface Plan {
  readonly number: number;
  readonly signal: AbortSignal;
}

/** What lets a turn ask for grants: whose rights it has, and what Authority needs from its conversation. */
export interface Capability {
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
  /** The speaker has been given a browser token for this conversation. */
  hasHadToken(): boolean;
  locale(): { readonly timezone: string; readonly language: string };
  /** The turn is paused, or its conversation has an event that is not yet handled. */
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
