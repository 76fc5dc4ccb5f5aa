import { DONE, call, calls, delta, finish, gate, raw, say } from '../../test/support/scripted-model';
import { clientRig, useScriptedModel } from '../../test/support/scripted-model/client-rig';
import { MAX_CALLS_PER_REPLY, MAX_OUTPUT_CHARS } from './streamed-reply';

const server = useScriptedModel();

const text = (content: string) => delta({ content });
const toolDelta = (fields: object, name?: string, args?: unknown) =>
  delta({ tool_calls: [{ ...fields, function: { name, arguments: args } }] });
const broken = (cause: RegExp) => ({ kind: 'failed', reason: 'broken', cause: expect.stringMatching(cause) });

describe('text', () => {
  it('is passed on as it arrives', async () => {
    const rest = gate();
    server.onAnswer(say(['Hello', rest, ' there']));
    const result = await clientRig(server).ask({ purpose: 'answer', onText: () => rest.open() });
    expect(result).toEqual({ kind: 'completed', text: 'Hello there', calls: [] });
  });

  it('skips comments, empty choices and choices with no delta', async () => {
    const noise = [': waiting\n\n', { choices: [] }, {}, { choices: [{ index: 0 }] }, 'data: null\n\n'];
    server.onAnswer(
      raw(...noise, text('a'), ...noise, text('b'), finish(), { choices: [], usage: {} }, DONE),
    );
    expect(await clientRig(server).answer()).toMatchObject({ kind: 'completed', text: 'ab' });
  });

  it('is read from a list of parts, without the thinking in it', async () => {
    const parts = [
      { type: 'thinking', thinking: [{ type: 'text', text: 'hm' }] },
      { type: 'text', text: 'Do not' },
    ];
    server.onAnswer(raw(delta({ content: parts }), text(' feed them bread.'), finish()));
    expect(await clientRig(server).answer()).toMatchObject({ text: 'Do not feed them bread.' });
  });

  it('is taken back when it turns out to have been reasoning, and held back from then on', async () => {
    server.onAnswer(say(['plan', ' more', '</think>', 'Hello']));
    const rig = clientRig(server);
    const given: string[] = [];
    const ask = () => rig.ask({ onText: (more) => given.push(more), takeBack: () => given.push('|') > 0 });
    expect([await ask(), await ask()]).toMatchObject([{ text: 'Hello' }, { text: 'Hello' }]);
    expect(given.join('')).toBe('plan more|HelloHello');
    server.onAnswer(say(['No reasoning', ' this time.']));
    await ask();
    expect(given.at(-1)).toBe('No reasoning this time.');
  });

  it('keeps an answer that the token limit cut short', async () => {
    server.onAnswer(raw(text('It is a long'), finish('length')));
    expect(await clientRig(server).answer()).toMatchObject({ kind: 'completed', text: 'It is a long' });
  });

  it.each([
    ['whole', ['<think>secret</think>\n\nHi <b> 1 <']],
    ['split at every character', Array.from('<think>a < secret</think>\n\nHi <b> 1 <')],
    ['in the middle', ['Hi <th', 'ink>secret</', 'think><b> 1 <']],
    ['never closed', ['Hi <b> 1 <<think>secret</thi']],
    ['closed but never opened', ['</think>Hi <b> 1 <']],
  ])('never shows a think block: %s', async (_, chunks) => {
    server.onAnswer(say(chunks));
    const rig = clientRig(server);
    expect(await rig.answer()).toMatchObject({ kind: 'completed', text: 'Hi <b> 1 <' });
    expect(rig.heard.join('')).toBe('Hi <b> 1 <');
  });

  it.each([
    ['only a think block', say('<think>hm</think>\n'), /nothing visible/],
    ['a think block that never closes', say('<think>hm'), /nothing visible/],
    ['only reasoning', raw(delta({ reasoning_content: 'hm' }), finish()), /nothing visible/],
    ['the token limit and no text', raw(finish('length'), DONE), /MODEL_MAX_OUTPUT_TOKENS/],
    ['an empty 200', raw(), /no finish reason.*OPENAI_BASE_URL/],
    ['a web page', raw('<html>Welcome</html>'), /OPENAI_BASE_URL/],
    ['an event that is not JSON', raw('data: {oops\n\n'), /SyntaxError/],
    ['the finish reason "error"', raw(finish('error')), /gave up/],
    ['too much output', say('x'.repeat(MAX_OUTPUT_CHARS + 1)), /wrote over/],
  ])('fails an answer with %s', async (_, script, cause) => {
    server.onAnswer(script);
    const rig = clientRig(server);
    expect(await rig.answer()).toEqual(broken(cause));
    expect(rig.heard).toEqual([]);
    expect(rig.warnings()).toHaveLength(1);
  });

  it.each([
    ['delta.refusal', raw(delta({ refusal: 'I cannot help.' }), finish())],
    ['a content filter', raw(finish('content_filter'))],
  ])('reports a refusal by %s', async (_, script) => {
    server.onAnswer(script);
    expect(await clientRig(server).answer()).toMatchObject({ kind: 'failed', reason: 'refused' });
  });
});

describe('tool calls', () => {
  const NOW = 'clock_now';
  const ADD = 'reminders_add_item';

  async function callsFrom(...chunks: object[]) {
    server.onPlan(raw(...chunks, finish('tool_calls'), DONE));
    const result = await clientRig(server).plan();
    if (result.kind !== 'completed') throw new Error(JSON.stringify(result));
    return result.calls;
  }

  it('come back under their skill ids, and an unknown name as it is', async () => {
    server.onPlan(calls(call(ADD, { item: 'figs' }, 'a'), call('launch', {}, 'b')));
    expect(await clientRig(server).plan()).toEqual({
      kind: 'completed',
      text: '',
      calls: [
        { id: 'a', toolId: 'reminders.add_item', arguments: '{"item":"figs"}' },
        { id: 'b', toolId: 'launch', arguments: '{}' },
      ],
    });
  });

  const [A, B] = ['{"n":1}', '{"n":2}'];
  const [START, END_A, END_B] = ['{"n":', '1}', '2}'];
  type Delta = Parameters<typeof toolDelta>;
  // prettier-ignore
  it.each<[string, Delta[]]>([
    ['no index', [[{ id: 'a' }, ADD, START], [{}, undefined, END_A], [{ id: 'b' }, ADD, B]]],
    ['index 0 for all', [[{ id: 'a', index: 0 }, ADD, A], [{ id: 'b', index: 0 }, ADD, START], [{ index: 0 }, '', END_B]]],
    ['ids, interleaved', [[{ id: 'a' }, ADD, START], [{ id: 'b' }, ADD, B], [{ id: 'a' }, undefined, END_A]]],
    ['no ids, interleaved', [[{ index: 0 }, ADD, START], [{ index: 1 }, ADD, B], [{ index: 0 }, undefined, END_A]]],
    ['empty ids', [[{ id: '', index: 0 }, ADD, A], [{ id: '', index: 1 }, ADD, B]]],
    ['one id for all', [[{ id: 'a', index: 0 }, ADD, A], [{ id: 'a', index: 1 }, ADD, B]]],
    ['an id that comes late', [[{ index: 0 }, ADD, ''], [{ id: 'a', index: 0 }, '', A], [{ index: 1 }, ADD, B]]],
    ['order alone', [[{}, ADD, A], [{}, ADD, B]]],
    ['order alone, names first', [[{}, ADD, ''], [{}, undefined, A], [{}, ADD, ''], [{}, undefined, B]]],
    ['the name in every delta', [[{ id: 'a', index: 0 }, ADD, START], [{ index: 0 }, ADD, END_A], [{ index: 0 }, ADD, ''], [{ index: 1 }, ADD, START], [{ index: 1 }, ADD, END_B]]],
    ['a name in pieces', [[{ id: 'a', index: 0 }, 'reminders_'], [{ index: 0 }, 'add_item', A], [{ id: 'b', index: 1 }, ADD, B]]],
    ['arguments as objects', [[{ id: 'a' }, ADD, { n: 1 }], [{ id: 'b' }, ADD, { n: 2 }]]],
  ])('are told apart with %s', async (_, deltas) => {
    const found = await callsFrom(...deltas.map((parts) => toolDelta(...parts)));
    const expected = (args: string) => ({ id: expect.stringMatching(/./), toolId: 'reminders.add_item', arguments: args });
    expect(found).toEqual([expected(A), expected(B)]);
    expect(found[0]!.id).not.toBe(found[1]!.id);
  });

  it('take an empty string, or nothing, for no arguments', async () => {
    expect(await callsFrom(toolDelta({}, NOW, ''), toolDelta({}, ADD))).toMatchObject([
      { toolId: 'clock.now', arguments: '{}' },
      { toolId: 'reminders.add_item', arguments: '{}' },
    ]);
  });

  it('keep broken arguments as written, for the planner to be told about', async () => {
    expect(await callsFrom(toolDelta({ id: 'a' }, ADD, '{"item":'))).toMatchObject([
      { arguments: '{"item":' },
    ]);
  });

  it('count with the finish reason "stop"', async () => {
    server.onPlan(raw(toolDelta({ id: 'a' }, NOW, '{}'), finish('stop')));
    expect(await clientRig(server).plan()).toMatchObject({ calls: [{ toolId: 'clock.now' }] });
  });

  it('have their extra fields sent back unchanged', async () => {
    const extra = { extra_content: { google: { thought_signature: 'c2ln', other: null } } };
    const [first] = await callsFrom(
      toolDelta({ id: 'a', index: 0, ...extra }, NOW, '{'),
      toolDelta({ index: 0, extra_content: null }, undefined, '}'),
    );
    await clientRig(server).plan({ messages: [{ role: 'calls', calls: [{ ...first!, result: 'noon' }] }] });
    expect(server.plans[1]!.toolCalls).toEqual([
      { id: 'a', type: 'function', function: { name: NOW, arguments: '{}' }, ...extra },
    ]);
  });

  it.each([
    ['an error in the stream', [{ error: { message: 'overloaded' } }, finish('tool_calls')], /error inside/],
    ['an error after the finish reason', [finish('tool_calls'), { error: 'oops' }], /error inside/],
    ['no finish reason', [DONE], /no finish reason/],
    ['the token limit', [finish('length')], /ran out of tokens/],
  ])('are dropped after %s', async (_, ending, cause) => {
    server.onPlan(raw(toolDelta({ id: 'a' }, NOW, '{}'), ...ending));
    expect(await clientRig(server).plan()).toEqual(broken(cause));
    expect(server.requests).toHaveLength(1);
  });

  it('are bounded in number, and the connection is closed', async () => {
    server.onPlan(calls(...Array.from({ length: MAX_CALLS_PER_REPLY + 1 }, () => call(NOW)), gate()));
    expect(await clientRig(server).plan()).toEqual(broken(/tool calls at once/));
    await server.plans[0]!.closed;
    expect(server.plans[0]!.hungUp).toBe(true);
  });

  it('may be none at all, unless the model never stopped thinking', async () => {
    server.onPlan(raw(finish()), say('<think>nothing to do</think>'), say('<think>first I will'));
    const rig = clientRig(server);
    expect(await rig.plan()).toEqual({ kind: 'completed', text: '', calls: [] });
    expect(await rig.plan()).toEqual({ kind: 'completed', text: '', calls: [] });
    expect(await rig.plan()).toEqual(broken(/nothing visible/));
  });
});
