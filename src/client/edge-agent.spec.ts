// @sandbox: it fakes the timers.
import { EdgeAgent, type EdgeAgentOptions, type EdgeLogEntry } from './edge-agent';
import type { EdgeResponse } from './wire';

const BURST = {
  should_respond: true,
  reflex_message: 'ooh',
  burst_messages: ['one', 'two'],
  burst_delay_ms: 1500,
  reply_bubbles: ['ooh', 'one', 'two'],
};
const SILENT = { should_respond: false };
const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
const pass = (ms: number) => jest.advanceTimersByTimeAsync(ms);

beforeEach(() => jest.useFakeTimers({ now: 0 }));
afterEach(() => {
  expect(jest.getTimerCount()).toBe(0);
  jest.useRealTimers();
  jest.restoreAllMocks();
});

/** @param answers the server's response to each text, and how long it takes. */
function setUp(
  answers: Record<string, [EdgeResponse, number?]> = {},
  { show, ...options }: Partial<EdgeAgentOptions> = {},
) {
  jest.spyOn(globalThis, 'fetch').mockImplementation(async (_url, request) => {
    const { filtered_text } = JSON.parse(request!.body as string) as { filtered_text: string };
    const [response, takesMs] = answers[filtered_text] ?? [SILENT];
    if (takesMs) await pause(takesMs);
    return Response.json(response);
  });
  const shown: string[] = [];
  const entries: EdgeLogEntry[] = [];
  const agent = new EdgeAgent({
    url: 'http://127.0.0.1:9',
    show: async (text, to) => {
      await show?.(text, to);
      shown.push(`${Date.now()} ${text}`);
    },
    log: (entry) => entries.push(entry),
    ...options,
  });
  const write = (text: string, sender = 'ana', thread = 't') => void agent.receive({ thread, text, sender });
  return { agent, shown, entries, write };
}

describe('showing a response', () => {
  it.each<[string, Partial<EdgeResponse>, string[]]>([
    ['the reflex at once and the burst after its delay', BURST, ['0 ooh', '1500 one', '1500 two']],
    ...[undefined, null, 0, -5].map((delay): [string, object, string[]] => [
      `a burst with a delay of ${delay} after 2000 ms`,
      { ...BURST, burst_delay_ms: delay },
      ['0 ooh', '2000 one', '2000 two'],
    ]),
    ['a reflex alone', { reflex_message: 'ugh', burst_messages: [], reply_text: 'ugh' }, ['0 ugh']],
    ['reply_bubbles before reply_text', { reply_bubbles: ['a', 'b'], reply_text: 'c' }, ['0 a', '0 b']],
    ['reply_text last', { reflex_message: '', reply_bubbles: [], reply_text: 'c' }, ['0 c']],
    ['no burst that lacks a reflex', { burst_messages: ['a'] }, []],
    ['nothing when told not to respond', { ...BURST, should_respond: false }, []],
  ])('shows %s', async (_name, response, expected) => {
    const { agent, shown } = setUp();
    void agent.deliver('t', { should_respond: true, ...response });
    await pass(5000);
    expect(shown).toEqual(expected);
  });

  it('logs each phase, with no text', async () => {
    const { agent, entries } = setUp();
    void agent.deliver('t', BURST);
    await pass(1500);
    await agent.deliver('t', SILENT);
    expect(entries).toEqual([
      { thread: 't', event: 'shown', phase: 'reflex' },
      { thread: 't', event: 'burst_waiting', bubbles: 2, delayMs: 1500 },
      { thread: 't', event: 'shown', phase: 'burst' },
      { thread: 't', event: 'shown', phase: 'burst' },
      { thread: 't', event: 'silent' },
    ]);
  });

  it('keeps a slow bubble ahead of a quick one, and holds up no other thread', async () => {
    const { agent, shown } = setUp({}, { show: (text) => pause(text === 'slow' ? 300 : 10) });
    void agent.deliver('t', { should_respond: true, reply_bubbles: ['slow', 'quick'] });
    void agent.deliver('t', { should_respond: true, reply_text: 'next' });
    void agent.deliver('other', { should_respond: true, reply_text: 'elsewhere' });
    await pass(1000);
    expect(shown).toEqual(['10 elsewhere', '300 slow', '310 quick', '320 next']);
  });

  it('sends a waiting burst early when a newer reply comes', async () => {
    const { write, shown } = setUp({
      hi: [BURST],
      more: [{ should_respond: true, reply_text: 'sure' }, 400],
    });
    write('hi');
    write('more');
    await pass(5000);
    expect(shown).toEqual(['0 ooh', '400 one', '400 two', '400 sure']);
  });

  it.each([
    ['rejects', () => Promise.reject(new Error('no signal')), 1500],
    ['never settles', () => new Promise(() => undefined), 31_500],
  ])('goes on when show %s', async (_how, fail, at) => {
    const { agent, shown, entries } = setUp({}, { show: (text) => text === 'one' && fail() });
    const done = agent.deliver('t', BURST);
    await pass(60_000);
    await done;
    expect(shown).toEqual(['0 ooh', `${at} two`]);
    expect(entries).toContainEqual({
      thread: 't',
      event: 'show_failed',
      phase: 'burst',
      error: expect.any(Error),
    });
  });

  it('goes on when the logger throws', async () => {
    const { agent, shown } = setUp(
      {},
      {
        log: () => {
          throw new Error('disk full');
        },
      },
    );
    void agent.deliver('t', BURST);
    await pass(1500);
    expect(shown).toHaveLength(3);
  });

  it('refuses a message past the bound of its thread, but still takes a cancel', async () => {
    const { agent, write } = setUp({ hi: [SILENT, 100] });
    for (let n = 0; n < 100; n++) write('hi');
    await expect(agent.receive({ thread: 't', text: 'hi' })).rejects.toThrow('already waiting');
    await agent.receive({ thread: 't', text: 'stop' });
    await pass(100);
    await agent.receive({ thread: 't', text: 'room again' });
  });
});

describe('a cancel', () => {
  it('drops the burst without waiting for the server, and shows its answer', async () => {
    const okay = { should_respond: true, reply_text: 'okay' };
    const { write, shown, entries } = setUp({ hi: [BURST], 'Never mind!': [okay, 3000] });
    write('hi');
    await pass(1000);
    write('Never mind!');
    await pass(5000);
    expect(shown).toEqual(['0 ooh', '4000 okay']);
    expect(entries).toContainEqual({ thread: 't', event: 'burst_dropped', bubbles: 2 });
  });

  it('drops the rest of a burst that has begun', async () => {
    const { agent, shown } = setUp({}, { show: () => pause(100) });
    void agent.deliver('t', BURST);
    await pass(1650);
    agent.cancel('t');
    await pass(5000);
    expect(shown).toEqual(['100 ooh', '1700 one']);
  });

  it('drops a burst whose response crossed it, but not that of a later message', async () => {
    const { write, shown } = setUp({ hi: [BURST, 50] });
    write('hi');
    write('stop');
    await pass(5000);
    write('hi');
    await pass(5000);
    expect(shown).toEqual(['50 ooh', '5050 ooh', '6550 one', '6550 two']);
  });

  it('never drops the report of an earlier cancel', async () => {
    const { write, shown } = setUp({ stop: [BURST] });
    write('stop');
    await pass(100);
    write('cancel');
    await pass(5000);
    expect(shown).toHaveLength(3);
  });

  it.each([
    ['from someone else', 'stop', 'bo', 't'],
    ['in another thread', 'stop', 'ana', 'other'],
    ['inside a request', 'cancel my 3pm', 'ana', 't'],
    ['denied', "don't stop", 'ana', 't'],
  ])('%s leaves the burst alone', async (_name, text, sender, thread) => {
    const { write, shown } = setUp({ hi: [BURST] });
    write('hi');
    await pass(100);
    write(text, sender, thread);
    await pass(5000);
    expect(shown).toEqual(['0 ooh', '1500 one', '1500 two']);
  });

  it("can be recognised by the caller's own rule", async () => {
    const { write, shown } = setUp({ ciao: [BURST] }, { isCancel: (text) => text === 'lascia stare' });
    write('ciao');
    await pass(100);
    write('lascia stare');
    await pass(5000);
    expect(shown).toEqual(['0 ooh']);
  });
});
