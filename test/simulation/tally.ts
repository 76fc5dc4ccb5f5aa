import type { LogEvent } from '../../src/conversation/log/log-events';
import type { simulate } from './simulate';

/** Counts what happened, to show that the runs reach the states that the checks are about. */
export function tally(
  counts: Map<string, number>,
  { witnesses, modelDid, channelDid }: Awaited<ReturnType<typeof simulate>>,
) {
  for (const name of [...modelDid.map((did) => `model ${did}`), ...channelDid.map((did) => `send ${did}`)])
    counts.set(name, (counts.get(name) ?? 0) + 1);
  for (const { log, posts, overlaps } of witnesses) {
    const names = [
      ...log.flatMap(nameOf),
      ...posts.map(({ result }) => `post ${result!.kind}`),
      ...Array<string>(overlaps).fill('reads together'),
    ];
    for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
}

function nameOf(event: LogEvent) {
  if (event.type === 'receipt') return `receipt ${event.receipt.disposition}`;
  if (event.type === 'skill') return `skill ${event.ahead ? 'ahead ' : ''}${event.status}`;
  return 'state' in event ? `${event.type} ${event.state}` : [];
}
