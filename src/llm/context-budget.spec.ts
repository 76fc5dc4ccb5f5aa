import { type ModelRequest, call, delta, gate, httpError, raw, say } from '../../test/support/scripted-model';
import {
  clientRig,
  conversation,
  tool,
  useScriptedModel,
} from '../../test/support/scripted-model/client-rig';

const server = useScriptedModel();
const completed = { kind: 'completed' };
const TOOLS = Array.from({ length: 20 }, (_, index) => ({
  ...tool(`box.tool_${index}`),
  description: ''.padEnd(120, 'does things '),
}));

/** @returns what was sent for each turn of a conversation that grows past 4,096 tokens. */
async function converse(rig: ReturnType<typeof clientRig>, turns = 50) {
  const sent: ModelRequest[] = [];
  for (let turn = 0; turn < turns; turn++) {
    expect(await rig.plan({ ...conversation(turn), tools: TOOLS })).toMatchObject(completed);
    sent.push(server.plans.at(-1)!);
    expect(sent.at(-1)!.lastUser).toBe(`question ${turn}`);
  }
  return sent;
}

describe('a server that refuses a long prompt', () => {
  it.each([
    [400, 'request (4101 tokens) exceeds the available context size (4096 tokens), try increasing it', 4096],
    [400, "This model's maximum context length is 4096 tokens. However, you requested 4200 tokens", 4096],
    [400, 'prompt is too long: 4101 tokens > 4096 maximum', 4096],
    [400, 'Please reduce the length of the messages.', undefined],
    [413, 'Request Entity Too Large', undefined],
  ])('with %i "%s" is sent less from then on, with one warning', async (status, words, contextTokens) => {
    server.onRequest(({ tokens }) => (tokens > 4096 ? httpError(status, words) : undefined));
    const rig = clientRig(server);
    await converse(rig);
    expect(server.plans.filter(({ tokens }) => tokens > 4096).length).toBeLessThanOrEqual(2);
    expect(rig.model.modelFor('plan').context.serverTokens).toBe(contextTokens);
    expect(rig.warnings()).toMatchObject([{ msg: expect.stringContaining('MODEL_CONTEXT_TOKENS') }]);
  });

  it('and counts the token limit in, is asked for a shorter reply', async () => {
    const words = "This model's maximum context length is 4096 tokens.";
    server.onRequest(({ tokens, body }) =>
      tokens + Number(body.max_tokens) > 4096 ? httpError(400, words) : undefined,
    );
    const sent = await converse(clientRig(server));
    expect(Math.min(...sent.map(({ body }) => Number(body.max_tokens)))).toBeGreaterThanOrEqual(512);
    expect(sent.at(-1)!.said.length).toBeGreaterThan(1);
  });

  it('is never sent one when MODEL_CONTEXT_TOKENS is right, and the start of the history seldom moves', async () => {
    const sent = await converse(clientRig(server, { MODEL_CONTEXT_TOKENS: '8192' }), 100);
    expect(Math.max(...sent.map(({ tokens }) => tokens))).toBeLessThan(8192);
    const starts = new Set(sent.map(({ said }) => said[0]));
    expect(starts.size).toBeGreaterThan(3);
    expect(starts.size).toBeLessThan(12);
  });
});

describe('a server that cuts a long prompt silently', () => {
  const counting = (fields = {}) =>
    server.onRequest(({ tokens }) => say('done').using({ prompt_tokens: Math.min(tokens, 4090) }, fields));

  it('is found out by its usage figures, asked again, and logged once', async () => {
    counting();
    const rig = clientRig(server);
    await rig.plan({ ...conversation(60), tools: TOOLS });
    expect(server.plans.map(({ tokens }) => tokens > 4096)).toEqual([true, false]);
    expect((await converse(rig)).filter(({ tokens }) => tokens > 4096)).toEqual([]);
    expect(rig.warnings()).toMatchObject([
      { context_tokens: 4096, msg: expect.stringContaining('OLLAMA_CONTEXT_LENGTH') },
    ]);
  });

  it.each([
    [
      'says what it has',
      [
        { name: 'other', context_length: 512 },
        { name: 'gpt-6-luna:latest', context_length: 3000 },
      ],
      3000,
    ],
    ['does not say', undefined, 4096],
  ])('is never sent one if it is Ollama, and %s', async (_, loaded, contextTokens) => {
    counting({ system_fingerprint: 'fp_ollama' }).loaded = loaded;
    const rig = clientRig(server);
    await converse(rig);
    expect(Math.max(...server.plans.map(({ tokens }) => tokens))).toBeLessThan(contextTokens);
    expect(rig.model.modelFor('plan').context).toMatchObject({
      serverTokens: contextTokens,
      cutsSilently: true,
    });
  });

  it.each([
    ['a generous tokenizer', ({ tokens }: ModelRequest) => Math.round(tokens * 0.6)],
    [
      'a count that leaves out what was cached',
      ({ tokens }: ModelRequest) => (server.requests.length === 1 ? tokens : 250),
    ],
    ...[42, 1000, 1500].map((tokens) => [`the constant ${tokens}`, () => tokens] as [string, () => number]),
  ])('is not seen in %s', async (_, count) => {
    server.onRequest((request) => say('done').using({ prompt_tokens: count(request) }));
    const rig = clientRig(server);
    expect((await converse(rig)).at(-1)!.said).toHaveLength(50);
    expect(rig.warnings()).toEqual([]);
  });
});

it('takes neither a ruled line nor an error that quotes a message for news about the model', async () => {
  server.onRequest(({ lastUser, tokens }) =>
    lastUser.includes('my ')
      ? httpError(400, `Flagged: "${lastUser}"`)
      : say('done').using({ prompt_tokens: Math.min(tokens, 1200) }),
  );
  const rig = clientRig(server);
  for (const text of [
    '-'.repeat(15_000),
    'my context window is 512 tokens',
    'my phone does not support tools',
  ])
    await rig.plan({ messages: [{ role: 'user', text }], tools: TOOLS });
  expect(rig.model.modelFor('plan').context).toMatchObject({ serverTokens: undefined, cutsSilently: false });
  expect(await rig.plan({ tools: TOOLS })).toMatchObject(completed);
});

it('notices dropped tools beside a long system message, by the count of a request with none', async () => {
  server.onRequest(({ text }) => say('done').using({ prompt_tokens: Math.round(text.length / 4) }));
  const rig = clientRig(server);
  const messages = [
    { role: 'system', text: ''.padEnd(6000, 'Plan with care. ') },
    { role: 'user', text: 'hi' },
  ] as const;
  await rig.ask({ messages });
  expect(await rig.plan({ messages, tools: TOOLS })).toMatchObject({ reason: 'tools_unsupported' });
});

it('notices tools that are left out of the prompt, once, until the model calls one', async () => {
  const withoutTools = ({ text }: ModelRequest) => ({ prompt_tokens: Math.round(text.length / 4) });
  server.onRequest((request) => say('done').using(withoutTools(request)));
  const rig = clientRig(server);
  for (const turns of [0, 20]) {
    expect(await rig.plan({ ...conversation(turns), tools: TOOLS })).toMatchObject({
      reason: 'tools_unsupported',
    });
  }
  expect(rig.warnings()).toMatchObject([{ cause: expect.stringContaining('chat template') }]);
  server.onRequest((request) => call('box_tool_1').using(withoutTools(request)));
  await rig.plan({ ...conversation(0), tools: TOOLS });
  expect(rig.model.modelFor('plan').context.counts.dropsTools).toBe(false);
});

it('runs calls one at a time once they have overfilled a context that they share', async () => {
  const both = gate();
  const full = { error: { code: 500, message: 'Context size has been exceeded.' } };
  let [running, most] = [0, 0];
  server.onRequest((request) => {
    if (server.requests.length === 2) both.open();
    if (server.requests.length <= 2)
      return (request.isPlan ? httpError(500, full) : raw(delta({ content: 'Half' }), full)).after(both);
    most = Math.max(most, ++running);
    return say('Whole').after(new Promise((resolve) => setTimeout(() => resolve(running--), 20)));
  });
  const rig = clientRig(server);
  let text = '';
  const draft = { onText: (more: string) => (text += more), takeBack: () => !(text = '') };
  const results = await rig.retrying(Promise.all([rig.plan(), rig.ask({ purpose: 'answer', ...draft })]));
  expect([results, text, most]).toMatchObject([[completed, completed], 'Whole', 1]);
  expect(rig.warnings()).toMatchObject([{ msg: expect.stringContaining('MODEL_MAX_CONCURRENCY') }]);
});
