import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Played } from './dialogue';
import { eventually } from './eventually';
import type { useRig } from './rig';
import { MODEL_NAME, type ModelServer, postJson } from './servers/model-server';
import type { Toy } from './toy/toy-model';
import { LONG_FILE, LONG_TEXT, conversation, talk, twoInARow } from './turns';

const FILE_SERVER = require.resolve('@modelcontextprotocol/server-filesystem/dist/index.js');

/** Starts the server with a context of 4,096 tokens. Ollama always has one slot. */
type Launch = (options?: { toy?: Toy; template?: 'no-tools'; slots?: 1 }) => Promise<ModelServer>;

/** What must hold on llama.cpp and on Ollama alike. */
export function testOnEveryServer({ own, start, folder }: ReturnType<typeof useRig>, launch: Launch) {
  it('holds 60 turns in 4,096 tokens, with no apology and the latest message in every prompt', async () => {
    const root = folder();
    writeFileSync(join(root, LONG_FILE), LONG_TEXT);
    const model = await own(launch());
    const dialogue = await start(model, {
      mcpServers: { files: { command: process.execPath, args: [FILE_SERVER, root] } },
      env: { SKILLS_READ_ONLY: 'files.read_*,files.list_*' },
    });

    const played = await dialogue.playAll(conversation(60, root));

    const { exchanges } = dialogue.proxy;
    const refused = exchanges.filter(({ error }) => error).length;
    const longest = Math.max(...exchanges.map(({ usage }) => usage?.prompt_tokens ?? 0));
    report(`60 turns: ${exchanges.length} requests, ${refused} refused; the longest had ${longest} tokens.`);
    expect({
      faults: played.flatMap(({ faults }) => faults),
      fallbacks: await dialogue.fallbacks(),
      lost: await dialogue.lostMessages(model),
    }).toEqual({ faults: [], fallbacks: {}, lost: [] });
  });

  it('runs a tool call that the server itself has parsed', async () => {
    const dialogue = await start(await own(launch({ toy: 'call' })), { direct: true });

    await dialogue.chat.say('surprise me');

    await eventually(async () => (await dialogue.chat.sync()).of('skill').length > 0);
    expect(dialogue.chat.of('skill')[0]).toMatchObject({
      skill_id: 'weather.forecast',
      status: 'success',
      summary: expect.stringContaining('Oslo'),
    });
  });

  it('asks for no closing plan when the model writes "final" before its call', async () => {
    const { chat, proxy } = await start(await own(launch({ toy: 'final' })));

    await chat.say('surprise me');
    await chat.ended();

    expect(chat.of('skill')).toMatchObject([{ skill_id: 'weather.forecast', status: 'success' }]);
    expect(proxy.exchanges.filter(({ isPlan }) => isPlan)).toHaveLength(1);
  });

  it('hangs up on a planner that rambles, once the model has given a whole reply', async () => {
    const model = await own(launch({ toy: 'loop', slots: 1 }));
    const { chat, proxy } = await start(model, { env: { MODEL_MAX_OUTPUT_TOKENS: '400' } });

    for (const text of ['hello', talk(1).say])
      await chat.ended((await chat.say(text, { pace: 'single' })).turn_id);

    const endings = proxy.exchanges.map(
      ({ isPlan, finishReason }) => `${isPlan ? 'plan' : 'answer'} ${finishReason ?? 'cut'}`,
    );
    expect(endings.sort()).toEqual(['answer length', 'answer length', 'plan cut']);
  });

  it('plans locally when the template has no tools, and logs that once', async () => {
    const dialogue = await start(await own(launch({ template: 'no-tools' })), { direct: true });
    const places = ['Oslo', 'Paris', 'Wellington'];

    for (const place of places) {
      await dialogue.chat.say(`what's the weather in ${place}?`);
      await dialogue.settled();
    }

    expect(dialogue.chat.texts('reply')).toEqual(places.map(() => 'done.'));
    expect(dialogue.chat.of('skill')).toMatchObject(
      places.map((place) => ({ status: 'success', summary: expect.stringContaining(place) })),
    );
    expect(await dialogue.fallbacks()).toEqual({ local_planner: places.length });
    const aboutTools = dialogue.warnings.filter((line) => line.includes('tools'));
    expect(aboutTools).toEqual([expect.stringContaining('MODEL_NAME')]);
  });

  it('has the server stop an endless reply at MODEL_MAX_OUTPUT_TOKENS', async () => {
    const model = await own(launch({ toy: 'loop' }));
    const dialogue = await start(model, { env: { MODEL_MAX_OUTPUT_TOKENS: '40' } });
    const { chat, proxy } = dialogue;
    proxy.finishesAll = true;

    await chat.say(talk(1).say);
    await dialogue.settled();

    expect(new Set(proxy.exchanges.map(({ isPlan }) => isPlan))).toEqual(new Set([true, false]));
    for (const exchange of proxy.exchanges)
      expect(exchange).toMatchObject({ finishReason: 'length', usage: { completion_tokens: 40 } });
  });

  it("frees the server's only slot on a cancel", async () => {
    const model = await own(launch({ toy: 'loop', slots: 1 }));
    const { chat, proxy } = await start(model);
    await chat.say(talk(1).say);
    await eventually(() => proxy.exchanges.some(({ status, over }) => status === 200 && !over));

    await chat.send('cancel');

    expect((await chat.ended()).state).toBe('cancelled');
    const next = { model: MODEL_NAME, messages: [{ role: 'user', content: 'next' }], max_tokens: 1 };
    expect(await postJson(`${model.origin}/v1/chat/completions`, next)).toMatchObject({
      usage: { completion_tokens: 1 },
    });
    // Had the slot come free only because the reply reached its limit, the server would have given that reason.
    await eventually(() => proxy.exchanges.every(({ over }) => over));
    expect(proxy.exchanges.flatMap(({ finishReason }) => finishReason ?? [])).toEqual([]);
  });

  it("puts the server's own figures on each turn's closing event", async () => {
    const model = await own(launch());
    // A draft that is thrown away has no figures, so the turn with calls is played without drafts.
    const withoutDrafts = await start(model, { env: { RESPONSE_OVERLAP: 'false' } });
    const played = await withoutDrafts.playAll([twoInARow(1), talk(2)]);
    played.push(await (await start(model)).play(talk(1)));

    expect(played.flatMap(({ faults }) => faults)).toEqual([]);
    for (const turn of played) expect(turn.closing).toHaveProperty('usage', usageOf(turn));
  });
}

/** Prints a figure, without the stack trace that jest adds to `console.log`. */
export function report(line: string) {
  process.stderr.write(`${expect.getState().currentTestName?.split(' ')[0] ?? ''} ${line}\n`);
}

function usageOf({ exchanges }: Played) {
  const usages = exchanges.map(({ usage }) => usage!);
  const cached = usages.flatMap((usage) => usage.prompt_tokens_details?.cached_tokens ?? []);
  return {
    model_calls: usages.length,
    input_tokens: sum(usages.map((usage) => usage.prompt_tokens)),
    output_tokens: sum(usages.map((usage) => usage.completion_tokens)),
    ...(cached.length > 0 && { cached_input_tokens: sum(cached) }),
  };
}

export function sum(values: readonly number[]) {
  return values.reduce((total, value) => total + value, 0);
}
