import { EVENT_COST_MS } from './design';
import type { Observation } from './play';
import { finalIntent } from './quality';
import { same } from './wishes';
import type { Unit } from './world';

export interface Spending {
  readonly unit: Unit;
  /** `overlap` is a draft that was dropped because the planner called a skill. */
  readonly fate: 'used' | 'wasted' | 'overlap';
  readonly ms: number;
  /** The part that ran after the person had cancelled or changed the task. */
  readonly afterEventMs: number;
}

/** What became of each unit of work. All that went into a cancelled task is waste, finished or not. */
export function spendingOf(observation: Observation): Spending[] {
  const used = usedUnits(observation);
  const { task, startedAt, units } = observation;
  const turns = task.events.filter(({ invalid, meaning, wishes, at }) => {
    return !invalid && (meaning === 'cancel' || (wishes && at > 0));
  });
  return units.map((unit) => {
    const overlap = unit.kind === 'draft' && unit.plan?.completed && unit.plan.calls > 0;
    const cause = turns.find(
      ({ meaning, at }) => meaning === 'cancel' || startedAt + at + EVENT_COST_MS > unit.start,
    );
    return {
      unit,
      fate: used.has(unit) ? 'used' : overlap ? 'overlap' : 'wasted',
      ms: unit.end - unit.start,
      afterEventMs: Math.max(0, unit.end - Math.max(unit.start, startedAt + (cause?.at ?? Infinity))),
    };
  });
}

/** The last answer, one finished skill call for each final wish, and the plans that led to those. */
function usedUnits({ task, units, answers }: Observation) {
  const intent = finalIntent(task);
  const finished = intent.length > 0 ? units.filter(({ completed }) => completed) : [];
  const results = intent.map((wish) =>
    finished.findLast((unit) => unit.kind === 'skill' && same(unit.wish, wish)),
  );
  const answer = finished.findLast((unit) => unit.kind === 'draft' && unit.text === answers.at(-1)?.text);
  return new Set([...results, answer].flatMap((unit) => (unit && 'plan' in unit ? [unit, unit.plan] : [])));
}
