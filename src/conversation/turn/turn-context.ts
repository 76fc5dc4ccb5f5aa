import type { Log } from '../../runtime/log';
import type { History } from '../state/history';
import type { Journal } from '../state/journal';
import type { BubbleKind, FailureCause } from '../log/log-events';
import type { ConversationState } from '../state/conversation-state';
import type { ReflexLane } from '../reflex-lane';

/** What a turn has of its conversation. */
export interface TurnContext {
  readonly id: string;
  readonly memory: ConversationState;
  readonly history: History;
  readonly journal: Journal;
  readonly lane: ReflexLane;
  readonly log: Log;
  locale(): { timezone: string; language: string };
  /** Puts a bubble in the log. @returns its id. */
  say(kind: BubbleKind, text: string, turnId: string | null, heard?: boolean): string;
  /** An event is waiting to be handled, the lease is in doubt, or the server is stopping. No skill may start. */
  unsettled(): boolean;
  /** Keeps the conversation in memory, for a bounded time, to take a result that is still to come. */
  stayFor(late: Promise<unknown>): void;
  turnEnded(cause?: FailureCause): void;
  /** For an exception that the turn cannot end by itself after. */
  fault(error: unknown): void;
}
