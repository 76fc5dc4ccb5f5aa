/**
 * npm run bench [-- flags]
 *
 *   --quick             small sizes, to try it out
 *   --only NAME,NAME    some of MEASURES, below; each one's file describes its method
 *   --main FILE         that built server, with no build
 *   --cpu-prof FOLDER   a .cpuprofile for each server that is started
 *   --chart FILE        the latency chart, as SVG
 *
 * The driver, the server, each baseline and the model are separate processes on 127.0.0.1, and share the machine's
 * cores. Every measure starts a new server on a new SQLite file in the temporary folder. It has its default
 * settings, with no keys and no broker, except for RAISED_LIMITS in ../lab.ts. Connections are kept alive, timings
 * follow a warm-up, and percentiles are by nearest rank. A refused event, a wrong answer or a turn that ends too
 * soon stops the run. Heap and CPU figures come from ../probe.cjs, which does nothing while a request is being
 * timed.
 */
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
