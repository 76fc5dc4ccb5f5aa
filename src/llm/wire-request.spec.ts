import { NestFactory } from '@nestjs/core';
import fc from 'fast-check';
import { parseSettings } from '../../config/settings';
import { call, calls, httpError, say } from '../../test/support/scripted-model';
import { clientRig, tool, useScriptedModel } from '../../test/support/scripted-model/client-rig';
import { SystemClock } from '../runtime/clock';
import { createLog } from '../runtime/log';
import { RuntimeModule } from '../runtime/runtime.module';
import { ChatModel } from './chat-model';
import { LlmModule } from './llm.module';
import { OptionalFields } from './optional-fields';
import { ToolNames } from './tool-names';

const server = useScriptedModel();

describe('a request', () => {
  it('is made by the ChatModel that the module exports, with no optional field but the token limit and usage', async () => {
    const settings = parseSettings({ OPENAI_BASE_URL: server.url, OPENAI_API_KEY: 'sk-ours' });
    const runtime = RuntimeModule.with({ settings, clock: new SystemClock(), log: createLog('silent') });
    const app = await NestFactory.createApplicationContext(
      { module: LlmModule, imports: [runtime] },
      { logger: false },
    );
    const messages = [{ role: 'user', text: 'hi' }] as const;
    await app
      .get(ChatModel)
      .complete({ purpose: 'answer', messages, tools: [] }, new AbortController().signal);
    await app.close();
    expect(server.requests[0]!.headers.authorization).toBe('Bearer sk-ours');
    expect(server.requests[0]!.body).toEqual({
      model: 'gpt-6-luna',
      messages: [{ role: 'user', content: 'hi' }],
      stream: true,
      stream_options: { include_usage: true },
      max_tokens: 4096,
    });
  });

  it('needs no key, and takes nothing from the environment', async () => {
    const names = ['OPENAI_API_KEY', 'OPENAI_ADMIN_KEY', 'OPENAI_ORG_ID', 'OPENAI_PROJECT_ID'];
    const stray = Object.fromEntries(names.map((name) => [name, 'stray']));
    const env = jest.replaceProperty(process, 'env', {
      ...stray,
      OPENAI_BASE_URL: `${server.url}/stray`,
      OPENAI_CUSTOM_HEADERS: 'x-extra: stray',
    });
    const result = await clientRig(server).answer();
    env.restore();
    expect(result.kind).toBe('completed');
    expect(server.requests[0]!.headers.authorization).toBeUndefined();
    expect(JSON.stringify(server.requests[0]!.headers)).not.toContain('stray');
  });

  it('goes to the model for its purpose', async () => {
    const rig = clientRig(server, { MODEL_NAME: 'big', RESPONSE_MODEL_NAME: 'small' });
    for (const purpose of ['plan', 'answer', 'reflection'] as const) await rig.ask({ purpose });
    expect(server.requests.map(({ body }) => body.model)).toEqual(['big', 'small', 'big']);
  });

  it('is well formed whatever the history holds', async () => {
    const done = (id: string, toolId: string, args: string) => ({
      id,
      toolId,
      arguments: args,
      result: toolId,
    });
    await clientRig(server).plan({
      messages: [
        { role: 'user', text: 'half an emoji \ud83d' },
        { role: 'calls', calls: [done('a', 'gone.tool', '{"n":1}'), done('a', 'clock_now', '{"n":')] },
        { role: 'calls', calls: [] },
        {
          role: 'calls',
          calls: [done('', '', '[1]'), done('a', 'x y'.repeat(50), ''), done('b', 'clock.now', '{}')],
        },
      ],
    });
    const { toolCalls, toolResults, lastUser } = server.plans[0]!;
    expect(toolCalls.map((sent) => sent.function.arguments)).toEqual(['{"n":1}', '{}', '{}', '{}', '{}']);
    expect(toolCalls.map((sent) => sent.function.name === 'clock_now')).toEqual([
      false,
      false,
      false,
      false,
      true,
    ]);
    expect(toolResults).toHaveLength(5);
    expect(lastUser).toBe('half an emoji \ufffd');
  });

  it('never gets back a call id that its history uses', async () => {
    server.onPlan(calls(call('clock_now', {}, 'call_0'), call('clock_now', {}, '')));
    const old = ['call_0', 'call00003'].map((id) => ({
      id,
      toolId: 'clock.now',
      arguments: '{}',
      result: 'noon',
    }));
    const result = await clientRig(server).plan({ messages: [{ role: 'calls', calls: old }] });
    const fresh = result.kind === 'completed' ? result.calls : [];
    expect(new Set([...old, ...fresh].map(({ id }) => id)).size).toBe(4);
  });
});

describe('tool names', () => {
  it('tell apart ids that look alike on the wire', async () => {
    const ids = ['a.b', 'a_b', 'a b', `${'x'.repeat(127)}1`, `${'x'.repeat(127)}2`];
    server.onPlan(({ toolNames }) => calls(...toolNames.map((name) => call(name))));
    const result = await clientRig(server).plan({ tools: ids.map(tool) });
    expect(result).toMatchObject({ calls: ids.map((toolId) => ({ toolId })) });
    expect(server.plans[0]!.toolNames[1]).toBe('a_b');
  });

  it('are valid, reversible and independent of order for any ids', () => {
    const id = fc.string({ unit: fc.constantFrom('a', '.', '_', 'é', '😀', 'x'.repeat(31)), maxLength: 4 });
    const property = fc.property(fc.uniqueArray(id), (ids) => {
      const [names, reversed] = [new ToolNames(ids), new ToolNames(ids.toReversed())];
      for (const each of ids) {
        expect(names.nameOf(each)).toMatch(/^[A-Za-z0-9_-]{1,64}$/);
        expect(names.idOf(reversed.nameOf(each))).toBe(each);
      }
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('optional fields', () => {
  const TUNED = { MODEL_REASONING_EFFORT: 'low', MODEL_TEMPERATURE: '1.5', MODEL_MAX_OUTPUT_TOKENS: '99' };

  it.each([
    [{}, 'none'],
    [{ OPENAI_BASE_URL: 'https://eu.api.openai.com/v1' }, 'none'],
    [{ OPENAI_BASE_URL: 'http://localhost:11434/v1' }, undefined],
    [{ OPENAI_BASE_URL: 'https://api.openai.com.example/v1' }, undefined],
    [{ MODEL_REASONING_EFFORT: 'omit' }, undefined],
    [{ MODEL_REASONING_EFFORT: 'high', OPENAI_BASE_URL: 'http://localhost/v1' }, 'high'],
  ])('with %j, reasoning_effort is %s', (env, effort) => {
    expect(new OptionalFields(parseSettings(env).model).current.reasoning_effort).toBe(effort);
  });

  it('name the token limit as OpenAI wants it there, and as Ollama reads it elsewhere', () => {
    const fieldsFor = (env: Record<string, string>) =>
      new OptionalFields(parseSettings(env).model).limitedTo(50);
    expect(fieldsFor({})).toMatchObject({ max_completion_tokens: 50 });
    expect(fieldsFor({})).not.toHaveProperty('max_tokens');
    expect(fieldsFor({ OPENAI_BASE_URL: 'http://localhost:11434/v1' })).toMatchObject({ max_tokens: 50 });
  });

  it('adapt once to a 400 that names them, for calls under way too, and stay adapted', async () => {
    server.onRequest(({ body }) => {
      if ('reasoning_effort' in body)
        return httpError(400, 'Unrecognized request argument: reasoning_effort');
      if ('temperature' in body) return httpError(400, { error: { message: 'No.', param: 'temperature' } });
      if ('max_completion_tokens' in body) return undefined;
      return httpError(422, { detail: [{ loc: ['body', 'max_tokens'], msg: 'Not permitted' }] });
    });
    const rig = clientRig(server, TUNED);
    const results = await Promise.all([rig.plan(), rig.answer()]);
    expect(results.map(({ kind }) => kind)).toEqual(['completed', 'completed']);
    expect(server.requests[0]!.body).toMatchObject({ reasoning_effort: 'low', temperature: 1.5 });
    const before = server.requests.length;
    await rig.answer();
    expect(server.requests.slice(before).map(({ body }) => body.max_completion_tokens)).toEqual([99]);
    expect(rig.warnings()).toEqual([]);
  });

  it('turn reasoning off for a model that takes tools only so', async () => {
    const complaint =
      "Function tools with reasoning_effort are not supported. Set reasoning_effort to 'none'.";
    server.onRequest(({ body }) =>
      body.reasoning_effort === 'none' ? say('fine') : httpError(400, complaint),
    );
    expect(await clientRig(server).plan()).toMatchObject({ text: 'fine' });
    expect(await clientRig(server, { MODEL_REASONING_EFFORT: 'omit' }).plan()).toMatchObject({
      reason: 'rejected',
      cause: expect.stringContaining('MODEL_REASONING_EFFORT'),
    });
  });

  it('give up when adapting does not help', async () => {
    server.onAnswer(httpError(400, "'max_tokens' or 'max_completion_tokens' is not supported"));
    expect(await clientRig(server).answer()).toMatchObject({
      reason: 'rejected',
      cause: expect.stringContaining('MODEL_MAX_OUTPUT_TOKENS'),
    });
    expect(server.requests).toHaveLength(2);
  });
});
