import type * as Wire from '../../client/wire';

// The log is stored as clients read it, so the client's wire types define it.

/** `conversation_id` is there when reading all conversations at once. */
export type LoggedEvent = Wire.LogEvent;

type WithoutPosition<Event> = Event extends unknown
  ? Omit<Event, 'cursor' | 'at' | 'conversation_id'>
  : never;

/** An event as it is written, before it has a place in the log. */
export type LogEvent = WithoutPosition<LoggedEvent>;

export type EventOf<Type> = Extract<LogEvent, { type: Type }>;

export type ApprovalView = Wire.Approval;
export type BubbleKind = EventOf<'bubble'>['kind'];
export type HandledBy = EventOf<'handover'>['to'];
export type ClosedTurnState = 'completed' | 'cancelled' | 'failed';
export type OpenTurnState = Exclude<EventOf<'turn'>['state'], ClosedTurnState>;
export type Outcome = NonNullable<EventOf<'turn'>['outcome']>;
export type CallReference = Outcome['done'][number];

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
