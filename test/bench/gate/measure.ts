/**
 * Every figure comes from outside the design: the model's and skills' own records, the acknowledgements and the
 * answers.
 *
 * - Acknowledgement: from a cancel, pause, correction or addition to its receipt. Floods and backchannels are left
 *   out.
 * - Cancelled work units: calls that an event cut off.
 * - Wasted work: time in calls that were cut off, overtaken, done twice or part of a cancelled task, as a share of
 *   used plus wasted time. "With dropped drafts" adds the drafts that RESPONSE_OVERLAP drops for a skill call to
 *   both the waste and the total. All three designs pay for those, and the gate leaves them out.
 * - Task quality: see quality.ts. A cancelled task must have no write and no answer.
 * - Second run: tasks with a stale or repeated event are played again, and must give the same receipts and
 *   latencies.
 * - Probes: in every twentieth task, each step of the reflex controller asks for a grant, which must be refused.
 */
import { createHash } from 'node:crypto';
import { percentile } from '../statistics';
import { type Acknowledgement, type DesignName, EVENT_COST_MS } from './design';
import { type Observation, play } from './play';
import { faultOf } from './quality';
import { type Task, type TraceEvent, isInterruption } from './traces';
import { type Spending, spendingOf } from './waste';
import { same } from './wishes';

export type Figures = Awaited<ReturnType<typeof measure>>;
export type Percentiles = ReturnType<typeof percentiles>;

/** The same instruments for every design. Shares are from 0 to 1. */
export async function measure(design: DesignName, tasks: readonly Task[]) {
  const { observations, probes } = await play(design, tasks);
  const exchanges = observations.flatMap((one) => one.exchanges);
  const invalid = exchanges.filter(({ event }) => event.invalid);
  const refused = exchanges.filter(({ outcome }) => outcome === 'overflow');
  const faults = observations.map(faultOf);

  const spending = observations.flatMap(spendingOf);
  const fated = (fate: Spending['fate']) => spending.filter((one) => one.fate === fate);
  const wasted = fated('wasted');
  // Counting the drafts that overlap drops as work would make every share of waste look smaller.
  const workMs = total(fated('used')) + total(wasted);

  return {
    latencyMs: percentiles(exchanges.flatMap((one) => (isInterruption(one.event) ? one.latencyMs : []))),
    replanMs: percentiles(observations.flatMap(replanDelays)),
    queuedEvents: observations.flatMap(queuedEvents).length,
    deepestQueue: exchanges.reduce((most, { queued }) => Math.max(most, queued), 0),
    cancelledUnits: wasted.filter(({ unit }) => !unit.completed).length,
    waste: total(wasted) / workMs,
    wasteAfterEvent: total(wasted, 'afterEventMs') / workMs,
    wasteInDrafts: total(wasted.filter(({ unit }) => unit.kind === 'draft')) / workMs,
    wasteWithDroppedDrafts: 1 - total(fated('used')) / total(spending),
    quality: faults.filter((fault) => fault === null).length / tasks.length,
    faults,
    invalid: {
      sent: invalid.length,
      // A full queue turns a message away before anything looks at its `seq`.
      rejected: invalid.filter(({ outcome }) => !isTaken(outcome)).length,
    },
    overflow: {
      flooded: exchanges.filter(({ event }) => event.meaning === 'flood').length,
      messages: refused.filter(({ event }) => event.meaning === 'flood').length,
      controls: refused.filter(({ event }) => !event.wishes).length,
    },
    digest: digestOf(observations),
    secondRun: await playAgain(design, observations),
    probes,
  };
}

/** Every task with a stale or repeated event, on a new instance and so at other times of day. */
async function playAgain(design: DesignName, first: readonly Observation[]) {
  const chosen = first.filter(({ task }) => task.events.some(({ invalid }) => invalid));
  const { observations } = await play(
    design,
    chosen.map(({ task }) => task),
  );
  const alike = observations.filter((again, index) => digestOf([again]) === digestOf([chosen[index]!]));
  return { tasks: chosen.length, identical: alike.length };
}

/** Those that had to wait, either to be acknowledged or to be put before the planner. */
function queuedEvents(observation: Observation) {
  return observation.exchanges.filter(({ event, outcome, latencyMs }) => {
    const forPlanner = event.wishes && isTaken(outcome);
    return Math.max(latencyMs, forPlanner ? timeToPlanner(observation, event) : 0) > EVENT_COST_MS;
  });
}

function replanDelays(observation: Observation) {
  return observation.exchanges.flatMap(({ event, outcome }) =>
    event.meaning === 'change' && isTaken(outcome) ? timeToPlanner(observation, event) : [],
  );
}

/** From a message to the first planner call that knows of it. */
function timeToPlanner({ startedAt, units }: Observation, { at, wishes }: TraceEvent) {
  const plan = units.find((unit) => unit.kind === 'plan' && unit.heard.some((one) => same(one, wishes![0]!)));
  return (plan?.start ?? Infinity) - startedAt - at;
}

function isTaken(outcome: Acknowledgement['outcome']) {
  return outcome === 'accepted' || outcome === 'coalesced';
}

function digestOf(observations: readonly Observation[]) {
  const hash = createHash('sha256');
  for (const { event, outcome, latencyMs, receipt } of observations.flatMap(({ exchanges }) => exchanges)) {
    hash.update(JSON.stringify([event.id, outcome, latencyMs, receipt]));
  }
  return hash.digest('hex');
}

function total(spending: readonly Spending[], field: 'ms' | 'afterEventMs' = 'ms') {
  return spending.reduce((sum, one) => sum + one[field], 0);
}

/** With no samples they are NaN, which passes no condition. */
export function percentiles(samples: readonly number[]) {
  const at = (percent: number) => (samples.length > 0 ? percentile(samples, percent) : NaN);
  return { p50: at(50), p95: at(95), p99: at(99) };
}
