import type { LogEvent } from '../../src/conversation/log-events';
import type { Witness } from './witness';

/** Counts what happened, to show that the runs reach the states that the checks are about. */
export function tally(counts: Map<string, number>, witnesses: readonly Witness[]) {
  for (const { log, posts } of witnesses) {
    const names = [...log.flatMap(nameOf), ...posts.map(({ result }) => `post ${result!.kind}`)];
    for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
}

function nameOf(event: LogEvent) {
  if (event.type === 'receipt') return `receipt ${event.receipt.disposition}`;
  if (event.type === 'skill') return `skill ${event.status}`;
  return 'state' in event ? `${event.type} ${event.state}` : [];
}
