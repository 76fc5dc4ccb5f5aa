import { table } from '../gate/table';
import { type Row, figure, goalTable } from '../goals';
import { median } from '../statistics';
import type { Timings, TurnKind } from './contestant';

export const HANG_UP_WAIT_MS = 2000;

export type Sample = Timings & Record<'calls' | 'tokensIn' | 'tokensOut', number>;

export interface Results {
  readonly name: string;
  readonly chat: Sample[];
  readonly tool: Sample[];
  /** Null where the connection was still open after the wait. */
  readonly hangUpMs: (number | null)[];
}

const TITLES = { chat: 'Chat turn', tool: 'One-tool turn' };
const KINDS = ['chat', 'tool'] as const;

const typical = (samples: readonly Sample[], part: keyof Sample) => median(samples.map((one) => one[part]));

function turnTable(kind: TurnKind, all: readonly Results[]) {
  return table([
    [
      TITLES[kind],
      'First reaction, ms',
      'Answer begins, ms',
      'Whole answer, ms',
      'Model calls',
      'Tokens in / out',
    ],
    ...all.map(({ name, [kind]: samples }) => [
      name,
      ...(['reactionMs', 'firstWordsMs', 'wholeMs'] as const).map((part) => figure(typical(samples, part))),
      String(typical(samples, 'calls')),
      (['tokensIn', 'tokensOut'] as const).map((part) => Math.round(typical(samples, part))).join(' / '),
    ]),
  ]);
}

function cancelTable(all: readonly Results[]) {
  return table([
    ['Cancel', 'Model connection closes, ms', `Closed within ${HANG_UP_WAIT_MS / 1000} s`],
    ...all.map(({ name, hangUpMs }) => {
      const closed = hangUpMs.filter((ms) => ms !== null);
      const middle = median(hangUpMs.map((ms) => ms ?? Infinity));
      return [
        name,
        middle === Infinity ? 'stays open' : figure(middle),
        `${closed.length} of ${hangUpMs.length}`,
      ];
    }),
  ]);
}

function goal(kind: TurnKind, ours: Results, peers: readonly Results[]): Row {
  const wholeMs = (results: Results) => typical(results[kind], 'wholeMs');
  const fastest = peers.toSorted((a, b) => wholeMs(a) - wholeMs(b))[0]!;
  return {
    measure: `Whole answer, ${TITLES[kind].toLowerCase()}`,
    unit: 'ms',
    value: wholeMs(ours),
    against: wholeMs(fastest),
    baseline: fastest.name,
    goal: { atMost: 1.1 },
  };
}

/** Every figure is a median. The goal is for the first of `ours`. */
export function tables(ours: readonly Results[], peers: readonly Results[]) {
  const all = [...ours, ...peers];
  return [
    ...KINDS.map((kind) => turnTable(kind, all)),
    cancelTable(all),
    goalTable(KINDS.map((kind) => goal(kind, ours[0]!, peers))),
  ].join('\n\n');
}
