import { table } from '../gate/table';
import { type Row, figure, goalTable } from '../goals';
import { median, sum } from '../statistics';
import { type Bill, costOf } from './cost';
import type { Sample, Times } from './race';
import { CONVERSATION, type Kind } from './turns';

export interface Results extends Times {
  readonly cancelMs: readonly number[];
  /** For the long conversation. */
  readonly bills: readonly Bill[];
}

interface Measure {
  readonly label: string;
  readonly of: (times: Times) => number;
}

const measure = (label: string, kind: Kind, part: Exclude<keyof Sample, 'result'>): Measure => ({
  label,
  of: ({ turns }) => median(turns[kind].map((sample) => sample[part])),
});

/** Each with its goal. */
const TIMES: readonly (readonly [Measure, number])[] = [
  [measure('Whole answer, a predicted read', 'predicted', 'wholeMs'), 0.6],
  [measure('Whole answer, a predicted read of 200 ms', 'slow', 'wholeMs'), 0.6],
  [measure('Whole answer, another read', 'unpredicted', 'wholeMs'), 1.01],
  [measure('Whole answer, a write', 'write', 'wholeMs'), 1.01],
  [measure('Whole answer, plain chat', 'chat', 'wholeMs'), 1.02],
  [measure('Whole answer, a wrong prediction', 'mispredicted', 'wholeMs'), 1.1],
  [measure('First sentence of a long spoken answer', 'spoken', 'firstSentenceMs'), 1.1],
];
const CALLS: typeof TIMES = [
  [measure('Model calls, a greeting', 'greeting', 'calls'), 1],
  [measure('Model calls, a predicted read', 'predicted', 'calls'), 1],
  [measure('Model calls, a plainly worded write', 'write', 'calls'), 1.5],
  [measure('Model calls, another write, marked `final`', 'final', 'calls'), 1.5],
];
const FIRST_SIGNS = [
  measure('First reaction to a request', 'write', 'reactionMs'),
  measure('First words of plain chat', 'chat', 'firstWordsMs'),
];
const PARTS = { 'with tools': 'the planner', answer: 'the Response Agent', dropped: 'dropped drafts' };

/** twospeed is the first of `all`, and is set against whichever peer is best at this measure. */
function versus<One extends Times>([ours, ...peers]: readonly One[], of: (one: One) => number) {
  const best = peers.toSorted((a, b) => of(a) - of(b))[0]!;
  return { value: of(ours!), against: of(best), baseline: best.name.replace(/ [\d.]+$/, '') };
}

function goals(all: readonly Results[]): string {
  const rows = (measures: typeof TIMES, unit?: string) =>
    measures.map(([{ label, of }, atMost]): Row => {
      return { measure: label, unit, ...versus(all, of), goal: { atMost } };
    });
  return goalTable([
    ...rows(TIMES, 'ms'),
    ...rows(CALLS),
    {
      measure: `Input cost of ${CONVERSATION.length} mixed turns`,
      unit: 'tokens',
      ...versus(all, ({ bills }) => costOf(bills)),
      goal: { atMost: 2 },
    },
  ]);
}

function times(all: readonly Results[]): string {
  const cancel = ({ cancelMs }: Results) => median(cancelMs);
  const measures = [
    ...FIRST_SIGNS,
    ...TIMES.map(([one]) => one),
    { label: 'A cancel reaches the model', of: cancel },
  ];
  const cell = (ms: number) => (ms === Infinity ? 'never' : figure(ms));
  return table([
    ['Milliseconds', ...all.map(({ name }) => name)],
    ...measures.map(({ label, of }) => [label, ...all.map((one) => cell(of(one)))]),
  ]);
}

function costs([ours, ...peers]: readonly Results[], withFinal: readonly Bill[]): string {
  const row = (name: string, bills: readonly Bill[]) => {
    const total = (field: 'input' | 'cached' | 'output') => sum(bills.map((one) => one[field]));
    const counts = [bills.length, total('input'), total('cached'), costOf(bills), total('output')];
    return [name, ...counts.map((count) => Math.round(count).toLocaleString('en'))];
  };
  const billsFor = (part: string) => ours!.bills.filter((one) => one.part === part);
  return table([
    [
      `${CONVERSATION.length} mixed turns`,
      'Calls',
      'Tokens in',
      'Of those, cached',
      'Input cost',
      'Tokens out',
    ],
    row(ours!.name, ours!.bills),
    ...Object.entries(PARTS).map(([part, label]) => row(`… ${label}`, billsFor(part))),
    row(`${ours!.name}, every call marked \`final\``, withFinal),
    ...peers.map(({ name, bills }) => row(name, bills)),
  ]);
}

/** Every time is a median. */
export function tables(all: readonly Results[], withFinal: readonly Bill[]) {
  return [goals(all), times(all), costs(all, withFinal)].join('\n\n');
}

/** @param runs by the number of slots. */
export function llamaTable(runs: ReadonlyMap<number, readonly Times[]>) {
  const cells = (of: Measure['of']) =>
    [...runs.values()].flatMap((all) => {
      const { value, against } = versus(all, of);
      return [`${figure(value)} / ${figure(against)}`, (value / against).toFixed(2)];
    });
  const headings = [...runs.keys()].flatMap((slots) => [slots === 1 ? '1 slot' : `${slots} slots`, 'Ratio']);
  return table([
    ['twospeed / the best peer, ms', ...headings],
    ...TIMES.map(([{ label, of }]) => [label, ...cells(of)]),
  ]);
}
