import { type ModelRequest, call, delta, httpError, raw, say } from '../../test/support/scripted-model';
import {
  clientRig,
  conversation,
  tool,
  useScriptedModel,
} from '../../test/support/scripted-model/client-rig';
import type { ChatMessage } from './chat-model';

const server = useScriptedModel();
const completed = { kind: 'completed' };

/** @returns the requests that it has refused. */
function refuse(when: (request: ModelRequest) => boolean, words: string | object, status = 400) {
  const refused: ModelRequest[] = [];
  server.onRequest((request) =>
    when(request) && refused.push(request) ? httpError(status, words) : undefined,
  );
  return refused;
}

describe('a rule that the error names', () => {
  const roles = ({ body }: ModelRequest) =>
    body.messages.flatMap(({ role, tool_calls }) => (tool_calls ? [] : role[0])).join('');
  const RULES: [string, (request: ModelRequest) => boolean][] = [
    [
      'Tool call IDs should be alphanumeric strings with length 9!',
      ({ toolCalls }) => toolCalls.some(({ id }) => !/^[a-z\d]{9}$/i.test(id)),
    ],
    [
      'This model only supports single tool-calls at once!',
      ({ body }) => body.messages.some(({ tool_calls = [] }) => tool_calls.length > 1),
    ],
    ['Conversation roles must alternate user/assistant', (request) => !/^s(ut*a)*ut*$/.test(roles(request))],
    ['System role not supported', (request) => !/^(ut*a)*ut*$/.test(roles(request))],
    [
      'Missing `reasoning_content` field in the assistant message',
      ({ body }) => body.messages.some((message) => message.tool_calls && !('reasoning_content' in message)),
    ],
  ];

  describe.each([400, 500])('with status %i', (status) => {
    it.each(RULES)('is kept from then on, with the whole history: %s', async (words, breaks) => {
      const refused = refuse(breaks, `Jinja Exception: ${words}`, status);
      const rig = clientRig(server);
      for (const id of ['one', 'another']) {
        const { messages, turn } = conversation(3, 20, id);
        const reminder = { role: 'assistant', text: 'Reminder: stretch', earlier: true } as const;
        const steered = [
          ...messages.toSpliced(1, 0, reminder),
          { ...messages[2]!, earlier: false },
          { role: 'user', text: 'no, wait' } as const,
        ];
        expect(await rig.plan({ messages: steered, turn })).toMatchObject(completed);
      }
      expect(refused).toHaveLength(1);
      expect(server.plans.at(-1)!.text).toContain('question 0');
      expect(server.plans.at(-1)!.toolResults).toHaveLength(8);
      expect(rig.warnings()).toEqual([]);
    });
  });

  it("is read from OpenRouter's copy of the provider's error", async () => {
    const [words, breaks] = RULES[1]!;
    refuse(breaks, { error: { message: 'Provider returned error', metadata: { raw: words } } });
    const rig = clientRig(server);
    await rig.plan(conversation(1));
    expect(rig.lines).toContainEqual(expect.objectContaining({ changes: ['one_call_a_message'] }));
  });
});

describe('a refusal with no known cause', () => {
  it('costs the earlier calls and the older history, in that conversation alone', async () => {
    const refused = refuse(
      ({ toolCalls, text }) => toolCalls.length > 0 && text.includes('question 5'),
      'No.',
    );
    const rig = clientRig(server);
    expect(await rig.plan(conversation(5))).toMatchObject(completed);
    expect(server.plans.at(-1)!.said).toEqual(['question 3', 'question 4', 'question 5']);
    // The second time shows that it is any earlier call, and not one of them.
    await rig.plan(conversation(6));
    const refusals = refused.length;
    await rig.plan(conversation(7));
    expect(server.plans.at(-1)!.said).toHaveLength(4);
    expect(refused).toHaveLength(refusals);
    await rig.plan(conversation(4, 570, 'another'));
    expect(server.plans.at(-1)!.toolCalls).toHaveLength(8);
    expect(rig.warnings()).toMatchObject([{ repair: 'less_history' }, { repair: 'less_history' }]);
  });

  it('hides no later call, and is forgotten after an hour', async () => {
    refuse(({ text }) => text.includes('question 0'), 'No.');
    const rig = clientRig(server);
    for (const turns of [5, 7]) await rig.plan(conversation(turns));
    expect(server.plans.at(-1)!.toolCalls).toHaveLength(4);
    server.reset();
    await rig.clock.advance(3_600_000);
    await rig.plan(conversation(8));
    expect(server.plans[0]!.said).toHaveLength(9);
  });

  it.each([400, 500])('of one message, with status %i, fails that turn and no later one', async (status) => {
    refuse(({ text }) => text.includes('question 3'), 'No.', status);
    const rig = clientRig(server);
    expect(await rig.retrying(rig.plan(conversation(3)))).toMatchObject({ kind: 'failed' });
    for (const turns of [4, 5])
      expect(await rig.retrying(rig.plan(conversation(turns)))).toMatchObject(completed);
    expect(server.plans.at(-1)!.lastUser).toBe('question 5');
    expect(server.plans.at(-1)!.toolNames).toHaveLength(2);
  });

  it('that does not come again costs no history', async () => {
    server.onAnswer(() => (server.requests.length === 1 ? httpError(400) : say('ok')));
    const { messages, turn } = conversation(5);
    await clientRig(server).ask({ messages: messages.filter(({ role }) => role !== 'calls'), turn });
    expect(server.requests.map(({ said }) => said.length)).toEqual([6, 6]);
  });

  it('of everything ends, with one warning for the turn, and with every tool kept', async () => {
    refuse(() => true, 'No.');
    const rig = clientRig(server);
    expect(await rig.plan(conversation(5))).toMatchObject({ reason: 'rejected' });
    expect(await rig.ask({ purpose: 'answer', ...conversation(5) })).toMatchObject({ reason: 'rejected' });
    expect(rig.warnings()).toHaveLength(1);
    server.reset();
    await rig.plan(conversation(6));
    expect([server.plans[0]!.said.length, server.plans[0]!.toolNames.length]).toEqual([7, 2]);
  });
});

describe('tools', () => {
  const many = (count: number) => Array.from({ length: count }, (_, index) => tool(`box.tool_${index}`));
  const taking = (id: string, properties: object) => ({
    ...tool(id),
    parameters: { type: 'object', properties },
  });
  const schemas = ({ body }: ModelRequest) => JSON.stringify(body.tools);

  it('are shown without what servers are known to refuse', async () => {
    const rig = clientRig(server);
    const properties = {
      pattern: { type: 'string', pattern: '[a-z]+' },
      code: { pattern: '^\\d+$' },
      tags: { anyOf: [{ type: 'array' }] },
    };
    await rig.plan({ tools: [taking('files.search', properties)] });
    expect(server.plans[0]!.body.tools![0]!.function.parameters).toEqual({
      type: 'object',
      properties: {
        pattern: { type: 'string' },
        code: { pattern: '^\\d+$' },
        tags: { anyOf: [{ type: 'array', items: {} }] },
      },
    });
    expect(rig.lines).toMatchObject([{ tool: 'files.search' }]);
  });

  it.each(['JSON schema conversion failed', 'No.'])(
    'that are refused with "%s" are found, and mended or left out by name',
    async (words) => {
      const refused = refuse((request) => /\$ref|"void"/.test(schemas(request)), words);
      const tools = [
        ...many(30),
        taking('odd.ref', { a: { $ref: '#/nope' } }),
        taking('odd.type', { a: { type: 'void' } }),
      ];
      const rig = clientRig(server);
      expect(await rig.plan({ tools, ...conversation(4) })).toMatchObject(completed);
      const refusals = refused.length;
      await rig.plan({ tools, ...conversation(5) });
      expect(refused).toHaveLength(refusals);
      const { toolNames, said } = server.plans.at(-1)!;
      expect([toolNames.length, toolNames.at(-1), said.length]).toEqual([31, 'odd_ref', 6]);
      expect(rig.warnings()).toMatchObject([
        { tool: 'odd.ref', msg: expect.stringContaining('plainer') },
        { tool: 'odd.type', msg: expect.stringContaining('left out') },
      ]);
    },
  );

  it.each([3, 4, 5, 6, 7, 8, 9, 10, 11, 12])('are all kept through %i passing 500s', async (failures) => {
    refuse(() => server.requests.length <= failures, 'Oops.', 500);
    const [rig, tools] = [clientRig(server), many(4)];
    await rig.retrying(rig.plan({ tools }));
    server.reset();
    await rig.plan({ tools });
    expect(server.plans[0]!.toolNames).toHaveLength(4);
  });

  it.each([128, 40])('past a limit of %i are those most relevant to the request', async (limit) => {
    refuse(({ toolNames }) => toolNames.length > limit, 'Too many tools');
    const tools = [...many(200), { ...tool('garden.startSprinklers'), description: 'Waters the lawn.' }];
    const rig = clientRig(server);
    for (const text of ['turn the sprinkler on', 'water my lawn']) {
      expect(await rig.plan({ tools, messages: [{ role: 'user', text }] })).toMatchObject(completed);
      expect(server.plans.at(-1)!.toolNames).toContain('garden_startSprinklers');
    }
    expect(rig.warnings()).toMatchObject([{ msg: expect.stringContaining('SKILLS_DENY') }]);
  });
});

describe('a call that is written as text', () => {
  it.each([
    '{"name": "clock_now", "arguments": {}}',
    '<tool_call>{"name":"other"}</tool_call>',
    'I will call clock.now()',
    '[TOOL_CALLS]clock_now[ARGS]{}',
    '```json\n{"function": "reminders_add_item", "item": "figs"}\n```',
  ])('is pointed out, and asked for again: %s', async (text) => {
    server.onPlan(say(text), call('clock_now'));
    expect(await clientRig(server).plan()).toMatchObject({ calls: [{ toolId: 'clock.now' }] });
    expect(server.plans[1]!.textsOf('assistant')).toEqual([text]);
    expect(server.plans[1]!.notes).toContain('nothing ran');
  });

  it('is a failure the third time', async () => {
    server.onRequest(() => say('clock_now()'));
    expect(await clientRig(server).plan()).toMatchObject({
      reason: 'broken',
      cause: expect.stringContaining('as text'),
    });
    expect(server.plans).toHaveLength(3);
  });

  it('is not seen in a plan that only names a tool', async () => {
    server.onPlan(say('done. No need for clock_now here.'));
    await clientRig(server).plan();
    expect(server.plans).toHaveLength(1);
  });
});

it("tries again after Groq's tool_use_failed, in the stream or before it", async () => {
  const error = { error: { code: 'tool_use_failed', message: 'Failed to call a function.' } };
  server.onPlan(raw(delta({ role: 'assistant' }), error), httpError(400, error), call('clock_now'));
  const rig = clientRig(server);
  expect(await rig.retrying(rig.plan())).toMatchObject({ calls: [{ toolId: 'clock.now' }] });
});

it("never puts a call straight after the agent's own words", async () => {
  const [system, question, round] = conversation(1).messages.map((message) => ({
    ...message,
    earlier: false,
  }));
  await clientRig(server).plan({
    messages: [system!, question!, { role: 'assistant', text: 'OK to do it?' }, round!],
  });
  expect(server.plans[0]!.body.messages.map(({ role }) => role[0]).join('')).toBe('suauatt');
});

describe('reasoning that came with a call', () => {
  const detail = (text: string, more = {}) => ({ type: 'reasoning.text', index: 0, text, ...more });
  const sealed = { type: 'reasoning.encrypted', index: 0, data: 'c2ln' };
  const fields = {
    reasoning_content: 'I need the time.',
    reasoning_details: [detail('ab', { signature: 's' }), sealed],
  };

  async function history(rig: ReturnType<typeof clientRig>): Promise<ChatMessage[]> {
    server.onPlan(
      raw(
        delta({ reasoning_content: 'I need ', reasoning_details: [detail('a')] }),
        delta({
          reasoning_content: 'the time.',
          reasoning_details: [detail('b', { signature: 's' }), sealed],
        }),
        delta({ tool_calls: [{ id: 'a', function: { name: 'clock_now', arguments: '{}' } }] }, 'tool_calls'),
      ),
    );
    const result = await rig.plan();
    const calls =
      result.kind === 'completed' ? result.calls.map((made) => ({ ...made, result: 'noon' })) : [];
    return [
      { role: 'user', text: 'time?' },
      { role: 'calls', calls },
    ];
  }

  it('goes back to the model that sent it, and to no other', async () => {
    const messages = await history(clientRig(server));
    await clientRig(server).plan({ messages });
    await clientRig(server, { MODEL_NAME: 'another' }).plan({ messages });
    expect(server.plans[1]!.body.messages[1]).toMatchObject(fields);
    expect(JSON.stringify(server.plans[2]!.body)).not.toContain('reasoning');
  });

  it('is the first thing to go when there is no room', async () => {
    const rig = clientRig(server, { MODEL_CONTEXT_TOKENS: '4096' });
    server.onPlan(
      raw(
        delta(
          {
            reasoning_content: 'so '.repeat(8000),
            tool_calls: [{ id: 'a', function: { name: 'clock_now' } }],
          },
          'stop',
        ),
      ),
    );
    const result = await rig.plan();
    const calls =
      result.kind === 'completed' ? result.calls.map((made) => ({ ...made, result: 'noon' })) : [];
    await rig.plan({
      messages: [
        { role: 'user', text: 'time?' },
        { role: 'calls', calls },
      ],
    });
    expect(server.plans[1]).toMatchObject({ toolResults: ['noon'] });
    expect(server.plans[1]!.tokens).toBeLessThan(1000);
  });

  it('stays away from a server that refuses it', async () => {
    const rig = clientRig(server);
    const messages = await history(rig);
    refuse(
      ({ body }) => 'reasoning_content' in body.messages[1]!,
      'reasoning_content: Extra inputs are not permitted',
      422,
    );
    expect(await rig.plan({ messages })).toMatchObject(completed);
  });
});
