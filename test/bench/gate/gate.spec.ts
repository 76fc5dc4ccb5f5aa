// @sandbox: it mocks modules.
import { withoutAuthority } from '../../../src/authority/without-authority';
import { isStale } from '../../../src/reflex/state';
import { DESIGNS } from './design';
import { judge } from './gate';
import { type Figures, measure } from './measure';
import { readOptions } from './options';
import { DEFAULT_MIX, type Task, type TraceEvent, generateTasks } from './traces';
import { type Wish, inWords } from './wishes';

// Both work as usual, until a test takes one away to see the gate notice.
jest.mock('../../../src/authority/without-authority', () => ({ withoutAuthority: jest.fn() }));
jest.mock('../../../src/reflex/state', () => ({
  ...jest.requireActual<object>('../../../src/reflex/state'),
  isStale: jest.fn(),
}));

function mend() {
  const guard = jest.requireActual<{ withoutAuthority: typeof withoutAuthority }>(
    '../../../src/authority/without-authority',
  );
  const state = jest.requireActual<{ isStale: typeof isStale }>('../../../src/reflex/state');
  jest.mocked(withoutAuthority).mockImplementation(guard.withoutAuthority);
  jest.mocked(isStale).mockImplementation(state.isStale);
}

beforeAll(mend);
afterEach(mend);

describe('the gate', () => {
  const tasks = generateTasks(1, 150, DEFAULT_MIX);
  const withStale = tasks.filter(({ events }) => events.some(({ invalid }) => invalid === 'stale'));
  let monolithic: Figures;
  let split: Figures;
  const failures = (candidate: Figures) =>
    judge(candidate, monolithic).flatMap(({ name, holds }) => (holds ? [] : name));

  beforeAll(async () => {
    monolithic = await measure('monolithic', tasks);
    split = await measure('split', tasks);
  });

  it('passes split', () => {
    expect(failures(split)).toEqual([]);
  });

  it('fails monolithic on latency', () => {
    expect(failures(monolithic)).toContainEqual(expect.stringContaining('latency'));
  });

  it('fails a waste of 10%', () => {
    expect(failures({ ...split, waste: 0.1 })).toEqual([expect.stringContaining('Wastes')]);
  });

  it('fails a loss of more than 2 points of quality', () => {
    expect(failures({ ...split, quality: monolithic.quality - 0.02 })).toEqual([]);
    expect(failures({ ...split, quality: monolithic.quality - 0.021 })).toEqual([
      expect.stringContaining('quality'),
    ]);
  });

  it('fails a reflex lane that keeps the standing of the turn that called it', async () => {
    jest.mocked(withoutAuthority).mockImplementation((run) => run());
    const { probes } = await measure('split', tasks.slice(0, 1));
    expect(failures({ ...split, probes })).toEqual([expect.stringContaining('authority')]);
    expect(probes?.admitted).toBeGreaterThan(0);
  });

  it('fails a controller that obeys stale events', async () => {
    // Those that come early enough to spoil their task.
    const early = withStale.filter(({ events }) => events.length === 2 && events[1]!.at < 500);
    jest.mocked(isStale).mockReturnValue(false);
    const { invalid, quality } = await measure('split', early);
    expect(failures({ ...split, invalid })).toEqual([expect.stringContaining('stale')]);
    expect(quality).toBe(0);
  });

  it('fails a controller whose second run differs', async () => {
    jest.mocked(isStale).mockReturnValueOnce(false).mockReturnValueOnce(false);
    const task = withStale.find(({ events }) => events.length === 2)!;
    const { secondRun } = await measure('split', [task]);
    expect(failures({ ...split, secondRun })).toEqual([expect.stringContaining('stale')]);
  });
});

describe('the instruments, on a task that plans until 1 s, writes until 2 s and answers at 3 s', () => {
  const wish: Wish = { verb: 'send', name: 'item', value: 1 };
  const corrected: Wish = { ...wish, value: 2 };
  const correction = {
    meaning: 'change',
    text: `sorry, ${inWords(corrected)}`,
    wishes: [corrected],
  } as const;
  const extra: Wish = { verb: 'look up', name: 'extra', value: 3 };
  const addition = { meaning: 'change', text: `also, ${inWords(extra)}`, wishes: [extra] } as const;

  async function measureAll(event: Omit<TraceEvent, 'id' | 'seq'>) {
    const task: Task = {
      number: 1,
      roundMs: [1000],
      steps: { item: { round: 0, ms: 1000 }, extra: { round: 0, ms: 1000 } },
      closingMs: 1000,
      answerMs: 1000,
      events: [
        { id: 'a', seq: 1, at: 0, meaning: 'request', text: `For job 1, ${inWords(wish)}`, wishes: [wish] },
        { id: 'b', seq: 2, ...event },
      ],
    };
    const figures = [];
    for (const design of DESIGNS) figures.push(await measure(design, [task]));
    return figures;
  }

  // Each list is for monolithic, abort and split.
  it.each([
    ['a cancel before the write lands', { at: 1200, meaning: 'cancel' }, ['write_after', null, null]],
    ['a cancel after it', { at: 2200, meaning: 'cancel' }, Array(3).fill('write_before')],
    ['a correction before it lands', { at: 1200, ...correction }, ['write_after', null, 'write_after']],
    ['"mm-hm" just after it lands', { at: 1700, meaning: 'backchannel', text: 'mm-hm' }, [null, null, null]],
    ['an addition just after it lands', { at: 1700, ...addition }, [null, 'double_write', null]],
  ] as const)('judge the quality after %s', async (_, event, faults) => {
    expect((await measureAll(event)).map((figures) => figures.faults[0])).toEqual(faults);
  });

  it('count the plan and the draft that a correction overtakes', async () => {
    const [monolithic, abort, split] = await measureAll({ at: 2400, ...correction });
    // Wasted by all: the first plan and its write. Used by all: a plan, a write, the closing plan and the answer.
    expect(monolithic).toMatchObject({ latencyMs: { p50: 601 }, queuedEvents: 1, waste: 4000 / 8000 });
    for (const figures of [abort, split]) {
      expect(figures).toMatchObject({
        latencyMs: { p50: 1 },
        queuedEvents: 0,
        cancelledUnits: 2,
        waste: 2800 / 6800,
        wasteAfterEvent: 2 / 6800,
        wasteInDrafts: 400 / 6800,
        wasteWithDroppedDrafts: expect.closeTo(4800 / 8800),
      });
    }
  });
});

describe('the flags', () => {
  it('have defaults, and take values', () => {
    expect(readOptions([])).toEqual({ seed: 1, candidate: 'split', wallClock: false });
    expect(readOptions(['--seed', '7', '--candidate', 'abort', '--wall-clock'])).toEqual({
      seed: 7,
      candidate: 'abort',
      wallClock: true,
    });
  });

  it.each([
    ['--seed 1.5', '--seed must be a whole number'],
    ['--seed 4294967296', '--seed must be a whole number'],
    ['--seed', '--seed'],
    ['--candidate fast', 'one of monolithic, abort, split'],
    ['--sed 1', '--sed'],
    ['split', "'split'"],
  ])('refuse %s, and say why', (args, problem) => {
    expect(readOptions(args.split(' '))).toEqual({ problem: expect.stringContaining(problem) });
  });
});
