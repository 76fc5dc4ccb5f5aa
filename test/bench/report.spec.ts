import { bill } from './compare/cost';
import { type Results, tables } from './compare/report';
import { KINDS } from './compare/turns';
import { type Row, figure, goalTable, verdict } from './goals';
import { readOptions } from './options';
import { latencyChart } from './speed/chart';
import { median, percentile, slope } from './statistics';

const cellsOf = (table: string, label: string) =>
  table
    .split('\n')
    .map((line) => line.split('|').flatMap((cell) => cell.trim() || []))
    .filter(([first]) => first === label);

describe('statistics', () => {
  it('takes percentiles by nearest rank, in numeric order', () => {
    const samples = Array.from({ length: 200 }, (_, index) => 200 - index);
    expect([0, 50, 99, 100].map((percent) => percentile(samples, percent))).toEqual([1, 100, 198, 200]);
  });

  it('gives no figure for no samples', () => {
    expect(() => median([])).toThrow('no samples');
  });

  it('finds the trend of readings, whatever their level', () => {
    expect(slope([10, 20, 30].map((x) => [x, 1000 + 3 * x]))).toBeCloseTo(3);
    expect(slope([10, 20, 30].map((x) => [x, x === 20 ? 900 : 500]))).toBeCloseTo(0);
  });
});

describe('the table of goals', () => {
  const row = (value: number, against: number, goal: Row['goal']): Row => {
    return { measure: 'Reflex', unit: 'ms', baseline: 'bare', value, against, goal };
  };

  it.each([
    [5, { atMost: 5 }, 'met'],
    [5.001, { atMost: 5 }, 'missed by 1%'],
    [7.5, { atMost: 5 }, 'missed by 50%'],
    [0.5, { atLeast: 0.5 }, 'met'],
    [0.125, { atLeast: 0.5 }, 'missed by 75%'],
  ])('judges a ratio of %d against %j', (ratio, goal, expected) => {
    expect(verdict(row(2 * ratio, 2, goal))).toBe(expected);
  });

  it.each([
    [NaN, 1],
    [1, 0],
  ])('gives no verdict on %d to %d', (value, against) => {
    expect(() => verdict(row(value, against, { atLeast: 1 }))).toThrow('no ratio');
  });

  it('shows both figures, the ratio and the goal', () => {
    expect(cellsOf(goalTable([row(0.5, 2, { atLeast: 1 / 3 })]), 'Reflex')).toEqual([
      ['Reflex', '0.500 ms', 'bare: 2.00 ms', '0.25', '≥ 0.33', 'missed by 25%'],
    ]);
    expect([12.345, 12345.6].map(figure)).toEqual(['12.3', '12,346']);
  });
});

describe('the comparison', () => {
  const results = (name: string, chat: number, others: number, input: number, cancelMs = [1]): Results => {
    const turns = KINDS.map((kind) => {
      const wholeMs = kind === 'chat' ? chat : others;
      return [kind, [{ reactionMs: 1, firstWordsMs: 2, firstSentenceMs: 3, wholeMs, calls: 1 }]];
    });
    const bills = [{ part: 'answer', input, cached: 100, output: 1 }] as const;
    return { name, turns: Object.fromEntries(turns) as Results['turns'], cancelMs, bills };
  };
  const text = tables(
    [
      results('ours', 480, 760, 390),
      results('a 1.0', 400, 900, 290, [1, Infinity, Infinity]),
      results('b 2.0', 500, 800, 490),
    ],
    [],
  );

  it.each([
    ['Plain chat', 'a: 400 ms', '1.20'],
    ['Write', 'b: 800 ms', '0.95'],
    ['Input cost, 24 turns', 'a: 200 tokens', '1.50'],
  ])('sets "%s" against its own best peer', (label, ...cells) => {
    expect(cellsOf(text, label)[0]!.slice(2, 4)).toEqual(cells);
  });

  it('does not leave out connections that stayed open', () => {
    expect(cellsOf(text, 'Cancel at the model')[0]!.slice(1)).toEqual(['1.00', 'never', '1.00']);
  });

  it('bills each call for what no earlier prompt began with, a dropped draft too', () => {
    const asked = (say: string, content: string) => {
      return { say, outputTokens: 1, body: { model: '', messages: [{ role: 'user', content }] } };
    };
    const calls = [asked('one', 'abcd'), asked('one', 'xbcd'), asked('two', 'abXd')];
    // A token for each character, "user\n" included, and one at each end.
    expect(bill(calls, (words) => [...Buffer.from(words)])).toMatchObject([
      { part: 'dropped', input: 11, cached: 0 },
      { part: 'answer', input: 11, cached: 6 },
      { part: 'answer', input: 11, cached: 8 },
    ]);
  });
});

it('charts latency on a logarithmic axis', () => {
  const svg = latencyChart([{ group: 'Idle', label: 'message', samples: [1, 1, 10] }]);
  const xs = (pattern: RegExp) => [...svg.matchAll(pattern)].map(([, x]) => Number(x));
  expect(xs(/cx="(\d+)"/g)).toEqual(xs(/class="grid" x1="(\d+)"/g).slice(0, 2));
});

it('names a bad flag, and builds only when it is given no server', () => {
  expect(() => readOptions(['--only', 'a,c'], ['a', 'b'])).toThrow('--only takes a, b, not "c"');
  expect(() => readOptions(['--main', 'nowhere.js'], [])).toThrow('nowhere.js');
  expect(readOptions([], ['a', 'b'])).toMatchObject({ build: true, only: ['a', 'b'] });
  expect(readOptions(['--main', __filename, '--only', 'b'], ['a', 'b'])).toMatchObject({
    build: false,
    only: ['b'],
  });
});
