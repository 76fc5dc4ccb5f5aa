import { readSettings } from '../../config/read-settings';
import { type Settings, StartError } from '../../config/settings';
import { SystemClock } from '../runtime/clock';
import { type Log, createLog } from '../runtime/log';
import { checkSettings } from './check-settings';
import { Printer, type Terminal } from './printer';
import type { Warning } from './probes/mcp';
import { checkScenarios } from './scenarios/check-scenarios';

const WARN_LEVEL = 40;
const MAX_WARNINGS_KEPT = 100;

export type CheckOptions =
  { readonly scenarios: false } | { readonly scenarios: true; readonly file?: string };

/** The parts of `process` that a check writes to. */
export interface Stdio {
  readonly stdout: Terminal;
  readonly stderr: Terminal;
  readonly env: NodeJS.ProcessEnv;
}

/** `twospeed check`, by default with the settings that the server would have here. @returns whether all passed. */
export async function check(
  options: CheckOptions,
  { stdout, stderr, env }: Stdio,
  read: () => Settings | Promise<Settings> = readSettings,
): Promise<boolean> {
  const printer = new Printer(stdout, env);
  try {
    const settings = await read();
    const warnings: Warning[] = [];
    const runtime = { settings, log: quietLog(settings, warnings, stderr), clock: new SystemClock() };
    return await (options.scenarios
      ? checkScenarios(runtime, printer, options.file)
      : checkSettings(runtime, printer, warnings));
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    for (const problem of error.problems) printer.result('FAIL', problem);
    return false;
  }
}

/** Collects warnings for the report. The log is printed only at debug level, where it has the model server's errors. */
function quietLog({ server: { logLevel } }: Settings, warnings: Warning[], stderr: Terminal): Log {
  const shown = logLevel === 'debug' || logLevel === 'trace';
  return createLog(shown ? logLevel : 'warn', {
    write(line) {
      if (shown) stderr.write(line);
      const record = JSON.parse(line) as Warning;
      if (record.level === WARN_LEVEL && warnings.length < MAX_WARNINGS_KEPT) warnings.push(record);
    },
  });
}
