import {
  DONE,
  Script,
  call,
  delta,
  final,
  finish,
  gate,
  httpError,
  raw,
  say,
  stall,
} from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();
const env = { READ_AHEAD: undefined, PLAN_GREETINGS: undefined, REFLEX_REACTIONS: 'off' };
const RAMBLE = 'Well, there is a great deal to say about that. '.repeat(10);
const ADD = call('reminders_add_item', { list: 'shopping', item: 'figs' });
const after = (text: string, { steps }: Script) =>
  new Script([...raw(delta({ content: text }), 50).steps, ...steps]);

async function ask(server: Awaited<ReturnType<typeof start>>, text: string) {
  const chat = server.chat({ pace: 'none' });
  await chat.say(text);
  expect((await chat.ended()).state).toBe('completed');
  return chat;
}

it('reads the weather ahead, under a grant, while the planner is still silent', async () => {
  const server = await start({ env });
  const planner = gate();
  server.model.onRequest(({ isPlan, toolCalls }) => {
    if (!isPlan) return undefined;
    return (toolCalls.length > 0 ? say('done') : call('weather_forecast', { location: 'Oslo' })).after(
      planner,
    );
  });
  server.model.onAnswer(({ text }) => say(text.includes('Weather for Oslo') ? 'Cloudy.' : 'No idea.'));
  const chat = server.chat({ pace: 'none' });

  await chat.say("what's the weather in Oslo?");
  while (!server.model.answers.some(({ text }) => text.includes('Weather for Oslo')))
    await server.model.answerAt(server.model.answers.length);
  expect((await chat.sync()).texts('reply')).toEqual([]);
  planner.open();
  await chat.ended();

  expect(chat.texts('reply')).toEqual(['Cloudy.']);
  expect(chat.of('skill')).toMatchObject([{ skill_id: 'weather.forecast', status: 'success', ahead: true }]);
  expect((await server.request('GET', '/metrics')).text).toContain(
    'grants_total{skill="weather.forecast",policy="allow"} 1',
  );
});

it('signs a call that the model did not make, for a server that wants that', async () => {
  const server = await start({ env });
  server.model.onRequest(({ isPlan, toolCalls }) => {
    if (isPlan && toolCalls.length === 0) return call('clock_now');
    const unsigned = toolCalls.some(
      (one) => !JSON.stringify(one).includes('skip_thought_signature_validator'),
    );
    return unsigned
      ? httpError(400, 'Function call is missing a thought_signature in functionCall parts.')
      : undefined;
  });
  await ask(server, 'what time is it?');
  expect(server.model.plans.at(-1)!.toolCalls).toMatchObject([{ extra_content: { google: {} } }]);
});

it('asks for no closing plan after calls that the planner says are all', async () => {
  const server = await start({ env });
  server.model.onPlan(final(ADD));
  expect((await ask(server, 'add figs to my shopping list')).of('skill')).toMatchObject([
    { status: 'success' },
  ]);
  expect(server.model.requests.map(({ isPlan }) => isPlan)).toEqual([true, false]);
});

it('asks again when the planner announces its calls and makes none', async () => {
  const server = await start({ env });
  server.model.onPlan(say('final'), ADD);
  expect((await ask(server, 'figs, please')).of('skill')).toHaveLength(1);
});

describe('a planner that rambles', () => {
  it('is hung up on, and the answer goes out', async () => {
    const server = await start({ env });
    server.model.onPlan(stall(RAMBLE));
    expect((await ask(server, 'tell me about owls')).texts('reply')).toEqual(['ok']);
    await server.model.plans[0]!.closed;
    expect(server.model.plans).toMatchObject([{ hungUp: true }]);
  });

  it.each([
    ['follows a short preamble', [after(RAMBLE.slice(0, 200), ADD)]],
    [
      'comes before long talk',
      [new Script([ADD.steps[0]!, ...raw(delta({ content: RAMBLE }), 50, finish(), DONE).steps])],
    ],
    ['is written as text', [say([`<tool_call>${RAMBLE}`, 50]), ADD]],
  ])('keeps a call that %s', async (_, plans) => {
    const server = await start({ env });
    server.model.onPlan(...plans);
    expect((await ask(server, 'figs, please')).of('skill')).toHaveLength(1);
  });

  it('is told from one whose reasoning has no opening tag', async () => {
    const server = await start({ env });
    server.model.onPlan(after(RAMBLE, after('</think>', ADD))).onAnswer(say('Hm.</think>ok'));
    expect((await ask(server, 'figs, please')).of('skill')).toHaveLength(1);
  });
});
