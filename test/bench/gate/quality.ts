import { EVENT_COST_MS } from './design';
import type { Observation } from './play';
import type { Control, Task } from './traces';
import { answerTo, latest, same } from './wishes';

/** Why a task missed what the person wanted. A task with several faults is given the first. */
export const FAULTS = ['acted_on_hold', 'double_write', 'write_after', 'incomplete', 'write_before'] as const;
export type Fault = (typeof FAULTS)[number];

/** What the person wants once they have said everything, whether or not the design took it all in. */
export function finalIntent({ events }: Task) {
  const meant = events.filter(({ invalid }) => !invalid);
  if (meant.some(({ meaning }) => meaning === 'cancel')) return [];
  return latest(meant.flatMap(({ wishes = [] }) => wishes));
}

/** Null when the writes are exactly those wanted, each once, and the one answer is the right one. */
export function faultOf({ task, startedAt, units, answers }: Observation): Fault | null {
  const timeOf = (meaning: Control | 'change') =>
    startedAt + (task.events.find((event) => !event.invalid && event.meaning === meaning)?.at ?? Infinity);
  const intent = finalIntent(task);
  const skills = units.filter((unit) => unit.kind === 'skill');
  const writes = skills.flatMap(({ wish, landedAt }) =>
    landedAt === undefined ? [] : { ...wish, landedAt },
  );
  const unwanted = writes.filter((write) => !intent.some((wish) => same(wish, write)));

  const heldFrom = Math.min(timeOf('pause'), timeOf('cancel')) + EVENT_COST_MS;
  const acts = [...skills.map(({ start }) => start), ...answers.map(({ at }) => at)];
  const expected = intent.length > 0 ? answerTo(intent) : '';
  const found: Record<Fault, boolean> = {
    acted_on_hold: acts.some((at) => at > heldFrom && at < timeOf('resume')),
    double_write: writes.some((write) => writes.filter((other) => same(other, write)).length > 1),
    write_after: unwanted.some(({ landedAt }) => landedAt > Math.min(timeOf('cancel'), timeOf('change'))),
    incomplete:
      answers.map(({ text }) => text).join(' ') !== expected ||
      intent.some((wish) => wish.verb === 'send' && !writes.some((write) => same(wish, write))),
    write_before: unwanted.length > 0,
  };
  return FAULTS.find((fault) => found[fault]) ?? null;
}
