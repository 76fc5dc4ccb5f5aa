import type { Call, Shortfall } from '../../reasoner/deliberation';
import { SORRY } from '../../reasoner/plain-answer';
import { shorten } from '../../runtime/shorten';
import { HAND_OVER_SKILL_ID, WITHDRAW_SKILL_ID } from '../../skills/skill';
import type { ClosedTurnState, FailureCause, Outcome } from '../log/log-events';

// What the person is told when a turn does not run its course. It is made from records, with no model.

/** Enough to recognise a call by. The closing event has its arguments in full. */
const MAX_ACTION_CHARS = 200;
const MAX_ACTIONS_LISTED = 6;

/** A failure that stops a turn from outside its plan. */
export type StopFailure = Exclude<FailureCause, Shortfall>;
/** A stop that is no failure. `settled`: a notice has told the person all that the turn had to say. */
export const PLAIN_STOPS = ['cancel', 'pause_timeout', 'handover', 'settled'] as const;
export type PlainStop = (typeof PLAIN_STOPS)[number];
export type StopCause = PlainStop | 'closed' | StopFailure;

const OPENINGS: Record<StopCause, string | null> = {
  // The reflex lane has already acknowledged a cancel.
  cancel: null,
  handover: null,
  settled: null,
  pause_timeout: "That was on hold for a long time, so I've dropped it.",
  timeout: 'Sorry, that took too long, so I stopped.',
  outage: "Sorry, I was offline for too long to finish that, so I've dropped it.",
  too_many_recoveries: "Sorry, I kept being cut off while working on that, so I've dropped it.",
  damaged_state: SORRY,
  fault: SORRY,
  // Erased, or left for the next process: nothing more is stored.
  closed: null,
};

export function isCancel(cause: StopCause): cause is 'cancel' | 'pause_timeout' {
  return cause === 'cancel' || cause === 'pause_timeout';
}

export function isPlainStop(cause: StopCause | null): cause is PlainStop {
  return PLAIN_STOPS.some((stop) => stop === cause);
}

export function failureIn(cause: StopCause | null): StopFailure | undefined {
  return cause === null || cause === 'closed' || isPlainStop(cause) ? undefined : cause;
}

export function closedStateOf(cause: StopCause): ClosedTurnState {
  if (cause === 'settled') return 'completed';
  return isPlainStop(cause) ? 'cancelled' : 'failed';
}

/** What a turn's closing event says of how it ended. */
export interface Ending {
  readonly cause?: FailureCause;
  readonly outcome?: Outcome;
}

function sort(calls: readonly Call[]): Record<keyof Outcome, Call[]> {
  const own = calls.filter(({ repeat, adopted, problem }) => !repeat && !adopted && !problem);
  const lastPlan = own.at(-1)?.plan;
  return {
    done: own.filter(({ result }) => result?.status === 'success'),
    // Only the last plan's: an earlier plan's unstarted calls were replaced, not prevented.
    prevented: own.filter(({ state, plan, ahead }) => state === 'prevented' && plan === lastPlan && !ahead),
    unknown: own.filter(({ result }) => result?.status === 'unknown'),
  };
}

export function outcomeOf(calls: readonly Call[]): Outcome {
  const { done, prevented, unknown } = sort(calls);
  const refer = (list: Call[]): Outcome['done'] =>
    list.map((call) => ({ call_id: call.id, skill_id: call.skillId, arguments: call.arguments }));
  return { done: refer(done), prevented: refer(prevented), unknown: refer(unknown) };
}

/** Null when a cancel has changed nothing in the world, and so needs no more words. */
export function stopNotice(
  cause: StopCause,
  calls: readonly Call[],
  describe: (call: Call) => string,
): string | null {
  const { done, prevented, unknown } = sort(calls.filter(changesTheWorld));
  const list = (heading: string, items: Call[]): string[] => listOf(heading, items, describe);
  const effects = [...list('Already done', done), ...list('May or may not have gone through', unknown)];
  const opening = OPENINGS[cause];
  const news = [...effects, ...calls.filter(isUntoldRefusal).flatMap(({ result }) => result?.summary ?? [])];
  if (!opening && news.length === 0) return null;
  return [opening ?? [], news, list('Not started', prevented)].flat().join(' ');
}

export function isUntoldRefusal({ declined, told }: Call): boolean {
  return declined === true && !told;
}

/** A handover and a withdrawal are writes too, but each is told as it happens. */
export function changesTheWorld({ write, skillId }: Call): boolean {
  return write && skillId !== HAND_OVER_SKILL_ID && skillId !== WITHDRAW_SKILL_ID;
}

export function doneNotice(calls: readonly Call[], describe: (call: Call) => string): string | undefined {
  return listOf('Already done', calls, describe)[0];
}

function listOf(heading: string, calls: readonly Call[], describe: (call: Call) => string): string[] {
  const actions = calls.slice(0, MAX_ACTIONS_LISTED).map((call) => shorten(describe(call), MAX_ACTION_CHARS));
  const more = calls.length > actions.length ? [`and ${calls.length - actions.length} more`] : [];
  return calls.length > 0 ? [`${heading}: ${[...actions, ...more].join('; ')}.`] : [];
}

export function unknownNotice(action: string): string {
  return `I tried to ${shorten(action, MAX_ACTION_CHARS)}, but I can't tell whether it went through.`;
}

export function lateNotice(action: string, status: 'success' | 'failed'): string {
  const ending = status === 'success' ? 'did go through after all' : 'did not go through';
  return `An update: my attempt to ${shorten(action, MAX_ACTION_CHARS)} ${ending}.`;
}

/** Whether a notice may be one of these reports, and name a call. */
export function isReport(notice: string): boolean {
  return /^An update: |: it was declined|(?:Already done|May or may not have gone through|Not started): /.test(
    notice,
  );
}
