import { fingerprint } from '../authority/fingerprint';
import type { Call, PlannedCall } from './deliberation';

const prints = new WeakMap<PlannedCall, string>();

export function identical(a: PlannedCall, b: PlannedCall): boolean {
  return a.skillId === b.skillId && printOf(a) === printOf(b);
}

/**
 * The earlier call whose result stands for this one, which then does not run. A write happens once unless a
 * different one has, or may have, happened since: "on, on" is one, and "on, off, on" is three.
 * @param round this call and those planned with it.
 */
export function reusableCall(call: Call, round: readonly Call[], all: readonly Call[]): Call | undefined {
  const finished = all.filter(
    ({ result, repeat, ahead, problem }) => result && !repeat && !ahead && !problem,
  );
  const earlier = finished.findLast((other) => identical(other, call));
  if (!earlier) return undefined;
  const samePlan = earlier.plan === call.plan;
  // One plan does not ask twice for what it was refused.
  if (earlier.refused) return samePlan ? earlier : undefined;
  if (!call.write) return undefined;

  const status = earlier.result?.status;
  const writes = finished.filter(({ write, result }) => write && result?.status !== 'failed');
  const overtaken = writes.some((write) => finished.indexOf(write) > finished.indexOf(earlier));
  // A write in doubt goes to Authority, which asks. One that failed is tried again once the person has spoken.
  if (!overtaken) return status === 'success' || (status === 'failed' && samePlan) ? earlier : undefined;
  return status === 'success' && replays(call, round, writes) ? earlier : undefined;
}

/** The read that ran ahead, if this is the first call to ask for it and no write has come between them. */
export function ranAhead(call: Call, all: readonly Call[]): Call | undefined {
  const [first, ...between] = all.slice(0, all.indexOf(call));
  if (!first?.ahead || first.givenUp || first.plan !== call.plan || !identical(first, call)) return undefined;
  return between.some(({ write, adopted }) => write || adopted) ? undefined : first;
}

/** Asking again for the last writes, whole and in their order, would leave everything as it is. */
function replays(call: Call, round: readonly Call[], writes: readonly Call[]): boolean {
  const lastRun = round.findLastIndex((other) => writes.includes(other));
  const asked = round.slice(lastRun + 1).filter(({ write, problem }) => write && !problem);
  return writes.some((_, from) => {
    const series = writes.slice(from);
    const passes = Math.floor(asked.indexOf(call) / series.length) + 1;
    const expected = Array.from({ length: passes }, () => series).flat();
    return expected.every(
      (write, at) => write.result?.status === 'success' && asked[at] && identical(write, asked[at]),
    );
  });
}

/** Whether a round told the planner nothing new: each call was invalid, a repeat, or had the same result before. */
export function fruitless(round: readonly Call[], all: readonly Call[]): boolean {
  const before = all.slice(0, -round.length).filter(({ ahead }) => !ahead);
  const known = (call: Call): boolean =>
    before.some(
      (other) =>
        other.plan === call.plan && identical(other, call) && other.result?.summary === call.result?.summary,
    );
  return round.some(({ problem }) => problem) || round.every((call) => call.repeat === true || known(call));
}

function printOf(call: PlannedCall): string {
  const print = prints.get(call) ?? fingerprint(call);
  prints.set(call, print);
  return print;
}
