import { getEventListeners } from 'node:events';
import { HANG_UP, delta, finish, gate, httpError, raw, say, stall } from '../../test/support/scripted-model';
import { clientRig, useScriptedModel } from '../../test/support/scripted-model/client-rig';
import { settle } from '../../test/support/virtual-clock';
import { MAX_QUEUE_WAIT_MS, MAX_WAITING_CALLS } from './call-queue';
import { MAX_STREAM_MS, MAX_WAIT_FOR_END_MS } from './stream-deadline';

const server = useScriptedModel();

const failed = (reason: string, cause: string) => ({
  kind: 'failed',
  reason,
  cause: expect.stringContaining(cause),
});

async function until(condition: () => boolean) {
  while (!condition()) await settle();
}

async function expectHangUp() {
  await server.requests[0]!.closed;
  expect(server.requests.map(({ hungUp }) => hungUp)).toEqual([true]);
}

describe('deadlines', () => {
  it.each([
    ['no headers', say('late').after(gate())],
    ['headers, a role and comments', raw(delta({ role: 'assistant' }), ': working\n\n', gate())],
  ])('end a call with %s but no token', async (_, script) => {
    server.onAnswer(script);
    const rig = clientRig(server);
    const result = rig.answer();
    await server.answerAt(0);
    await rig.clock.advance(30_000);
    expect(await result).toEqual(failed('unreachable', 'MODEL_FIRST_TOKEN_TIMEOUT_MS'));
    await expectHangUp();
  });

  it('end a stream that stalls', async () => {
    server.onAnswer(stall('It is'));
    const rig = clientRig(server);
    const result = rig.answer();
    await until(() => rig.heard.length > 0);
    await rig.clock.advance(15_000);
    expect(await result).toEqual(failed('broken', 'MODEL_IDLE_TIMEOUT_MS'));
    await expectHangUp();
  });

  it('let a plan be silent for longer, since a server may hold a call back until it is whole', async () => {
    const [started, written] = [gate(), gate()];
    server.onPlan(say(['Let me see.', started, written, ' done']));
    const rig = clientRig(server);
    const result = rig.plan({ onText: started.open });
    await written.reached;
    await rig.clock.advance(29_000);
    written.open();
    expect(await result).toMatchObject({ kind: 'completed' });
  });

  it('let a slow stream go on, but not for ever', async () => {
    const gates = Array.from({ length: MAX_STREAM_MS / 10_000 }, gate);
    server.onAnswer(say(gates.flatMap((next) => ['word ', next])));
    const rig = clientRig(server);
    const result = rig.answer();
    for (const [index, next] of gates.entries()) {
      await until(() => rig.heard.length > index);
      await rig.clock.advance(10_000);
      next.open();
    }
    expect(await result).toEqual(failed('broken', 'still writing'));
  });

  it.each([['stays open', gate()], ['breaks', HANG_UP] as const])(
    'keep a finished answer whose connection %s',
    async (_, ending) => {
      const heard = gate();
      server.onAnswer(raw(delta({ content: 'whole' }, 'stop'), heard, ending));
      const rig = clientRig(server);
      const result = rig.answer();
      await until(() => rig.heard.length > 0);
      heard.open();
      if (ending !== HANG_UP) await rig.clock.advance(MAX_WAIT_FOR_END_MS);
      expect(await result).toMatchObject({ kind: 'completed', text: 'whole' });
    },
  );

  it('leave no timer or listener behind', async () => {
    const rig = clientRig(server, { MODEL_MAX_CONCURRENCY: '1' });
    const { signal } = new AbortController();
    await rig.answer(signal);
    expect(await rig.clock.step()).toBe(false);
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });
});

describe('an abort', () => {
  it('before the headers closes the connection, with no warning', async () => {
    server.onPlan(say('late').after(gate()));
    const [rig, stop] = [clientRig(server), new AbortController()];
    const result = rig.plan({}, stop.signal);
    await server.planAt(0);
    stop.abort();
    expect(await result).toEqual({ kind: 'aborted' });
    await expectHangUp();
    expect(rig.lines).toEqual([]);
  });

  it('mid-stream closes the connection, and drops text that had already arrived', async () => {
    server.onAnswer(raw(delta({ content: 'one' }), delta({ content: 'two' }), finish(), gate()));
    const stop = new AbortController();
    const onText = jest.fn(() => stop.abort());
    expect(await clientRig(server).ask({ onText }, stop.signal)).toEqual({ kind: 'aborted' });
    await expectHangUp();
    expect(onText.mock.calls).toEqual([['one']]);
  });

  it('ends the wait for a retry', async () => {
    server.onAnswer(httpError(503));
    const [rig, stop] = [clientRig(server), new AbortController()];
    const result = rig.answer(stop.signal);
    await until(() => rig.lines.length > 0);
    stop.abort();
    expect(await result).toEqual({ kind: 'aborted' });
    expect(server.requests).toHaveLength(1);
  });
});

describe('concurrency', () => {
  const ONE = { MODEL_MAX_CONCURRENCY: '1' };

  it('ranks calls made together: plans, answers, reflections', async () => {
    const rig = clientRig(server, ONE);
    const ask = (purpose: 'plan' | 'answer' | 'reflection', text: string) =>
      rig.ask({ purpose, messages: [{ role: 'user', text }] });
    await Promise.all([ask('reflection', '4'), ask('answer', '3'), ask('plan', '1'), ask('plan', '2')]);
    expect(server.requests.map(({ lastUser }) => lastUser)).toEqual(['1', '2', '3', '4']);
  });

  it('hangs up on a reflection when a reply needs its place', async () => {
    server.onAnswer(({ lastUser }) => (lastUser === 'reflect' ? stall() : say('ok')));
    const rig = clientRig(server, ONE);
    const reflection = rig.ask({ purpose: 'reflection', messages: [{ role: 'user', text: 'reflect' }] });
    const request = await server.answerAt(0);
    expect(await rig.answer()).toMatchObject({ kind: 'completed', text: 'ok' });
    expect(await reflection).toEqual({ kind: 'aborted' });
    await request.closed;
  });

  it('frees the place of a call that is aborted, waiting or running, or that fails', async () => {
    server.onPlan(stall(), httpError(401));
    const [rig, running, waiting] = [clientRig(server, ONE), new AbortController(), new AbortController()];
    const results = [rig.plan({}, running.signal), rig.plan({}, waiting.signal), rig.plan(), rig.answer()];
    await server.planAt(0);
    waiting.abort();
    await results[1];
    expect(server.requests).toHaveLength(1);
    running.abort();
    const kinds = (await Promise.all(results)).map(({ kind }) => kind);
    expect(kinds).toEqual(['aborted', 'aborted', 'failed', 'completed']);
  });

  it('bounds how many calls wait, and for how long', async () => {
    server.onPlan(stall());
    const rig = clientRig(server, { ...ONE, MODEL_FIRST_TOKEN_TIMEOUT_MS: '999999' });
    const stop = new AbortController();
    const running = rig.plan({}, stop.signal);
    const waiting = Array.from({ length: MAX_WAITING_CALLS }, () => rig.ask({}));
    expect(await rig.ask({})).toEqual(failed('unreachable', 'Too many calls'));
    await rig.clock.advance(MAX_QUEUE_WAIT_MS);
    expect(await Promise.all(waiting)).toEqual(waiting.map(() => failed('unreachable', 'waited')));
    stop.abort();
    await running;
  });

  it('is unlimited by default, and keeps streams apart', async () => {
    const all = gate();
    server.onAnswer(({ lastUser }) => say(['re ', all, lastUser]));
    const rig = clientRig(server);
    const texts = Array.from({ length: 200 }, (_, index) => String(index));
    const results = Promise.all(texts.map((text) => rig.ask({ messages: [{ role: 'user', text }] })));
    await server.answerAt(texts.length - 1);
    all.open();
    expect(await results).toMatchObject(texts.map((text) => ({ text: `re ${text}` })));
  });
});

it('makes no request when no model is configured', async () => {
  const fetched = jest.spyOn(globalThis, 'fetch').mockRejectedValue(new Error('No request is expected'));
  const rig = clientRig(server, { OPENAI_BASE_URL: '' });
  expect(rig.model.configured).toBe(false);
  expect(await rig.retrying(rig.answer())).toEqual(failed('unreachable', 'No model is configured'));
  expect(fetched).not.toHaveBeenCalled();
  fetched.mockRestore();
});
