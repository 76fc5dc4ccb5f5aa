/**
 * npm run bench:gate [-- --seed N] [--candidate monolithic|abort|split] [--wall-clock]
 *
 * Plays the same seeded tasks (traces.ts) to three designs in virtual time, so a seed always gives the same
 * output. It exits 0 if the candidate passes gate.ts on the default mix, 1 if it fails and 2 for a bad flag. It
 * only reports: it merges and deploys nothing.
 *
 * Every design is charged 1 ms for each event, uses the same model and skills (world.ts), and runs one skill at a
 * time, so a task left alone takes the same time in each. The baselines (baseline.ts) run the same loop as
 * `split`, with a draft beside the planner, and are told what each event means, where `split` has to read the
 * words. They keep finished results, honour pauses, and reject stale and repeated events. `monolithic` has the
 * same queue bound.
 *
 * A synthetic trace cannot show:
 * - how good the answers are. A real model misreads corrections, and might check before repeating a write, or undo
 *   one.
 * - how people interrupt. The rates are assumptions, and real interruptions follow what was just said. Waste and
 *   quality move with the rates, the share of writes and the moment at which a write lands.
 * - how well words are read, since the traces use a few plain English phrases.
 * - cost. Waste is time, not tokens or money, and every call here stops the instant it is aborted.
 * - the rest of a turn. There is one speaker and one bubble, with no approvals, failures or restarts, and the
 *   report after a cancel is not scored.
 */
import 'reflect-metadata';
import { once } from 'node:events';
import { Worker, parentPort, workerData } from 'node:worker_threads';
import { type Condition, judge, latencyCondition } from './gate';
import { type Percentiles, measure } from './measure';
import { type Options, USAGE, readOptions } from './options';
import { figuresTable, gateTable } from './report';
import { table } from '../table';
import { DEFAULT_MIX, HEAVY_MIX, type Mix, generateTasks, isInterruption } from './traces';
import { wallClockLatency } from './wall-clock';

const TASKS = 2000;
const WALL_CLOCK_TASKS = 200;

async function compare(title: string, seed: number, mix: Mix) {
  const tasks = generateTasks(seed, TASKS, mix);
  const figures = {
    monolithic: await measure('monolithic', tasks),
    abort: await measure('abort', tasks),
    split: await measure('split', tasks),
  };
  return { figures, report: figuresTable(`${title}, seed ${seed}`, figures) };
}

async function inVirtualTime({ seed, candidate }: Options): Promise<Condition[]> {
  const heavy = once(new Worker(__filename, { workerData: seed }), 'message');
  const { figures, report } = await compare('Default mix', seed, DEFAULT_MIX);
  console.log(`${report}\n\n${String(await heavy)}\n`);
  return judge(figures[candidate], figures.monolithic);
}

async function onTheWallClock({ seed, candidate }: Options): Promise<Condition[]> {
  const tasks = generateTasks(seed, TASKS, DEFAULT_MIX)
    .filter(({ events }) => events.some(isInterruption))
    .slice(0, WALL_CLOCK_TASKS);
  const monolithic = await wallClockLatency('monolithic', tasks);
  const own = candidate === 'monolithic' ? monolithic : await wallClockLatency(candidate, tasks);
  const row = (p: keyof Percentiles) => [
    `Acknowledgement ${p}, ms`,
    monolithic[p].toFixed(1),
    own[p].toFixed(1),
  ];
  const heading = [`Over HTTP, ${tasks.length} interruptions, seed ${seed}`, 'monolithic', candidate];
  console.log(`${table([heading, row('p50'), row('p95'), row('p99')])}\n`);
  return [latencyCondition(own, monolithic)];
}

async function main() {
  const options = readOptions(process.argv.slice(2));
  if ('problem' in options) {
    console.error(`${options.problem}\n${USAGE}`);
    return 2;
  }
  const conditions = await (options.wallClock ? onTheWallClock(options) : inVirtualTime(options));
  console.log(gateTable(options.candidate, conditions));
  return conditions.every(({ holds }) => holds) ? 0 : 1;
}

if (parentPort) {
  // The heavy mix is only reported, and has a thread of its own to save time.
  void compare('Heavy mix', workerData as number, HEAVY_MIX).then(({ report }) =>
    parentPort?.postMessage(report),
  );
} else {
  // A run that hangs leaves Node with nothing to wait for, and must not look like a pass.
  process.exitCode = 1;
  void main().then((code) => (process.exitCode = code));
}
