import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

const FLAGS = {
  only: { type: 'string', multiple: true },
  quick: { type: 'boolean', default: false },
  main: { type: 'string' },
  'cpu-prof': { type: 'string' },
  chart: { type: 'string' },
  llama: { type: 'boolean', default: false },
} as const;

export type Options = ReturnType<typeof readOptions>;

/** @param names what `--only` may choose from. @throws an error that names the bad flag. */
export function readOptions(args: string[], names: readonly string[]) {
  const { values } = parseArgs({ args, options: FLAGS });
  const only = values.only?.flatMap((list) => list.split(',')) ?? names;
  const unknown = only.find((name) => !names.includes(name));
  if (unknown !== undefined) throw new Error(`--only takes ${names.join(', ')}, not "${unknown}"`);
  if (values.main !== undefined && !existsSync(values.main))
    throw new Error(`--main must be a built server, and there is no "${values.main}"`);
  return {
    only: names.filter((name) => only.includes(name)),
    quick: values.quick,
    build: values.main === undefined,
    main: resolve(values.main ?? resolve(__dirname, '../../dist/main.js')),
    cpuProf: values['cpu-prof'] && resolve(values['cpu-prof']),
    chart: values.chart,
    llama: values.llama,
  };
}
