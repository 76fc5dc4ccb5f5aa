import { DESIGNS, type DesignName } from './design';
import type { Condition } from './gate';
import type { Figures } from './measure';
import { FAULTS, type Fault } from './quality';
import { percent, table } from '../table';

const DIGEST_CHARS = 12;

const FAULT_LABELS: Record<Fault, string> = {
  acted_on_hold: 'acted on hold',
  double_write: 'wrote twice',
  write_after: 'unwanted write, after event',
  incomplete: 'wrong or incomplete',
  write_before: 'unwanted write, before event',
};

type Row = [label: string, cell: (figures: Figures) => string | number];

const ROWS: Row[] = [
  ['Acknowledgement p50, ms', ({ latencyMs }) => latencyMs.p50],
  ['Acknowledgement p95, ms', ({ latencyMs }) => latencyMs.p95],
  ['Acknowledgement p99, ms', ({ latencyMs }) => latencyMs.p99],
  ['Change to planner p50 / p95, ms', ({ replanMs }) => `${replanMs.p50} / ${replanMs.p95}`],
  ['Queued events', ({ queuedEvents }) => queuedEvents],
  ['Deepest queue', ({ deepestQueue }) => deepestQueue],
  ['Cancelled work units', ({ cancelledUnits }) => cancelledUnits],
  ['Wasted work', ({ waste }) => percent(waste)],
  ['… done after the event arrived', ({ wasteAfterEvent }) => percent(wasteAfterEvent)],
  ['… in drafts lost to an event', ({ wasteInDrafts }) => percent(wasteInDrafts)],
  ['Wasted, with dropped drafts', (all) => percent(all.wasteWithDroppedDrafts)],
  ['Task quality', ({ quality }) => percent(quality)],
  ...FAULTS.map((fault): Row => {
    return [`… ${FAULT_LABELS[fault]}`, ({ faults }) => faults.filter((one) => one === fault).length];
  }),
  ['Stale or repeated events dropped', ({ invalid }) => `${invalid.rejected} of ${invalid.sent}`],
  ['Flood messages refused', ({ overflow }) => `${overflow.messages} of ${overflow.flooded}`],
  ['Control events refused', ({ overflow }) => overflow.controls],
  ['Digest of the receipts', ({ digest }) => digest.slice(0, DIGEST_CHARS)],
  ['Tasks alike on a second run', ({ secondRun }) => `${secondRun.identical} of ${secondRun.tasks}`],
];

export function figuresTable(title: string, figures: Record<DesignName, Figures>) {
  const rows = ROWS.map(([label, cell]) => [label, ...DESIGNS.map((name) => String(cell(figures[name])))]);
  return table([[title, ...DESIGNS], ...rows]);
}

export function gateTable(candidate: DesignName, conditions: readonly Condition[]) {
  const rows = conditions.map(({ name, found, holds }) => [name, found, holds ? 'pass' : 'FAIL']);
  return table([[`Gate: ${candidate} against monolithic`, 'Found', 'Result'], ...rows]);
}
