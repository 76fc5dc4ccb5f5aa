import { type Row, figure, goalTable } from '../goals';
import { median, sum } from '../statistics';
import { table } from '../table';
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

/** Each with its goal: the highest ratio to the best peer. */
const TIMES: readonly (readonly [Measure, number])[] = [
  [measure('Predicted read', 'predicted', 'wholeMs'), 0.6],
  [measure('Predicted read of 200 ms', 'slow', 'wholeMs'), 0.6],
  [measure('Other read', 'unpredicted', 'wholeMs'), 1.01],
  [measure('Write', 'write', 'wholeMs'), 1.01],
  [measure('Plain chat', 'chat', 'wholeMs'), 1.02],
  [measure('Wrong prediction', 'mispredicted', 'wholeMs'), 1.1],
  [measure('First spoken sentence', 'spoken', 'firstSentenceMs'), 1.1],
];
const CALLS: typeof TIMES = [
  [measure('Calls, greeting', 'greeting', 'calls'), 1],
  [measure('Calls, predicted read', 'predicted', 'calls'), 1],
  [measure('Calls, plain write', 'write', 'calls'), 1.5],
  [measure('Calls, `final` write', 'final', 'calls'), 1.5],
];
const FIRST_SIGNS = [
  measure('First reaction', 'write', 'reactionMs'),
  measure('First words of chat', 'chat', 'firstWordsMs'),
];
const PARTS = { 'with tools': 'the planner', answer: 'the Response Agent', dropped: 'dropped drafts' };

/** The first word, so that the tables stay narrow. The table of costs has each whole name and version. */
const shortName = ({ name }: Times) => name.split(' ')[0]!;

/** twospeed is the first of `all`, and is set against whichever peer is best at this measure. */
function versus<One extends Times>([ours, ...peers]: readonly One[], of: (one: One) => number) {
  const best = peers.toSorted((a, b) => of(a) - of(b))[0]!;
  return { value: of(ours!), against: of(best), baseline: shortName(best) };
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
      measure: `Input cost, ${CONVERSATION.length} turns`,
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
    { label: 'Cancel at the model', of: cancel },
    ...TIMES.map(([one]) => one),
  ];
  const cell = (ms: number) => (ms === Infinity ? 'never' : figure(ms));
  return table([
    ['Milliseconds', ...all.map(shortName)],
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
    [`${CONVERSATION.length} mixed turns`, 'Calls', 'Tokens in', 'Cached', 'Input cost', 'Tokens out'],
    row(ours!.name, ours!.bills),
    ...Object.entries(PARTS).map(([part, label]) => row(`… ${label}`, billsFor(part))),
    row(`${ours!.name}, all \`final\``, withFinal),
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
    ['twospeed / peer, ms', ...headings],
    ...TIMES.map(([{ label, of }]) => [label, ...cells(of)]),
  ]);
}
