/**
 * npm run simulate [-- --seed N] [--runs COUNT]
 *
 * Runs simulate.ts once for each seed. The checks are the assertions in witness.ts (skills, approvals, turns and
 * bubbles), slow-channel.ts (what a person has seen) and simulate.ts (storage, replay, memory and the audit
 * chain). tally.ts fails a set of runs that reaches too few of the states that those checks are about.
 */
import 'reflect-metadata';
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { simulate } from './simulate';
import { checkCoverage, tally } from './tally';

async function main() {
  const { values } = parseArgs({ options: { seed: { type: 'string' }, runs: { type: 'string' } } });
  const [first, runs] = [Number(values.seed ?? randomInt(2 ** 30)), Number(values.runs ?? 1000)];
  if (!Number.isInteger(first) || !Number.isInteger(runs) || runs < 1) {
    throw new Error('Usage: npm run simulate -- [--seed WHOLE_NUMBER] [--runs COUNT]');
  }
  console.log(`Seeds ${first} to ${first + runs - 1}`);
  const counts = new Map<string, number>();
  for (let seed = first; seed < first + runs; seed++) tally(counts, await simulate(seed));
  for (const [name, count] of [...counts].sort()) console.log(String(count).padStart(9), name);
  checkCoverage(counts, runs);
  console.log('Every check held.');
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
});
