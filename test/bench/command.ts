import { execSync } from 'node:child_process';
import { availableParallelism, cpus, loadavg, totalmem, type } from 'node:os';
import { causeOf } from '../../src/runtime/log';
import { RAISED_LIMITS, ROOT } from './lab';
import type { Options } from './options';

const LOAD_AT_START = loadavg()[0]!;

/** Runs a fixed npm command, with its output kept out of the report. */
export function npm(command: string, cwd: string) {
  execSync(`npm ${command}`, { cwd, stdio: ['ignore', process.stderr, process.stderr] });
}

/** What a reader needs to know beside the figures. */
export function conditions({ quick, cpuProf }: Options, storage: string) {
  return [
    `${availableParallelism()} cores of ${cpus()[0]?.model.trim() ?? 'an unknown processor'},`,
    `${Math.round(totalmem() / 2 ** 30)} GB, ${type()}, Node ${process.versions.node};`,
    `load average ${LOAD_AT_START.toFixed(1)} at the start. ${storage}.`,
    `Raised for the run: \`${Object.keys(RAISED_LIMITS).join('`, `')}\`.`,
    ...(quick ? ['**A quick run: its sizes are too small for the goals.**'] : []),
    ...(cpuProf ? ['**The profiler was on, and slows the server.**'] : []),
  ].join(' ');
}

/** Prints the report. The exit code is 2 for a bad flag and 1 if a check failed; a missed goal is only reported. */
export async function runCommand(read: () => Options, report: (options: Options) => Promise<string>) {
  // Unlike a signal's default, this lets a lab remove its files.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
  process.exitCode = 2;
  try {
    const options = read();
    process.exitCode = 1;
    if (options.build) npm('run --silent build', ROOT);
    console.log(await report(options));
    process.exitCode = 0;
  } catch (error) {
    console.error(causeOf(error));
    // Work that was under way beside the failure may still be waiting.
    process.exit();
  }
}
