import { readSettings } from '../config/read-settings';
import { StartError } from '../config/settings';
import { startSummary } from './operations/start-summary';
import { type TwospeedOptions, checkOptions } from './options';
import { FaultBoundary } from './runtime/fault-boundary';
import { Log } from './runtime/log';
import { createServer, listen } from './start-server';

/** Makes this process the server, until SIGTERM or SIGINT. If it cannot start, it says why and exits with 1. */
export async function serve(options: TwospeedOptions = {}): Promise<void> {
  try {
    await start(options);
  } catch (error) {
    console.error(error instanceof StartError ? error.message : error);
    process.exit(1);
  }
}

async function start(options: TwospeedOptions): Promise<void> {
  checkOptions(options);
  const app = await createServer({ options, settings: readSettings(options.settings) });
  const log = app.get(Log);
  containFaults(log);
  await listen(app, options.path);
  app.enableShutdownHooks(['SIGTERM', 'SIGINT'], { useProcessExit: true });
  log.info(await startSummary(app), 'twospeed is listening');
}

/** An exception that nobody catches ends the turn that it belongs to. Only one that belongs to none ends the process. */
function containFaults(log: Log): void {
  const handle = (error: unknown): void => {
    if (FaultBoundary.contain(error)) return;
    log.error({ err: error }, 'The server hit a fault');
    console.error(error);
    process.exit(1);
  };
  process.on('uncaughtException', handle).on('unhandledRejection', handle);
}
