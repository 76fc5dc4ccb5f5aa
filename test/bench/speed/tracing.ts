import { Turns, inParallel } from '../client';
import { median } from '../statistics';
import type { Measure } from './measure';

const TURNS_PER_ROUND = 100;
const AT_ONCE = 10;

/** Preloaded into the baseline, whose path is its first argument. */
const TAKE_TRACING_OUT = `
const load = (file) => require(require('node:path').join(process.argv[1], '../src', file));
load('runtime/tracing').traced = (plan, work) => work();
load('llm/traced-call').tracedCall = (model, request, call) => call(request);
`;

export const tracing: Measure = async (lab, size) => {
  const model = lab.model();
  const untraced = { NODE_OPTIONS: `--require "${lab.file('untraced.cjs', TAKE_TRACING_OUT)}"` };
  const sides = [];
  for (const settings of [{}, untraced]) {
    const { client, probe } = await lab.twospeed(model, settings);
    sides.push({ probe, turns: await Turns.follow(client), cpuMs: [] as number[] });
  }

  const rounds = size(30, 4);
  for (let round = 0; round < rounds; round++) {
    for (const { probe, turns, cpuMs } of round % 2 ? sides.toReversed() : sides) {
      const before = await probe.call('cpuMs');
      await inParallel(TURNS_PER_ROUND, AT_ONCE, (n) => turns.ask(`${round}-${n}`, 'tool'));
      cpuMs.push(((await probe.call('cpuMs')) - before) / TURNS_PER_ROUND);
    }
  }
  for (const { turns } of sides) turns.close();

  const [value, against] = sides.map(({ cpuMs }) => median(cpuMs.slice(rounds / 2))) as [number, number];
  const measure = 'CPU for a turn with a skill, with no OpenTelemetry SDK';
  return {
    rows: [{ measure, unit: 'ms', value, against, baseline: 'tracing taken out', goal: { atMost: 1.03 } }],
    notes: [],
  };
};
