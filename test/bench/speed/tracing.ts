/**
 * Measures what the tracing calls cost with no OpenTelemetry SDK. A preloaded script takes them out for every
 * second round of turns, each with one skill. The figure is the median CPU time for a turn, after a third of the
 * rounds.
 */
import { Turns, inParallel } from '../client';
import { median } from '../statistics';
import type { Measure } from './measure';

const TURNS_PER_ROUND = 30;
const AT_ONCE = 10;

/** Preloaded into the server, whose path is its first argument. Each SIGUSR2 takes tracing out, or puts it back. */
const SWITCH = `
const load = (file) => require(require('node:path').join(process.argv[1], '../src', file));
const other = { traced: (plan, work) => work(), tracedCall: (model, request, call) => call(request) };
process.on('SIGUSR2', () => {
  for (const [file, name] of [['runtime/tracing', 'traced'], ['llm/traced-call', 'tracedCall']]) {
    if (!load(file)[name]) throw new Error(file + ' no longer exports ' + name);
    [load(file)[name], other[name]] = [other[name], load(file)[name]];
  }
});
`;

/** One server plays both sides, because two processes of the same code can differ by a third. */
export const tracing: Measure = async (lab, size) => {
  const settings = { NODE_OPTIONS: `--require "${lab.file('switch.cjs', SWITCH)}"` };
  const { client, probe } = await lab.twospeed(lab.model(), settings);
  const turns = await Turns.follow(client);
  const sides: number[][] = [[], []];
  const rounds = size(300, 8);
  for (let round = 0; round < rounds; round++) {
    const before = await probe.call('cpuMs');
    await inParallel(TURNS_PER_ROUND, AT_ONCE, (n) => turns.ask(`${round}-${n}`, 'tool'));
    const cpuMs = ((await probe.call('cpuMs')) - before) / TURNS_PER_ROUND;
    if (round >= rounds / 3) sides[round % 2]!.push(cpuMs);
    probe.process.kill('SIGUSR2');
  }
  turns.close();

  const [value, against] = sides.map(median) as [number, number];
  const measure = 'CPU per turn, no tracing SDK';
  return {
    rows: [{ measure, unit: 'ms', value, against, baseline: 'no hooks', goal: { atMost: 1.03 } }],
    notes: [],
  };
};
