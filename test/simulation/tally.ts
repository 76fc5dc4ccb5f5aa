import type { LogEvent } from '../../src/conversation/log/log-events';
import type { simulate } from './simulate';
import { said } from './witness';

/** The least of each that an average run has, at about a third of what is usual. With fewer, the checks test too little. */
const FLOORS = {
  'bubble by the model': 20,
  'model said final': 3,
  'skill success': 10,
  'approval granted': 2,
  'skill ahead success': 1.3,
  'skill ahead adopted': 0.5,
  'reads together': 0.6,
  'turn completed': 8,
};
/** Fewer runs can miss a floor by chance. */
const MIN_RUNS = 12;

/** @throws if the runs did too little to show anything, as when a stand-in has stopped working. */
export function checkCoverage(counts: ReadonlyMap<string, number>, runs: number) {
  const rare = Object.entries(FLOORS).filter(([name, floor]) => (counts.get(name) ?? 0) < floor * runs);
  if (runs >= MIN_RUNS && rare.length > 0)
    throw new Error(`The runs show little. They had too few of: ${rare.map(([name]) => name).join(', ')}`);
}

/** Counts what happened, to show that the runs reach the states that the checks are about. */
export function tally(
  counts: Map<string, number>,
  { witnesses, modelDid, channelDid }: Awaited<ReturnType<typeof simulate>>,
) {
  for (const name of [...modelDid.map((did) => `model ${did}`), ...channelDid.map((did) => `send ${did}`)])
    counts.set(name, (counts.get(name) ?? 0) + 1);
  for (const { log, posts, overlaps, adopted, tried } of witnesses) {
    const names = [
      ...log.flatMap(nameOf),
      ...tried,
      ...posts.map(({ result }) => `post ${result!.kind}`),
      ...Array<string>(adopted.size).fill('skill ahead adopted'),
      ...Array<string>(overlaps).fill('reads together'),
    ];
    for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
}

function nameOf(event: LogEvent) {
  if (event.type === 'receipt') return `receipt ${event.receipt.disposition}`;
  if (event.type === 'bubble') return said(event.text).length > 0 ? 'bubble by the model' : [];
  if (event.type === 'skill') return `skill ${event.ahead ? 'ahead ' : ''}${event.status}`;
  if (event.type === 'handover') return `handover to ${event.to}`;
  if (event.type === 'values_check') return `values ${event.verdict}`;
  return 'state' in event ? `${event.type} ${event.state}` : [];
}
