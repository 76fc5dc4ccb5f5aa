import { type Clock, sleep } from './clock';
import { type Log, causeOf } from './log';

const RETRY_AFTER_MS = 1000;

/** Repeats a follower's step until `signal` aborts, through a database outage, which is logged once. */
export async function keepRunning(
  clock: Clock,
  log: Log,
  signal: AbortSignal,
  step: () => Promise<void>,
): Promise<void> {
  let failing = false;
  while (!signal.aborted) {
    try {
      await step();
      failing = false;
    } catch (error) {
      if (!failing) log.error({ cause: causeOf(error) }, 'The log could not be followed. Trying again');
      failing = true;
      await sleep(clock, RETRY_AFTER_MS, signal);
    }
  }
}
