/**
 * A task has 2 to 8 work units, each a model call or a skill call: up to two rounds of a plan and its skills, then
 * a closing plan and the answer. Each unit lasts a log-normal time, the same in every design. Half the skills are
 * reads, and the others are writes that cannot be undone. Events come at uniformly random moments of the time that
 * the task would take if left alone. Half the control events are typed, and half are words.
 */
import { Random } from '../../support/random';
import { type Wish, inWords } from './wishes';

/** The share of tasks that meet each kind of interruption. A task meets at most one of the three. */
export interface Mix {
  readonly cancelled: number;
  readonly changed: number;
  readonly paused: number;
}

export const DEFAULT_MIX: Mix = { cancelled: 0.08, changed: 0.12, paused: 0.1 };
export const HEAVY_MIX: Mix = { cancelled: 0.24, changed: 0.36, paused: 0.3 };

const BACKCHANNEL_SHARE = 0.3;
const STALE_OR_REPEATED_SHARE = 0.05;
const FLOOD_SHARE = 0.01;
/** Half as many again as the default queue holds. */
const FLOOD_MESSAGES = 48;
const FLOOD_GAP_MS = 5;
const UNIT_MEDIAN_MS = 800;
const UNIT_SIGMA = 0.6;

const WORDS = {
  cancel: ['stop', 'never mind', 'actually forget it', 'cancel that', 'nvm'],
  pause: ['hold on', 'wait', 'one sec', 'hang on a moment'],
  resume: ['go on', 'ok keep going', 'carry on'],
  backchannel: ['mm-hm', 'uh-huh', 'ok', 'got it', 'yeah', '👍'],
};

export type Control = keyof typeof WORDS;

interface Utterance {
  /** Milliseconds after the request. */
  readonly at: number;
  /** What the person means. The baselines are told; `split` has to read the words. */
  readonly meaning: Control | 'request' | 'change' | 'flood';
  /** With none, it is a typed event. */
  readonly text?: string;
  readonly wishes?: readonly Wish[];
}

export interface TraceEvent extends Utterance {
  readonly id: string;
  readonly seq: number;
  /** It must be rejected, and is no part of what the person wants. */
  readonly invalid?: 'stale' | 'repeat';
}

/** How long each unit takes. A unit that is done again takes as long again. */
interface Work {
  /** The planner call that opens each round of skills. */
  readonly roundMs: readonly number[];
  /** By the name of the wish that the skill call serves. */
  readonly steps: Readonly<Record<string, { readonly round: number; readonly ms: number }>>;
  /** The last planner call, which asks for nothing more. */
  readonly closingMs: number;
  readonly answerMs: number;
}

export interface Task extends Work {
  readonly number: number;
  /** In order of time. The first is the request. */
  readonly events: readonly TraceEvent[];
}

export function generateTasks(seed: number, count: number, mix: Mix): Task[] {
  const random = new Random(seed);
  return Array.from({ length: count }, (_, number) => generateTask(random, number, mix));
}

function generateTask(random: Random, number: number, mix: Mix): Task {
  const { work, wishes, addition, lengthMs } = drawWork(random);
  const text = `For job ${number}, please ${wishes.map(inWords).join(' and ')}`;
  const said: Utterance[] = [{ at: 0, meaning: 'request', text, wishes }];

  const lot = random.fraction();
  const cancelled = lot < mix.cancelled;
  const changed = !cancelled && lot < mix.cancelled + mix.changed;
  const paused = !cancelled && !changed && lot < mix.cancelled + mix.changed + mix.paused;
  const at = random.integer(1, lengthMs - 1);
  if (cancelled) said.push(control(random, 'cancel', at));
  if (changed) said.push(change(random, wishes, addition, at));
  if (paused)
    said.push(control(random, 'pause', at), control(random, 'resume', at + random.integer(1000, 5000)));

  // Nothing follows a cancel, and no flood meets a pause: either would begin a second task.
  const lastMs = cancelled ? at - 1 : lengthMs - 1;
  const murmurs = random.chance(BACKCHANNEL_SHARE) ? random.integer(1, 3) : 0;
  for (let n = 0; n < murmurs; n++) said.push(control(random, 'backchannel', random.integer(0, lastMs)));
  if (random.chance(FLOOD_SHARE) && !paused)
    said.push(...flood(random.integer(0, lastMs)).filter((note) => !cancelled || note.at < at));

  const events = said.sort(byTime).map((one, index) => ({ ...one, id: `e${index}`, seq: 2 * index + 2 }));
  return { number, ...work, events: [...events, ...invalidEvents(random, events)].sort(byTime) };
}

function drawWork(random: Random) {
  const unitMs = () => Math.max(2, Math.round(random.logNormal(UNIT_MEDIAN_MS, UNIT_SIGMA)));
  const wish = (name: string): Wish => ({
    verb: random.pick(['send', 'look up']),
    name,
    value: random.integer(1, 99),
  });
  // Every task has a closing plan and an answer. A skill needs a plan before it too, so a draw of 3 gives 2.
  const units = random.integer(2, 8);
  const rounds = units < 4 ? 0 : units < 6 ? 1 : random.integer(1, 2);
  const calls = Array.from({ length: rounds && units - 2 - rounds }, (_, index) => wish(`item${index}`));
  const steps = calls.map(({ name }, index) => {
    return [name, { round: Math.floor((index * rounds) / calls.length), ms: unitMs() }] as const;
  });
  const work: Work = {
    roundMs: [unitMs(), unitMs()],
    steps: { ...Object.fromEntries(steps), extra: { round: Math.max(0, rounds - 1), ms: unitMs() } },
    closingMs: unitMs(),
    answerMs: unitMs(),
  };
  const beforeClosing = [...work.roundMs.slice(0, rounds), ...steps.map(([, { ms }]) => ms)];
  return {
    work,
    wishes: rounds > 0 ? calls : [{ ...wish('topic'), verb: 'mention' } as const],
    addition: wish('extra'),
    lengthMs: beforeClosing.reduce((sum, ms) => sum + ms, Math.max(work.closingMs, work.answerMs)),
  };
}

function control(random: Random, meaning: Control, at: number): Utterance {
  return { at, meaning, text: random.chance(0.5) ? random.pick(WORDS[meaning]) : undefined };
}

function change(random: Random, wishes: readonly Wish[], addition: Wish, at: number): Utterance {
  const corrects = random.chance(0.5);
  const wish = corrects ? { ...random.pick(wishes), value: random.integer(100, 199) } : addition;
  const lead = random.pick(corrects ? ['sorry,', 'no wait,', 'stop,'] : ['also', 'oh and']);
  return { at, meaning: 'change', text: `${lead} ${inWords(wish)}`, wishes: [wish] };
}

function flood(from: number): Utterance[] {
  return Array.from({ length: FLOOD_MESSAGES }, (_, index) => {
    const wish: Wish = { verb: 'mention', name: `n${index}`, value: 1 };
    return {
      at: from + index * FLOOD_GAP_MS,
      meaning: 'flood',
      text: `and ${inWords(wish)}`,
      wishes: [wish],
    };
  });
}

/** Copies of events that were taken, and latecomers that would do harm if they were obeyed. */
function invalidEvents(random: Random, events: readonly TraceEvent[]): TraceEvent[] {
  const request = events[0]!;
  const flooded = events.some(({ meaning }) => meaning === 'flood');
  return events.flatMap((event): TraceEvent[] => {
    if (!random.chance(STALE_OR_REPEATED_SHARE / (1 - STALE_OR_REPEATED_SHARE))) return [];
    const at = event.at + random.integer(1, 1000);
    // A message that a full queue refused may be sent again, and a backchannel makes nothing stale.
    if (random.chance(0.5)) return [{ ...(flooded ? request : event), at, invalid: 'repeat' }];
    const { seq } = flooded || event.meaning === 'backchannel' ? request : event;
    const outdated: Wish = { ...random.pick(request.wishes!), value: 0 };
    const late = random.chance(0.5)
      ? control(random, 'cancel', at)
      : ({ at, meaning: 'change', text: inWords(outdated), wishes: [outdated] } as const);
    return [{ ...late, id: `late-${event.id}`, seq: seq - 1, invalid: 'stale' }];
  });
}

function byTime(a: Utterance, b: Utterance) {
  return a.at - b.at;
}

/** The events whose acknowledgement a person waits for. */
export function isInterruption({ meaning, invalid }: TraceEvent) {
  return !invalid && (meaning === 'cancel' || meaning === 'change' || meaning === 'pause');
}
