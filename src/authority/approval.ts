import type { SkillRequest } from '../skills/skill';

export type ApprovalState = 'pending' | 'granted' | 'denied' | 'expired' | 'void';

export interface ValuesVerdict {
  readonly verdict: 'clear' | 'against' | 'unclear';
  /** Those that the call goes against, or could not be checked against. */
  readonly values: readonly string[];
}

export interface ApprovalRequest extends SkillRequest {
  readonly callId: string;
  readonly policy: 'confirm' | 'review';
  /** The rule that asks for it, if one does. */
  readonly rule?: string;
  readonly values?: ValuesVerdict;
  /** The call in plain words. */
  readonly action: string;
  /** The language of `action`. Earlier releases stored none, and wrote English. */
  readonly language?: string;
  readonly inDoubt: boolean;
  readonly timeoutMs: number;
}

/** Plain data: it is stored with its turn, and keeps its deadline over a restart. */
export interface Approval extends ApprovalRequest, Partial<Answerer> {
  readonly id: string;
  readonly askedAt: number;
  /** As last logged. A `confirm` has less than `timeoutMs` while others wait behind it. */
  expiresAt?: number;
  /** The bubble that holds the question. */
  bubbleId: string;
  state: ApprovalState;
  nudged?: boolean;
  /** The person has been told how it ended. */
  told?: boolean;
}

export interface Answerer {
  readonly answeredBy: string;
  /** They answered a review with an admin key. */
  readonly byStaff?: boolean;
  readonly reason?: string;
}

/** An answer given through the API or the broker, as opposed to a reply in the chat. */
export interface ApprovalAnswer {
  readonly approve: boolean;
  readonly speaker: string;
  readonly admin: boolean;
  /** What the audit chain calls an admin. */
  readonly staffName?: string;
  readonly reason?: string;
  /** The caller cannot even decline a review. */
  readonly confirmOnly?: boolean;
}

export function expiryOf({ expiresAt, askedAt, timeoutMs }: Approval): number {
  return expiresAt ?? askedAt + timeoutMs;
}
