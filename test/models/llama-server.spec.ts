import { McpStandIn, tool } from '../support/mcp-stand-in';
import { PATIENCE_MS } from './eventually';
import { report, sum, testOnEveryServer } from './every-server';
import type { Reply } from './recording-proxy';
import { describeWith, useRig } from './rig';
import { LlamaServer, type Rule } from './servers/llama-server';
import { postJson } from './servers/model-server';
import { conversation, steered, talk, twoAtOnce, twoInARow, weather } from './turns';

const ROOMY_TOKENS = 32_768;

const user = { role: 'user', content: 'hello' };
const calls = (...ids: string[]) => [
  {
    role: 'assistant',
    content: null,
    tool_calls: ids.map((id) => ({ id, type: 'function', function: { name: 'look', arguments: '{}' } })),
  },
  ...ids.map((id) => ({ role: 'tool', tool_call_id: id, content: 'ok' })),
];

/** A history that breaks each rule, and what the server then says. */
const BREACHES = {
  'short-ids': { messages: [user, ...calls('muchtoolonganid')], complaint: 'length 9' },
  'single-call': { messages: [user, ...calls('call00001', 'call00002')], complaint: 'single tool-calls' },
  'alternate-roles': { messages: [user, user], complaint: 'roles must alternate' },
};

describeWith('llama-server')('llama-server', () => {
  const rig = useRig();
  const { own, start } = rig;

  testOnEveryServer(rig, (options) => LlamaServer.start(options));

  it.each([
    ['its default slots', undefined],
    ['one slot', 1],
  ])(
    "takes 90%% of the planner's prompts and 85%% of the writer's from the cache, with %s",
    async (name, slots) => {
      const dialogue = await start(await own(LlamaServer.start({ contextTokens: ROOMY_TOKENS, slots })));
      // A draft that is thrown away fills the cache too, so leaving it out would flatter the writer.
      dialogue.proxy.finishesAll = true;

      const played = await dialogue.playAll(conversation(30));

      expect(played.flatMap(({ faults }) => faults)).toEqual([]);
      const [planner, writer] = [true, false].map((plans) => {
        const counted = played
          .slice(1)
          .flatMap(({ exchanges }) => exchanges.filter(({ isPlan }) => isPlan === plans));
        const cached = sum(counted.map(({ timings }) => timings!.cache_n));
        const all = cached + sum(counted.map(({ timings }) => timings!.prompt_n));
        const share = `${((100 * cached) / all).toFixed(1)}% of ${all} tokens in ${counted.length} requests`;
        report(`cache with ${name}, turns 2 to 30, ${plans ? 'planner' : 'writer'}: ${share}.`);
        return cached / all;
      });
      expect(planner).toBeGreaterThanOrEqual(0.9);
      expect(writer).toBeGreaterThanOrEqual(0.85);
    },
  );

  it('answers whole when the plan and the draft together overfill the context that its slots share', async () => {
    const model = await own(LlamaServer.start({ contextTokens: 4096, toy: 'loop' }));
    const env = { MODEL_CONTEXT_TOKENS: '4096', MODEL_MAX_OUTPUT_TOKENS: '400' };
    const { chat, twospeed } = await start(model, { env, direct: true });

    await chat.say(''.padEnd(6000, 'Here are some plain words about my day. '), { pace: 'single' });

    const { state, usage } = await chat.ended();
    expect(state).toBe('completed');
    // The plan may be cut off for rambling, and then has no figures.
    expect([400, 800]).toContain(usage?.output_tokens);
    expect(twospeed.logs.filter(({ level }) => level >= 40).map(({ msg }) => msg)).toContainEqual(
      expect.stringContaining('share one context'),
    );
  });

  it.each<[Rule[]]>([
    [['short-ids']],
    [['single-call']],
    [['alternate-roles']],
    [['short-ids', 'single-call', 'alternate-roles']],
  ])('goes on after tool calls, and is not refused twice, with a template that demands %j', async (rules) => {
    const model = await own(LlamaServer.start({ contextTokens: ROOMY_TOKENS, template: rules }));
    for (const { messages, complaint } of rules.map((rule) => BREACHES[rule]))
      await expect(postJson(`${model.origin}/v1/chat/completions`, { messages })).rejects.toThrow(complaint);
    const dialogue = await start(model);
    const round = (from: number) =>
      [weather, twoAtOnce, talk, steered, twoInARow].map((turn, n) => turn(from + n));

    const first = await dialogue.playAll(round(1));
    const second = await dialogue.playAll(round(6));

    expect([...first, ...second].flatMap(({ faults }) => faults)).toEqual([]);
    expect(await dialogue.fallbacks()).toEqual({});
    expect(await dialogue.lostMessages(model)).toEqual([]);
    expect(second.flatMap(({ exchanges }) => exchanges.flatMap(({ error }) => error ?? []))).toEqual([]);
    // The cure must not cost the planner the results that it has just asked for.
    const lastPlan = second.at(-1)!.exchanges.findLast(({ isPlan }) => isPlan)!;
    const { summary } = dialogue.chat.of('skill').at(-1)!;
    expect(await model.promptSeen(lastPlan.body)).toContain(JSON.stringify(summary).slice(1, -1));
  });

  it('takes a values check, a line of staff and a review that is answered late, with a strict template', async () => {
    const template: Rule[] = ['short-ids', 'single-call', 'alternate-roles'];
    const model = await own(LlamaServer.start({ contextTokens: ROOMY_TOKENS, template }));
    const env = {
      SKILLS_REVIEW: 'weather.*',
      VALUES: 'No sweets.',
      VALUES_CHECK: 'true',
      VALUES_CHECK_TIMEOUT_MS: `${PATIENCE_MS}`,
    };
    const dialogue = await start(model, { env });
    const { chat, proxy, twospeed } = dialogue;
    const plans: Reply[] = [
      [['weather_forecast', { location: 'Oslo' }]],
      [['reminders_add_item', { list: 'shopping', item: 'figs' }]],
    ];
    const planned = () => plans[chat.of('approval').length];
    proxy.script = async ({ isPlan }) => {
      await chat.sync();
      return (isPlan && chat.of('skill').length === 0 && planned()) || 'no';
    };

    await chat.say('Question 1: is it warm where my aunt lives?');
    const review = await chat.until('approval');
    await chat.ask('Request 2: we need more of those figs');
    await twospeed.request('POST', `${chat.path}/bubbles`, { text: 'I am looking at it.', author: 'Sam' });
    await twospeed.request('POST', `${chat.path}/approvals/${review.approval_id}`, {
      approve: true,
      reason: 'fine',
    });

    expect((await chat.ended(review.turn_id)).state).toBe('completed');
    expect(chat.of('values_check')).toMatchObject([{ verdict: 'clear' }]);
    expect(chat.of('skill').map(({ status }) => status)).toEqual(['success', 'success']);
    expect(await dialogue.fallbacks()).toEqual({});
    const lastAnswer = proxy.exchanges.findLast(({ isPlan, usage }) => !isPlan && usage)!;
    expect(await model.promptSeen(lastAnswer.body)).toMatch(/I am looking at it.*Question 1.*Oslo/s);
  });

  it('answers every turn when an MCP schema has a pattern with no anchors', async () => {
    const inputSchema = {
      type: 'object',
      properties: { code: { type: 'string', pattern: '[A-Z]{2}[0-9]+' } },
    };
    const shop = await new McpStandIn([tool('track', { inputSchema }), tool('hours')]).listen();
    rig.cleanUps.push(() => shop.close());
    const model = await own(LlamaServer.start());
    const tools = [{ type: 'function', function: { name: 'track', parameters: inputSchema } }];
    await expect(
      postJson(`${model.origin}/v1/chat/completions`, { messages: [user], tools }),
    ).rejects.toThrow('Pattern must start');
    const dialogue = await start(model, {
      mcpServers: { shop: { url: shop.url } },
      env: { SKILLS_ALLOW: '*' },
    });

    const played = await dialogue.playAll([
      weather(1),
      { say: 'Question 2: what are the hours of the shop?', plans: [[['shop_hours', {}]]] },
      talk(3),
    ]);

    expect(played.flatMap(({ faults }) => faults)).toEqual([]);
    expect(await dialogue.fallbacks()).toEqual({});
    // Either cure will do: the schema is mended, or the log names the tool that is left out.
    const offered = played[2]!.exchanges.findLast(({ isPlan }) => isPlan)!.body.tools!;
    expect([...offered.map((each) => each.function.name), ...dialogue.warnings].join()).toMatch(
      /shop[._]track/,
    );
  });
});
