import type { SentenceKey, Sentences } from '../../../config/sentences';
import type { Call, Shortfall } from '../../reasoner/deliberation';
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

const OPENINGS: Record<StopCause, SentenceKey | null> = {
  // The reflex lane has already acknowledged a cancel.
  cancel: null,
  handover: null,
  settled: null,
  pause_timeout: 'stopped_on_hold',
  timeout: 'stopped_timeout',
  outage: 'stopped_outage',
  too_many_recoveries: 'stopped_cut_off',
  damaged_state: 'sorry',
  fault: 'sorry',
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

function byOutcome(calls: readonly Call[]): Record<keyof Outcome, Call[]> {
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
  const { done, prevented, unknown } = byOutcome(calls);
  const refer = (list: Call[]): Outcome['done'] =>
    list.map((call) => ({ call_id: call.id, skill_id: call.skillId, arguments: call.arguments }));
  return { done: refer(done), prevented: refer(prevented), unknown: refer(unknown) };
}

/** How one person is told of calls. */
export interface CallWords {
  readonly sentences: Sentences;
  readonly describe: (call: Call) => string;
}

/** Null when a cancel has changed nothing in the world, and so needs no more words. */
export function stopNotice(
  cause: StopCause,
  calls: readonly Call[],
  words: CallWords,
): { text: string; report: boolean } | null {
  const { done, prevented, unknown } = byOutcome(calls.filter(changesTheWorld));
  const effects = [...listOf('report_done', done, words), ...listOf('report_unknown', unknown, words)];
  const opening = OPENINGS[cause];
  const news = [...effects, ...calls.filter(isUntoldRefusal).flatMap(({ result }) => result?.summary ?? [])];
  if (!opening && news.length === 0) return null;
  const parts = [...news, ...listOf('report_not_started', prevented, words)];
  return {
    text: [opening ? words.sentences.say(opening) : [], parts].flat().join(' '),
    report: parts.length > 0,
  };
}

export function isUntoldRefusal({ declined, told }: Call): boolean {
  return declined === true && !told;
}

/** A handover and a withdrawal are writes too, but each is told as it happens. */
export function changesTheWorld({ write, skillId }: Call): boolean {
  return write && skillId !== HAND_OVER_SKILL_ID && skillId !== WITHDRAW_SKILL_ID;
}

export function doneNotice(calls: readonly Call[], words: CallWords): string | undefined {
  return listOf('report_done', calls, words)[0];
}

function listOf(key: SentenceKey, calls: readonly Call[], { sentences, describe }: CallWords): string[] {
  const actions = calls
    .slice(0, MAX_ACTIONS_LISTED)
    .map((call) => shorten(describe(call), MAX_ACTION_CHARS, sentences));
  if (calls.length > actions.length)
    actions.push(sentences.say('and_more', { count: calls.length - actions.length }));
  return calls.length > 0 ? [sentences.say(key, { actions: actions.join('; ') })] : [];
}

export function callNotice(
  key: 'write_unknown' | 'late_success' | 'late_failure',
  call: Call,
  { sentences, describe }: CallWords,
): string {
  return sentences.say(key, { action: shorten(describe(call), MAX_ACTION_CHARS, sentences) });
}

/** Whether a notice may be one of these reports, and name a call. Earlier releases marked none, and wrote English. */
export function isReport({ report, text }: { report?: boolean; text: string }): boolean {
  return (
    report ??
    /^An update: |: it was declined|(?:Already done|May or may not have gone through|Not started): /.test(
      text,
    )
  );
}
