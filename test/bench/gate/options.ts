import { parseArgs } from 'node:util';
import { causeOf } from '../../../src/runtime/log';
import { DESIGNS, type DesignName } from './design';

const MAX_SEED = 2 ** 32 - 1;

export const USAGE = `Usage: npm run bench:gate -- [--seed N] [--candidate ${DESIGNS.join('|')}] [--wall-clock]`;

const FLAGS = {
  seed: { type: 'string', default: '1' },
  candidate: { type: 'string', default: 'split' },
  'wall-clock': { type: 'boolean', default: false },
} as const;

export interface Options {
  readonly seed: number;
  readonly candidate: DesignName;
  readonly wallClock: boolean;
}

export function readOptions(args: string[]): Options | { problem: string } {
  let values;
  try {
    ({ values } = parseArgs({ args, options: FLAGS }));
  } catch (error) {
    return { problem: causeOf(error) };
  }
  if (!/^\d+$/.test(values.seed) || Number(values.seed) > MAX_SEED)
    return { problem: `--seed must be a whole number from 0 to ${MAX_SEED}, not "${values.seed}"` };
  const candidate = DESIGNS.find((name) => name === values.candidate);
  if (!candidate)
    return { problem: `--candidate must be one of ${DESIGNS.join(', ')}, not "${values.candidate}"` };
  return { seed: Number(values.seed), candidate, wallClock: values['wall-clock'] };
}
