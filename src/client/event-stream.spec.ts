// @sandbox: it fakes the timers.
import { TwospeedClient } from './client';

const pass = (ms: number) => jest.advanceTimersByTimeAsync(ms);
const frame = (cursor: number) => `id: ${cursor}\ndata: {"cursor":${cursor},"type":"from_the_future"}\n\n`;

beforeEach(() => jest.useFakeTimers({ now: 0 }));
afterEach(() => {
  jest.useRealTimers();
  jest.restoreAllMocks();
});

/** @param refusals answers to the first attempts. Later ones get a stream that the test writes. */
function setUp(refusals: (() => Response)[] = []) {
  const attempts: { at: number; after: string | null; signal: AbortSignal }[] = [];
  let stream!: ReadableStreamDefaultController<Uint8Array>;
  jest.spyOn(globalThis, 'fetch').mockImplementation(async (url, request) => {
    const signal = request!.signal!;
    signal.throwIfAborted();
    attempts.push({ at: Date.now(), after: (url as URL).searchParams.get('after'), signal });
    const refusal = await Promise.resolve(refusals.shift());
    if (refusal) return refusal();
    const body = new ReadableStream<Uint8Array>({
      start(controller) {
        stream = controller;
        signal.addEventListener('abort', () => controller.error(signal.reason));
      },
    });
    return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
  });
  const end = new AbortController();
  const lost: string[] = [];
  const events = new TwospeedClient({ url: 'http://127.0.0.1:9' }).events('c', {
    signal: end.signal,
    onDisconnect: (error) => lost.push(error.message),
  });
  return {
    events,
    attempts,
    lost,
    end,
    write: (text: string) => stream.enqueue(new TextEncoder().encode(text)),
  };
}

describe('the event stream', () => {
  it('is kept alive by heartbeats, and without them resumes after the last whole event', async () => {
    const { events, attempts, lost, write } = setUp();
    const first = events.next();
    await pass(0);
    write(frame(7));
    expect((await first).value).toEqual({ cursor: 7, type: 'from_the_future' });

    const second = events.next();
    for (let n = 0; n < 10; n++) {
      await pass(15_000);
      write(': heartbeat\n\n');
    }
    expect(attempts).toHaveLength(1);
    write(frame(8).slice(0, -5));
    await pass(41_000);
    expect(lost).toEqual([expect.stringContaining('sent nothing')]);
    expect(attempts.map(({ after }) => after)).toEqual(['0', '7']);
    write(frame(8));
    expect((await second).value).toMatchObject({ cursor: 8 });
  });

  it('does not take a slow consumer for a dead server, and hangs up when the loop is left', async () => {
    const { events, attempts, write } = setUp();
    const first = events.next();
    await pass(0);
    write(frame(1));
    await first;
    await pass(600_000);
    expect(attempts[0]!.signal.aborted).toBe(false);
    await events.return!();
    expect(attempts[0]!.signal.aborted).toBe(true);
    expect(jest.getTimerCount()).toBe(0);
  });

  it('backs off up to a limit, also from a server that accepts and hangs up', async () => {
    const down = () => new Response(null, { status: 502 });
    const brief = () => new Response(': open\n\n', { headers: { 'content-type': 'text/event-stream' } });
    const { events, attempts } = setUp(Array.from({ length: 10 }, (_, n) => (n % 2 ? down : brief)));
    void events.next();
    await pass(80_000);
    const gaps = attempts.slice(1, 11).map(({ at }, index) => at - attempts[index]!.at);
    expect(gaps[0]).toBeLessThanOrEqual(250);
    expect(Math.min(...gaps.slice(6))).toBeGreaterThanOrEqual(7500);
    expect(Math.max(...gaps)).toBeLessThanOrEqual(15_000);
  });

  it('obeys Retry-After, and ends quietly when aborted as it waits', async () => {
    const { events, attempts, end } = setUp([
      () => new Response(null, { status: 429, headers: { 'retry-after': '20' } }),
    ]);
    const next = events.next();
    await pass(19_000);
    end.abort();
    expect(await next).toEqual({ done: true });
    expect(attempts).toHaveLength(1);
    expect(jest.getTimerCount()).toBe(0);
  });

  it.each([
    ['a web page', () => new Response('<html>')],
    [
      'events that are not ours',
      () => new Response('data: hi\n\n', { headers: { 'content-type': 'text/event-stream' } }),
    ],
  ])('gives up on %s', async (_name, response) => {
    await expect(setUp([response]).events.next()).rejects.toThrow('not a stream of twospeed events');
  });

  it('gives up on an event that never ends', async () => {
    const endless = `data: ${'x'.repeat(32 * 2 ** 20)}`;
    const response = () => new Response(endless, { headers: { 'content-type': 'text/event-stream' } });
    await expect(setUp([response]).events.next()).rejects.toThrow('An event is longer than');
  });
});
