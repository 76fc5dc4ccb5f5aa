import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { conditions, runCommand } from '../command';
import { goalTable } from '../goals';
import { Lab } from '../lab';
import { type Options, readOptions } from '../options';
import { nowMs } from '../statistics';
import { turn } from './big-turn';
import { latencyChart } from './chart';
import { log, open, stored } from './growth';
import { crowded, loaded, reflex } from './latency';
import type { Findings, Measure } from './measure';
import { endurance, memory } from './memory';
import { postgres } from './postgres';
import { readers } from './readers';
import { throughput } from './throughput';
import { tracing } from './tracing';

const MEASURES: Record<string, Measure> = {
  reflex,
  loaded,
  crowded,
  postgres,
  turn,
  throughput,
  memory,
  endurance,
  open,
  stored,
  log,
  readers,
  tracing,
};

function read() {
  const options = readOptions(process.argv.slice(2), Object.keys(MEASURES));
  if (options.llama) throw new Error('--llama belongs to npm run bench:peers');
  const only = options.only.filter((name) => name !== 'reflex' || !options.only.includes('loaded'));
  if (options.chart && !only.includes('reflex') && !only.includes('loaded'))
    throw new Error('--chart needs the measure reflex or loaded');
  return { ...options, only };
}

async function report(options: Options) {
  const all: Findings[] = [];
  let storage = '';
  for (const name of options.only) {
    const [lab, since] = [new Lab(name, options), nowMs()];
    console.error(`${name}…`);
    try {
      all.push(await MEASURES[name]!(lab, (full, quick) => (options.quick ? quick : full)));
    } finally {
      await lab.close();
    }
    console.error(`  took ${Math.round((nowMs() - since) / 1000)} s`);
    storage = lab.storage || storage;
  }
  if (options.chart) {
    mkdirSync(dirname(options.chart), { recursive: true });
    writeFileSync(options.chart, latencyChart(all.flatMap(({ latencies }) => latencies ?? [])));
  }
  const notes = all.flatMap((findings) => findings.notes.map((note) => `- ${note}`)).join('\n');
  return [goalTable(all.flatMap(({ rows }) => rows)), notes, conditions(options, storage)]
    .filter(Boolean)
    .join('\n\n');
}

void runCommand(read, report);
