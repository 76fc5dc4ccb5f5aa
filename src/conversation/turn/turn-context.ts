import type { Profile } from '../../agent/profile';
import type { Pace } from '../../reflex/inputs';
import type { Clock } from '../../runtime/clock';
import type { Log } from '../../runtime/log';
import type { Speech } from '../delivery/speech';
import type { Ownership } from '../ownership';
import type { ReflexLane } from '../reflex-lane';
import type { ConversationState } from '../state/conversation-state';
import type { History } from '../state/history';
import type { Journal } from '../state/journal';

/** What a turn has of its conversation. */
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
  readonly speech: Speech;
  locale(): { timezone: string; language: string };
  /** Whether an answer at this pace will be read or heard. */
  medium(pace: Pace): 'text' | 'speech';
  /** Keeps the conversation in memory, for a bounded time, to take a result that is still to come. */
  keepLoadedUntil(late: Promise<unknown>): void;
}
