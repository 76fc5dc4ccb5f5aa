import { ENGLISH } from '../../config/sentences';
import { VirtualClock } from '../../test/support/virtual-clock';
import { sleep } from '../runtime/clock';
import { MAX_DETAILS_CHARS, MAX_SUMMARY_CHARS } from '../skills/bounded-result';
import type { SkillContext, SkillResult } from '../skills/skill';
import { MAX_EXTENDED_MS, supervise } from './supervise';

const TIMEOUT_MS = 30_000;
const DONE = { status: 'success', summary: 'Done.' };
let clock: VirtualClock;
beforeEach(() => (clock = new VirtualClock()));

async function resultOf(run: (controls: Pick<SkillContext, 'signal' | 'progress'>) => unknown, write = true) {
  const terms = { skillId: 'a.b', write, sentences: ENGLISH, stopSignal: new AbortController().signal };
  const limits = { timeoutMs: TIMEOUT_MS, graceMs: 0 };
  const running = supervise(clock, { ...terms, ...limits }, run as () => Promise<SkillResult>);
  while (await clock.step());
  return (await running).result;
}

function raise(thrown: unknown): never {
  throw thrown;
}

it.each([
  ['rejects', () => Promise.reject(new Error('socket hang up')), 'socket hang up'],
  ['throws before its first await', () => raise(new Error('socket hang up')), 'socket hang up'],
  ['throws what has no text', () => raise(Object.create(null)), 'no reason'],
  ['returns nothing', () => undefined, 'no status'],
  ['returns a string', () => 'done', 'no status'],
  ['returns a status of its own', () => ({ status: 'ok', summary: 'Done.' }), 'no status'],
])('a skill that %s is unknown if it writes, and failed if it reads', async (_name, run, cause) => {
  const summary = expect.stringContaining(cause);
  expect(await resultOf(run)).toEqual({ status: 'unknown', summary });
  expect(await resultOf(run, false)).toEqual({ status: 'failed', summary });
});

describe('a result', () => {
  const circular: Record<string, unknown> = {};
  circular.left = circular.right = circular;
  const doubling = Array.from({ length: 30 }).reduce((inner) => [inner, inner], 'leaf');

  it.each([
    ['a long text', 'x'.repeat(5_000_000), 'more characters'],
    ['a long list', Array(100_000_000), 'more items'],
    ['many fields', Object.fromEntries(Array.from({ length: 50_000 }, (_, n) => [n, n])), 'more fields'],
    ['deep data', JSON.parse('['.repeat(50_000) + ']'.repeat(50_000)), 'nested too deeply'],
    ['circular data', circular, 'circular'],
    ['a billion paths to one value', doubling, 'more items'],
    ['a buffer', Buffer.alloc(1_000_000), '1000000 bytes'],
    ['a BigInt', 2n ** 64n, '"18446744073709551616"'],
    ['a date', new Date(0), '1970-01-01T00:00:00.000Z'],
    ['a function and a symbol', [() => 1, Symbol('s')], '[null,null]'],
  ])('with %s becomes bounded JSON, and keeps its other fields', async (_name, odd, mark) => {
    const result = await resultOf(() => ({ ...DONE, details: { odd, id: 'ZX-481' } }));
    expect(result).toMatchObject({ ...DONE, details: { id: 'ZX-481' } });
    const json = JSON.stringify(result.details);
    expect(json).toContain(mark);
    expect(json.length).toBeLessThanOrEqual(MAX_DETAILS_CHARS);
  });

  it('keeps its status when its other parts are unusable', async () => {
    const details = { toJSON: () => raise(new Error('closed')) };
    expect(await resultOf(() => ({ status: 'success', summary: 5, details, extra: circular }))).toEqual({
      status: 'success',
      summary: 'a.b gave the status success, and no summary.',
      details: { data: '… (could not be read)' },
    });
  });

  it('has a long summary cut', async () => {
    const { summary } = await resultOf(() => ({ ...DONE, summary: 'x'.repeat(MAX_SUMMARY_CHARS + 7) }));
    expect(summary.slice(MAX_SUMMARY_CHARS)).toBe('… (7 more characters)');
  });

  it('is a copy, which the skill cannot change later', async () => {
    const details = { rows: [1] };
    const result = await resultOf(() => ({ ...DONE, details }));
    details.rows.push(2);
    expect(result.details).toEqual({ rows: [1] });
  });
});

describe('progress', () => {
  /** @returns how long a skill that reports so many times, and never ends, runs before it is aborted. */
  async function abortedAfter(reports: number) {
    const start = clock.now();
    let elapsed = 0;
    const result = await resultOf(async ({ signal, progress }) => {
      signal.addEventListener('abort', () => (elapsed = clock.now() - start));
      for (let count = 0; count < reports; count++) await sleep(clock, 20_000).then(progress);
      await new Promise(() => undefined);
    });
    expect(result.status).toBe('unknown');
    return elapsed;
  }

  it('starts the timeout afresh, up to a total', async () => {
    expect(await abortedAfter(0)).toBe(TIMEOUT_MS);
    expect(await abortedAfter(3)).toBe(60_000 + TIMEOUT_MS);
    expect(await abortedAfter(200)).toBe(MAX_EXTENDED_MS);
  });

  it('after the result aborts nothing', async () => {
    let given: AbortSignal | undefined;
    await resultOf(({ signal, progress }) => {
      given = signal;
      clock.after(1000, progress);
      return DONE;
    });
    expect(given?.aborted).toBe(false);
  });
});
