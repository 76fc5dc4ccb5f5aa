import type { Sentences } from '../../../config/sentences';
import type { Profile } from '../../agent/profile';
import type { TurnApprovals } from '../../authority/turn-approvals';
import type { CallLedger } from '../../reasoner/deliberation';
import type { Handoff } from '../../reflex';
import type { Pace } from '../../reflex/inputs';
import type { Clock } from '../../runtime/clock';
import type { Log } from '../../runtime/log';
import type { Output } from '../delivery/output';
import type { HandledBy } from '../log/log-events';
import type { Ownership } from '../ownership';
import type { ReflexLane } from '../reflex-lane';
import type { ConversationState } from '../state/conversation-state';
import type { History } from '../state/history';
import type { Journal } from '../state/journal';

/** The part of a `Turn` that other turns use. */
export interface OtherTurn {
  readonly id: string;
  readonly handoff: Handoff;
  readonly approvals: TurnApprovals;
  readonly calls: Pick<CallLedger, 'all'>;
  endPlan(): void;
  stop(cause: 'cancel'): void;
}

/** The part of a `Conversation` that its turns use. */
export interface TurnContext {
  readonly id: string;
  /** Its timers run inside the conversation's fault boundary. */
  readonly clock: Clock;
  readonly log: Log;
  readonly ownership: Ownership;
  readonly state: ConversationState;
  /** It can change while a turn is open. */
  readonly profile: Profile;
  readonly history: History;
  readonly journal: Journal;
  readonly lane: ReflexLane;
  readonly output: Output;
  readonly turns: {
    readonly current: OtherTurn | null;
    readonly aside: readonly OtherTurn[];
    readonly all: readonly OtherTurn[];
    rearrange(): void;
  };
  handOver(to: HandledBy): void;
  locale(speaker: string | undefined): { timezone: string; language: string };
  sentences(speaker: string | undefined): Sentences;
  /** Whether an answer at this pace will be read or heard. */
  medium(pace: Pace): 'text' | 'speech';
  /** Keeps the conversation in memory, for a bounded time, to take a result that is still to come. */
  keepLoadedUntil(late: Promise<unknown>): void;
}
