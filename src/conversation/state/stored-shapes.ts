import { PACES } from '../../reflex/inputs';
import type { Task } from '../../reflex/task';
import { nestsTooDeep } from '../../runtime/nesting';
import {
  AMOUNT,
  FLAG,
  type Shape,
  TEXT,
  among,
  isRecord,
  listOf,
  nullable,
  optional,
  withFields,
} from '../../runtime/shape';
import { MAX_STORED_LEVELS } from '../../runtime/stored-json';
import { FIRST_TOKEN } from '../../store/token-store';
import { SPEEDS } from '../delivery/speed';
import { PENDING_BUBBLE } from '../delivery/pending-bubbles';
import { FAILURE_CAUSES } from '../log/log-events';
import { PLAIN_STOPS } from '../turn/reports';
import type { Saved } from './conversation-state';

// What a load requires of the types in conversation-state.ts. A field that a later release adds must be optional here.

const RESULT = withFields({ status: among('success', 'failed', 'unknown'), summary: TEXT });
const WIRE = withFields({ id: TEXT, toolId: TEXT, arguments: TEXT });
const HOLD = nullable(withFields({ since: AMOUNT, renewedAt: AMOUNT }));

export const STATE_FIELDS = {
  group: optional(FLAG),
  timezone: optional(TEXT),
  language: optional(TEXT),
  languages: optional(listOf(withFields({ speaker: TEXT, language: TEXT }))),
  profile: optional(TEXT),
  speeds: optional(listOf(withFields({ speaker: TEXT, speed: among(...SPEEDS) }))),
  medium: optional(among('text', 'speech')),
  firstToken: optional(FIRST_TOKEN),
  tokenSpeakers: optional(listOf(TEXT)),
  soleSpeaker: optional(nullable(TEXT)),
  bubblesSent: AMOUNT,
  reflections: listOf(TEXT),
  inDoubt: listOf(TEXT),
  seen: optional(listOf(TEXT)),
  retryKeys: optional(listOf(withFields({ write: TEXT, key: TEXT }))),
  reflexSaid: listOf(withFields({ turnId: TEXT, text: TEXT })),
  faultedTurns: optional(AMOUNT),
  sent: optional(listOf(isRecord)),
  echoes: optional(AMOUNT),
  responses: optional(listOf(withFields({ messageId: TEXT, speaker: TEXT, sent: listOf(PENDING_BUBBLE) }))),
};

const TASK_FIELDS = withFields({
  turnId: TEXT,
  speaker: TEXT,
  since: AMOUNT,
  pace: among(...PACES, 'together'),
  messages: listOf(withFields({ id: TEXT, sequence: AMOUNT, speaker_name: TEXT, text: TEXT })),
  taken: AMOUNT,
  interruptions: listOf(isRecord),
  holds: withFields({ pause: HOLD, interrupt: HOLD }),
  work: listOf(isRecord),
  cancelledWorkUnits: AMOUNT,
  stopped: among(null, 'cancel', 'pause_timeout', 'failure'),
  fillerAt: nullable(AMOUNT),
  quietSince: optional(AMOUNT),
  signsOfLife: optional(AMOUNT),
});

/** A turn's id is made from its first message's sequence number. With any other, its logged turn would never end. */
export const TASK: Shape = (value) =>
  TASK_FIELDS(value) && (value as Task).turnId === `t_${(value as Task).messages[0]?.sequence}`;

export const REFLEX_FIELDS = {
  sequence: AMOUNT,
  marks: listOf(withFields({ speaker: TEXT, seq: AMOUNT })),
  tasks: listOf(TASK),
  aside: optional(listOf(TASK)),
  withStaff: optional(FLAG),
  questions: listOf(withFields({ speaker: TEXT, at: AMOUNT })),
  answered: optional(withFields({ speaker: TEXT, at: AMOUNT })),
  reactionsGiven: (value: unknown) => isRecord(value) && Object.values(value).every(AMOUNT),
};

export const CALL = withFields({
  id: TEXT,
  skillId: TEXT,
  arguments: isRecord,
  wire: WIRE,
  plan: AMOUNT,
  key: optional(TEXT),
  state: among('planned', 'started', 'finished', 'prevented'),
  result: optional(RESULT),
});

export const TURN = withFields({
  state: among(null, 'working', 'paused', 'awaiting_approval'),
  plan: AMOUNT,
  recoveries: AMOUNT,
  takeovers: optional(AMOUNT),
  failure: optional(among(...FAILURE_CAUSES)),
  stopped: optional(among(...PLAIN_STOPS)),
  workedMs: (value) => Number.isFinite(value),
  calls: withFields({ all: listOf(CALL), closed: AMOUNT }),
  approval: nullable(
    withFields({
      id: TEXT,
      callId: TEXT,
      policy: among('confirm', 'review'),
      action: TEXT,
      bubbleId: TEXT,
      state: among('pending', 'granted', 'denied', 'expired', 'void'),
      askedAt: AMOUNT,
      timeoutMs: AMOUNT,
    }),
  ),
  outbox: nullable(
    withFields({
      unsent: listOf(TEXT),
      ending: among(null, 'completed', 'failed'),
      last: nullable(withFields({ id: TEXT, at: AMOUNT })),
    }),
  ),
  withdrawn: listOf(TEXT),
});

const ENTRIES: readonly Shape[] = [
  withFields({
    kind: among('message'),
    speaker: optional(TEXT),
    name: TEXT,
    text: TEXT,
    reactions: optional(listOf(TEXT)),
    attachments: optional(listOf(isRecord)),
  }),
  withFields({ kind: among('bubble'), id: TEXT, text: TEXT }),
  withFields({
    kind: among('note'),
    text: TEXT,
    resumes: optional(listOf(withFields({ name: TEXT, text: TEXT }))),
  }),
  withFields({ kind: among('calls'), calls: listOf(withFields({ id: TEXT, wire: WIRE, result: RESULT })) }),
];

export const HISTORY_ENTRY: Shape = (value) =>
  isRecord(value) && nullable(TEXT)(value.turnId) && ENTRIES.some((shape) => shape(value));

const SAVED = withFields({
  state: withFields({
    memory: withFields(STATE_FIELDS),
    reflex: withFields(REFLEX_FIELDS),
    turn: nullable(TURN),
    aside: optional(listOf(TURN)),
  }),
  history: listOf(HISTORY_ENTRY),
});

/** Whether a conversation can be carried on from this as it is. */
export function isSound(value: unknown): boolean {
  if (!SAVED(value) || nestsTooDeep(value, MAX_STORED_LEVELS)) return false;
  const { turn, aside, reflex } = (value as Saved).state;
  return (turn === null) === (reflex.tasks.length === 0) && aside?.length === reflex.aside?.length;
}
