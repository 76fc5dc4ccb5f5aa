import type { ApprovalState, ValuesVerdict } from '../../authority/approval';
import type { Receipt } from '../../reflex';
import type { Attachment } from '../../reflex/inputs';
import type { SkillArguments, SkillResult } from '../../skills/skill';
import type { TurnUsage } from '../turn/usage';

export type BubbleKind = 'reflex' | 'reply' | 'notice';
export type HandledBy = 'agent' | 'staff';
export type OpenTurnState = 'working' | 'paused' | 'awaiting_approval';
export type ClosedTurnState = 'completed' | 'cancelled' | 'failed';

/** Why a turn failed. docs/turns.md says what each means. */
export const FAILURE_CAUSES = [
  'model_unreachable',
  'model_failed',
  'no_answer',
  'too_many_steps',
  'timeout',
  'outage',
  'too_many_recoveries',
  'damaged_state',
  'fault',
] as const;
export type FailureCause = (typeof FAILURE_CAUSES)[number];

export interface CallReference {
  readonly call_id: string;
  readonly skill_id: string;
  readonly arguments: SkillArguments;
}

export type Outcome = Readonly<Record<'done' | 'prevented' | 'unknown', readonly CallReference[]>>;

export interface ApprovalView {
  readonly approval_id: string;
  readonly turn_id: string;
  readonly speaker: string;
  readonly skill_id: string;
  readonly arguments: SkillArguments;
  readonly policy: 'confirm' | 'review';
  /** The rule that asks for it, or `VALUES_CHECK`. */
  readonly rule?: string;
  readonly expires_at: string;
  readonly answered_by?: string;
  readonly reason?: string;
  readonly state: ApprovalState;
}

/** A conversation's log, as it is stored and as clients read it. */
export type LogEvent =
  | {
      type: 'message';
      id: string;
      speaker: string;
      speaker_name?: string;
      text: string;
      reply_to?: string;
      attachments?: readonly Attachment[];
    }
  | { type: 'receipt'; receipt: Receipt }
  | {
      type: 'bubble';
      bubble_id: string;
      turn_id: string | null;
      text: string;
      kind: BubbleKind;
      author?: string;
      /** A notice that tells what became of calls. */
      report?: true;
    }
  | {
      type: 'turn';
      turn_id: string;
      message_ids: string[];
      state: OpenTurnState | ClosedTurnState;
      cause?: FailureCause;
      outcome?: Outcome;
      usage?: TurnUsage;
    }
  | ({ type: 'skill'; turn_id: string; call_id: string; skill_id: string; ahead?: true } & SkillResult)
  | ({ type: 'approval' } & ApprovalView)
  | ({ type: 'values_check'; turn_id: string; call_id: string; skill_id: string } & ValuesVerdict)
  | { type: 'handover'; to: HandledBy }
  | { type: 'reflection'; text: string; source?: 'peer' };

/** `conversation_id` is there when reading all conversations at once. */
export type LoggedEvent = LogEvent & { cursor: number; at: string; conversation_id?: string };
