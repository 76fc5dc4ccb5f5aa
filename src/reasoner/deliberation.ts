import type { Sentences } from '../../config/sentences';
import type { Profile } from '../agent/profile';
import type { ApprovalRequest } from '../authority/approval';
import type { ModelCalls, Plan } from '../authority/capability';
import type { GatedCall } from '../authority/grants';
import type { Execution } from '../authority/supervise';
import type { ToolCall } from '../llm/chat-model';
import type { Situation } from '../skills/response-agent/briefing';
import type { AnswerSink } from '../skills/response-agent/response-agent';
import type { SkillRequest, SkillResult } from '../skills/skill';
import type { Attachment } from '../reflex/inputs';

export interface PlannedCall extends SkillRequest {
  /** As the planner wrote it, to be shown to it again. `source` is where in the turn the local planner found it. */
  readonly wire: ToolCall & { readonly source?: string };
  readonly write: boolean;
  /** Why it cannot run, if it names no skill or fails the skill's schema. */
  readonly problem?: string;
  readonly ahead?: boolean;
}

/** Plain data: it is stored with its turn. */
export interface Call extends PlannedCall, GatedCall {
  state: 'planned' | 'started' | 'finished' | 'prevented';
  result?: SkillResult;
  /** It did not run, and has the result of an identical call. */
  repeat?: boolean;
  /** It did not run, and has the result of the read that ran ahead. Only now do the models keep that result. */
  adopted?: boolean;
  /** It ran ahead, and was given up before it had a result. */
  givenUp?: boolean;
  /** Authority said no. */
  refused?: boolean;
  /** Staff said no, which the person has to be told however the turn ends. */
  declined?: boolean;
  /** A notice has told the person how it ended. */
  told?: boolean;
}

/** A turn's calls. They are planned in rounds, and each leaves its round with exactly one ending. */
export interface CallLedger {
  readonly all: readonly Call[];
  openRound(plan: Plan, calls: readonly PlannedCall[]): void;
  markStarted(call: Call, started: boolean): void;
  finish(call: Call, execution: Execution): void;
  /** Whatever is still only planned is prevented. */
  closeRound(): void;
}

export interface HistoryCall {
  readonly id: string;
  readonly wire: PlannedCall['wire'];
  /** Only where it is not `wire.toolId`. */
  readonly skillId?: string;
  result: SkillResult;
  readonly repeat?: boolean;
  /** It was not valid, or its plan ended first. */
  readonly unrun?: boolean;
  /** Its summary is kept from the Response Agent, even after its skill has left the program. */
  readonly hidden?: boolean;
  /** It holds a speaker's memories, so a later turn is told only that it ran. */
  readonly personal?: boolean;
}

/** `turnId` is null for what belongs to no turn: talk within a group, or a reminder. */
export type HistoryEntry = { readonly turnId: string | null } & (
  | {
      readonly kind: 'message';
      /** Stored entries may lack it. */
      readonly speaker?: string;
      readonly name: string;
      readonly text: string;
      readonly replyTo?: string;
      readonly attachments?: readonly Attachment[];
      cancelled?: boolean;
      /** Its receipt's number, which dates an entry that has no turn. */
      readonly sequence?: number;
      /** On a turn's last message, once the turn has ended: what the reflex lane said. */
      reactions?: readonly string[];
    }
  | {
      readonly kind: 'bubble';
      readonly id: string;
      readonly text: string;
      /** The member of staff who wrote it, if the agent did not. */
      readonly author?: string;
      heard: boolean;
      /** A peer has stored it, and will have shown it by then. Null: its channel will say when. */
      showsAt?: number | null;
    }
  | { readonly kind: 'calls'; readonly calls: HistoryCall[] }
  | {
      /** From twospeed to the models. Any words of others are quoted in it. */
      readonly kind: 'note';
      readonly text: string;
      /** Its turn waited for a review, and resumes here with this request. */
      readonly resumes?: readonly { readonly name: string; readonly text: string }[];
      /** The last receipt's number, which dates an entry that has no turn. */
      readonly sequence?: number;
    }
);

/** Where the turn's own part of the history begins. All before it is earlier talk. */
export function startOfTurn(history: readonly HistoryEntry[], turnId: string): number {
  const own = (entry: HistoryEntry): boolean => entry.turnId === turnId;
  const resumed = history.findLastIndex((entry) => own(entry) && entry.kind === 'note' && entry.resumes);
  return resumed < 0 ? history.findIndex(own) : resumed;
}

export interface Brief {
  readonly turnId: string;
  readonly speaker: string;
  readonly situation: Situation;
  readonly history: readonly HistoryEntry[];
  /** A BCP 47 tag. */
  readonly language: string;
  /** This speaker's earlier turns whose calls are under review. */
  readonly waiting: readonly { readonly id: string; readonly call: ApprovalRequest }[];
  /** The agent's last words asked something, so even a "thanks" may be an answer. */
  readonly questionOpen: boolean;
  /** This turn's bubbles so far, as one text. */
  readonly said: string;
  readonly reflexSaid: readonly string[];
}

/** One plan's view of its turn: all that the Reasoner can see and do. */
export interface Deliberation extends ModelCalls {
  /** The conversation's, when the plan began. */
  readonly profile: Profile;
  /** No second message will come. */
  readonly oneTurn: boolean;
  readonly plan: Plan;
  readonly calls: CallLedger;
  readonly reply: AnswerSink;
  /** A read that ran ahead, which this view shows to the models though no planner has agreed to it. */
  readonly assumed?: Call;
  brief(): Brief;
  /** The brief's `waiting`, without the cost of building a brief. */
  waiting(): Brief['waiting'];
  /** In the speaker's language. */
  sentences(): Sentences;
  /** Cancels one of the brief's `waiting`, and tells the person so. */
  withdraw(turnId: string): void;
}

export type Conclusion =
  { readonly state: 'completed' } | { readonly state: 'failed'; readonly cause: Shortfall };

/** Why a plan ended with an apology. */
export type Shortfall = 'model_unreachable' | 'model_failed' | 'no_answer' | 'too_many_steps';
