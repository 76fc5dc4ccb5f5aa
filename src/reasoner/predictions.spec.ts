import { startCore } from '../../test/support/core';
import { VirtualClock } from '../../test/support/virtual-clock';
import { Conversations } from '../conversation/conversations';
import type { LogEvent } from '../conversation/log/log-events';
import type { ChatRequest, ChatResult, ModelFailure } from '../llm/chat-model';
import { textsOf } from '../llm/tokens';
import { sleep } from '../runtime/clock';
import type { Skill } from '../skills/skill';
import { ConversationStore } from '../store/conversation-store';

const CALL_MS = 1200;
const [ORDER, OTHER, LIGHT] = ['order.find 12', 'order.find 13', 'light.set on'];
const closers: (() => Promise<void>)[] = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

interface Options {
  /** The calls that the request needs. The planner asks for those whose results it is not shown. */
  needs?: string[];
  final?: boolean;
  /** The planner's first reply, whatever it is shown. */
  first?: string[];
  readMs?: number;
  order?: Partial<Skill>;
  fails?: ModelFailure;
  answer?: string;
  env?: Record<string, string>;
}

/** In virtual time. Every model call takes `CALL_MS`, and the writer repeats the results that it was shown. */
async function agent({ needs = [], final, first, readMs = 0, order, fails, answer, env }: Options = {}) {
  const clock = new VirtualClock();
  const requests: ChatRequest[] = [];
  const runs: string[] = [];
  const complete = async (request: ChatRequest, signal: AbortSignal): Promise<ChatResult> => {
    const id = requests.push(request);
    await sleep(clock, CALL_MS, signal);
    if (signal.aborted) return { kind: 'aborted' };
    if (fails && (request.tools || fails !== 'tools_unsupported'))
      return { kind: 'failed', reason: fails, cause: fails };
    const shown =
      request.messages
        .flatMap(textsOf)
        .join()
        .match(/(?<=Did )\S+ \w+/g) ?? ([] as string[]);
    request.onText?.(answer ?? `Told: ${shown.join(', ')}.`);
    const wanted = id === 1 && first ? first : needs.filter((need) => !shown.includes(need));
    const calls = (request.tools ? wanted : []).map((words, index) => {
      const [toolId = '', to] = words.split(' ');
      return { id: `${id}.${index}`, toolId, arguments: JSON.stringify({ to }) };
    });
    return { kind: 'completed', text: final && calls.length > 0 ? 'Final.\n' : '', calls };
  };
  const skill = (id: string, effect: Skill['effect']): Skill => ({
    id,
    effect,
    description: id,
    parameters: { type: 'object', properties: { to: { type: 'string' } } },
    defaultPolicy: 'allow',
    async run({ to }) {
      runs.push(`${id} ${String(to)}`);
      // It ignores its signal.
      await sleep(clock, effect === 'read' ? readMs : 0);
      return { status: to === 'broken' ? 'failed' : 'success', summary: `Did ${id} ${String(to)}.` };
    },
  });
  const predict = (text: string) => /^order (?<to>\w+)/.exec(text)?.groups;
  const core = await startCore({
    clock,
    model: { configured: true, complete },
    skills: [{ ...skill('order.find', 'read'), predict, ...order }, skill('light.set', 'write')],
    env: { REFLEX_REACTIONS: 'off', ...env },
  });
  closers.push(() => core.close());

  /** Says the texts `gapMs` apart, and lets all come to rest. */
  async function say(texts: string | string[], gapMs = 0) {
    const [startedAt, before] = [clock.now(), requests.length];
    for (const text of [texts].flat()) {
      void core.get(Conversations).post('home', { type: 'message', speaker: 'Ana', text, pace: 'none' });
      if (gapMs) await clock.advance(gapMs);
    }
    await clock.advance(60_000);
    const { rows } = await core.get(ConversationStore).rows('home', 0, { rows: 1000, bytes: 1e6 });
    const events = rows.map(
      ({ type, data, at }) => ({ type, at, ...JSON.parse(data) }) as LogEvent & { at: number },
    );
    const closing = events.findLast((event) => event.type === 'turn')!;
    return {
      closing,
      ms: new Date(closing.at).getTime() - startedAt,
      calls: requests.length - before,
      reply: events.findLast((event) => event.type === 'bubble')?.text,
      ahead: events.flatMap((event) => (event.type === 'skill' && event.ahead ? event.status : [])),
      runs,
    };
  }
  return { say, requests };
}

const turn = async (text: string | string[], options?: Options, gapMs?: number) =>
  (await agent(options)).say(text, gapMs);

describe('a right prediction', () => {
  const right = { reply: `Told: ${ORDER}.`, runs: [ORDER], ahead: ['success'] };

  it('answers in the time of one model call, with two', async () => {
    expect(await turn('order 12', { needs: [ORDER] })).toMatchObject({ ...right, ms: CALL_MS, calls: 2 });
  });

  it('is made for a built-in read', async () => {
    const { say, requests } = await agent();
    expect(await say('what time is it?')).toMatchObject({ ahead: ['success'], ms: CALL_MS, calls: 2 });
    for (const { messages } of requests) expect(messages.flatMap(textsOf).join()).toMatch(/It is \d\d:\d\d/);
    expect(requests[1]!.messages.flatMap(textsOf).join()).toContain('on a guess');
  });

  it.each([
    [true, 2],
    [false, 3],
  ])('gives a planner that asks anyway the stored result (final: %s)', async (final, calls) => {
    expect(await turn('order 12', { first: [ORDER], final })).toMatchObject({ ...right, calls });
  });

  it.each([
    [500, 500 + CALL_MS],
    [5000, 5000 + CALL_MS],
  ])('of a read that takes %d ms answers one model call after it', async (readMs, ms) => {
    expect(await turn('order 12', { needs: [ORDER], readMs })).toMatchObject({ ...right, ms, calls: 4 });
  });

  it('is not lost when the planner adds to it and says that that is all', async () => {
    expect(await turn('order 12 and 13', { needs: [ORDER, OTHER], final: true })).toMatchObject({
      reply: `Told: ${OTHER}, ${ORDER}.`,
      runs: [ORDER, OTHER],
    });
  });

  it('is read again after a write', async () => {
    expect((await turn('order 12', { first: [LIGHT, ORDER] })).runs).toEqual([ORDER, LIGHT, ORDER]);
  });

  it('stays in the history, once', async () => {
    const { say } = await agent({ needs: [ORDER] });
    await say('order 12');
    expect((await say('what was that?')).reply).toBe(`Told: ${ORDER}.`);
  });

  it('serves the local planner of a model with no tools', async () => {
    const { closing, ahead } = await turn('what time is it?', { fails: 'tools_unsupported' });
    expect([closing.state, ahead]).toEqual(['completed', ['success']]);
  });
});

describe('a wrong prediction', () => {
  it.each([0, 90, 500, 20_000].flatMap((readMs) => [[readMs, [LIGHT]] as const, [readMs, [OTHER]] as const]))(
    'of a read that takes %d ms costs little and is never told, when the request needs %j',
    async (readMs, needs) => {
      const options = { readMs, needs: [...needs], final: true };
      const plain = await turn('order 12', { ...options, env: { READ_AHEAD: 'false' } });
      const { say } = await agent(options);
      const wrong = await say('order 12');
      expect([plain.ahead.length, wrong.ahead.length]).toEqual([0, 1]);
      expect(wrong.ms / plain.ms).toBeLessThanOrEqual(1.1);
      expect(wrong.reply).toBe(`Told: ${needs[0]}.`);
      expect((await say('what was that?')).reply).toBe(wrong.reply);
    },
  );

  it.each([500, 20_000])('of a read that takes %d ms does not hold up plain talk', async (readMs) => {
    const { ms, reply } = await turn('order 12', { readMs });
    expect(ms / CALL_MS).toBeLessThanOrEqual(1.1);
    expect(reply).toBe('Told: .');
  });

  it.each(['true', 'false'])(
    'is marked as a guess for the writer, with RESPONSE_OVERLAP=%s',
    async (RESPONSE_OVERLAP) => {
      const { say, requests } = await agent({ env: { RESPONSE_OVERLAP } });
      expect(await say('order 12')).toMatchObject({ calls: 2, reply: `Told: ${ORDER}.` });
      expect(requests[1]!.messages.flatMap(textsOf).join()).toContain('on a guess');
    },
  );

  it('that fails is not told', async () => {
    expect(await turn('order broken')).toMatchObject({ ahead: ['failed'], reply: 'Told: .', ms: CALL_MS });
  });

  it('is given up at a steer, and nothing runs ahead of the new plan', async () => {
    expect(await turn(['order 12', 'order 13'], { readMs: 20_000 }, 500)).toMatchObject({
      ahead: ['failed'],
      runs: [ORDER],
      ms: 500 + CALL_MS,
    });
  });
});

describe('nothing runs ahead', () => {
  it.each<[string, Options]>([
    ['with READ_AHEAD=false', { env: { READ_AHEAD: 'false' } }],
    ['of a write', { order: { effect: 'write' } }],
    ['that needs a yes', { env: { SKILLS_CONFIRM: 'order.*' } }],
    ['that is denied', { env: { SKILLS_DENY: 'order.*' } }],
    ['that is not for guests', { env: { OWNERS: 'Bo', GUEST_SKILLS: 'light.*' } }],
    ['when predict throws', { order: { predict: () => JSON.parse('{') as never } }],
    ['when predict rejects', { order: { predict: () => Promise.reject(new Error('no')) as never } }],
    ['when predict fails the schema', { order: { predict: () => ({ to: 12 }) } }],
    ['when predict gives what is not JSON', { order: { predict: () => ({ to: 12n }) } }],
  ])('%s', async (_, options) => {
    expect(await turn('order 12', options)).toMatchObject({ runs: [], ahead: [], reply: 'Told: .' });
  });

  it('while the turn is held', async () => {
    expect(await turn(['order 12', 'hold on'])).toMatchObject({ runs: [], closing: { state: 'paused' } });
  });
});

it('lists a read that ran ahead once in the report of a cancel', async () => {
  const { closing } = await turn(['order 12', 'stop'], { first: [ORDER] }, 1.5 * CALL_MS);
  expect(closing).toMatchObject({
    outcome: { done: [{ skill_id: 'order.find' }], prevented: [], unknown: [] },
  });
});

describe('a greeting or thanks', () => {
  it.each([
    ['Hi there!', 1],
    ['thanks a lot', 1],
    ['thanks, and turn the light on', 2],
    ['ok thanks', 2],
  ])('"%s" takes %d model calls', async (text, calls) => {
    expect(await turn(text)).toMatchObject({ calls, closing: { state: 'completed' } });
  });

  it('is planned when the agent has asked something, or with PLAN_GREETINGS', async () => {
    const { say } = await agent({ answer: 'Shall I book it?\n\nIt is free.' });
    await say('find a table');
    expect((await say('thanks')).calls).toBe(2);
    expect((await turn('good night', { env: { PLAN_GREETINGS: 'true' } })).calls).toBe(2);
  });

  it('says so when the model cannot be reached', async () => {
    expect(await turn('hello', { fails: 'unreachable' })).toMatchObject({
      calls: 1,
      closing: { cause: 'model_unreachable' },
      reply: expect.stringContaining("can't reach my language model"),
    });
  });
});

describe('a write', () => {
  it.each([
    ['light on', false, 4],
    ['light on', true, 3],
    ['add figs to my shopping list', false, 3],
    ['add figs to my shopping list', true, 2],
  ])('for "%s" (final: %s) takes %d model calls', async (text, final, calls) => {
    expect(await turn(text, { needs: [LIGHT], final })).toMatchObject({
      calls,
      ms: 2 * CALL_MS,
      reply: `Told: ${LIGHT}.`,
    });
  });

  it('that fails goes back to the planner, though it said that it was all', async () => {
    const { runs } = await turn('light on', { first: ['light.set broken'], needs: [LIGHT], final: true });
    expect(runs).toEqual(['light.set broken', LIGHT]);
  });
});

describe('reads in one plan', () => {
  const reads = (count: number) => Array.from({ length: count }, (_, n) => `order.find ${n}`);

  it.each([
    ['run together', reads(4), 1],
    ['run four at a time', reads(5), 2],
    ['wait for a write between them', [ORDER, LIGHT, OTHER], 2],
  ])('%s', async (_, needs, waits) => {
    expect(await turn('look', { needs, readMs: 1000 })).toMatchObject({
      runs: needs,
      ms: 2 * CALL_MS + waits * 1000,
      reply: `Told: ${needs.join(', ')}.`,
    });
  });

  it('are all in the report of a cancel', async () => {
    const { closing } = await turn(['look', 'stop'], { needs: [ORDER, OTHER, LIGHT], readMs: 20_000 }, 2000);
    expect(closing).toMatchObject({
      outcome: {
        done: [],
        unknown: [{ arguments: { to: '12' } }, { arguments: { to: '13' } }],
        prevented: [{ skill_id: 'light.set' }],
      },
    });
  });
});
