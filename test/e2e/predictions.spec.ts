import { Conversations } from '../../src/conversation/conversations';
import { ASK_SKILL_ID } from '../../src/skills/skill';
import { useJsonFiles } from '../support/json-files';
import { type PuppetOptions, PuppetSkill } from '../support/puppet-skill';
import {
  DONE,
  PREDICTIONS,
  calls,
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
import { type Env, useServers } from '../support/test-server';

const start = useServers();
const PROFILES = useJsonFiles()({
  careful: { SKILLS_CONFIRM: 'order.*' },
  locked: { SKILLS_DENY: 'order.*' },
});
const env = { ...PREDICTIONS, PROFILES, REFLEX_REACTIONS: 'off' };
const find = (n: number) => call('order_find', { n });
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

/** "Order 1" predicts `order.find`. The planner finds that order unless it has been shown it. */
async function shop(options: PuppetOptions = {}, more: Env = {}) {
  const order = Object.assign(new PuppetSkill('order.find', { effect: 'read', ...options }), {
    predict: (text: string) => (text.startsWith('order') ? { n: Number(text.at(-1)) } : undefined),
  });
  const pay = new PuppetSkill('bank.pay', { slow: true, policy: 'confirm' });
  const server = await start({ env: { ...env, ...more }, skills: [order, pay] });
  server.model.onRequest(({ isPlan, lastUser, toolResults }) => {
    if (!isPlan || !lastUser.startsWith('order')) return undefined;
    const n = Number(lastUser.at(-1));
    return toolResults.join().includes(`:${n}}`) ? say('done') : find(n);
  });
  server.model.onAnswer(({ text }) =>
    say(`Told ${text.match(/(?<=Ran order\S+ \S+:)\d/g)?.join() ?? 'nothing'}.`),
  );
  return { server, order, pay, chat: server.chat({ pace: 'none' }) };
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

describe('a read that is running ahead', () => {
  async function running() {
    const all = await shop({ slow: true });
    await all.chat.say('order 1');
    return { ...all, run: await all.order.started() };
  }

  it('is aborted by a stop, and nothing is told', async () => {
    const { chat, run } = await running();
    await chat.say('stop');
    expect(await chat.ended()).toMatchObject({ state: 'cancelled' });
    expect([run.context.signal.aborted, chat.texts('reply'), chat.texts('notice')]).toEqual([true, [], []]);
  });

  it('outlasts a pause, whose end the answer waits for', async () => {
    const { chat, run, order } = await running();
    await chat.send('pause');
    run.finish();
    await chat.until('skill');
    expect((await chat.sync()).texts('reply')).toEqual([]);
    await chat.send('resume');
    await chat.ended();
    expect([chat.texts('reply'), order.runs.length]).toEqual([['Told 1.'], 1]);
  });

  it('is given up at a steer', async () => {
    const { chat, run, order } = await running();
    await chat.say('order 2');
    (await order.started(1)).finish();
    await chat.ended();
    expect([run.context.signal.aborted, chat.texts('reply')]).toEqual([true, ['Told 2.']]);
    expect(chat.of('skill').map(({ ahead }) => ahead)).toEqual([true, undefined]);
  });

  it('is planned anew after a restart, with no notice', async () => {
    const { server, chat, order } = await running();
    const restarted = server.restart();
    (await order.started(1)).finish();
    await restarted;
    await chat.ended();
    expect([chat.texts('reply'), chat.texts('notice')]).toEqual([['Told 1.'], []]);
  });
});

describe('a predicted read', () => {
  it('waits for the approval that the profile wants', async () => {
    const { chat, order } = await shop();
    await chat.say('order 1', { profile: 'careful' });
    await chat.until('approval');
    expect(order.runs).toEqual([]);
    expect(await chat.ask('yes')).toEqual(['Told 1.']);
  });

  it.each([
    ['a profile denies it', { profile: 'locked' }],
    ['the speaker is a guest', { speaker: 'Bo' }],
  ])('never runs if %s', async (_, fields) => {
    const { chat, order } = await shop({}, { OWNERS: 'Ana', GUEST_SKILLS: 'clock.*' });
    expect(await chat.ask('order 1', { speaker: 'Ana', ...fields })).toEqual(['Told nothing.']);
    expect(order.runs).toEqual([]);
  });

  it('of a hidden skill is shown to no writer, then or later', async () => {
    const { server, chat } = await shop({}, { SKILLS_HIDDEN: 'order.*' });
    await chat.ask('order 1');
    await chat.ask('what was that?');
    expect(chat.of('skill')).toMatchObject([{ ahead: true, status: 'success' }]);
    expect(server.model.answers.map(({ text }) => text).join()).not.toContain('Ran order');
  });

  it('is not told when the planner calls something else', async () => {
    const { server, chat, order } = await shop();
    server.model.onRequest(() => undefined).onPlan(final(find(2)));
    expect(await chat.ask('order 1')).toEqual(['Told 2.']);
    expect(order.runs.map(({ args }) => args.n)).toEqual([1, 2]);
  });
});

it('asks about reads one at a time, if they have come to need approval during a pause', async () => {
  const { server, chat } = await shop();
  const planner = gate();
  server.model.onPlan(calls(find(1), find(2)).after(planner));
  server.model.onRequest((request) => (request === server.model.answers[0] ? stall() : undefined));
  await chat.say('look both up');
  const draft = await server.model.answerAt(0);
  await chat.send('pause');
  planner.open();
  await draft.closed;
  await chat.send('resume', { profile: 'careful' });
  for (const index of [0, 1]) {
    const { approval_id } = await chat.until('approval', ({ state }) => state === 'pending', index);
    const { status } = await server.request('POST', `${chat.path}/approvals/${approval_id}`, {
      approve: true,
    });
    expect(status).toBe(200);
  }
  await chat.ended();
  expect(chat.of('approval').map(({ state }) => state)).toEqual(['pending', 'granted', 'pending', 'granted']);
  expect(chat.texts('reply')).toEqual(['Told 1,2.']);
});

it.each(['declined', 'failed', 'unknown'] as const)(
  'asks the planner again when a final call is %s',
  async (status) => {
    const { server, chat, pay } = await shop();
    server.model.onPlan(final(calls(find(1), call('bank_pay'))));
    await chat.say('settle up');
    await chat.until('approval');
    await chat.say(status === 'declined' ? 'no' : 'yes');
    if (status !== 'declined') (await pay.started()).finish({ status, summary: status });
    await chat.ended();
    expect(server.model.plans.map(({ toolResults }) => toolResults[1])).toEqual([
      undefined,
      expect.stringContaining(status),
    ]);
  },
);

describe('"thank you"', () => {
  const ASK = call(ASK_SKILL_ID.replace('.', '_'), { question: 'What should the card say?' });

  it.each([
    ['not planned after a statement', 'It is sent.', say('done'), false, 0],
    ['planned after a question', 'What should it say?', say('done'), false, 1],
    ['planned after a question and then a reminder', 'What should it say?', say('done'), true, 1],
    [
      "planned after the planner's question, however it was worded",
      'Tell me what it should say.',
      ASK,
      false,
      1,
    ],
  ])('is %s', async (_, answer, plan, reminded, plans) => {
    const server = await start({ env });
    server.model.onPlan(plan).onAnswer(say(answer));
    const chat = await ask(server, 'a card for Bo, please');
    if (reminded) await server.app.get(Conversations).notify(chat.id, 'Reminder: stretch');
    server.model.reset();
    expect(await chat.ask('thank you')).toEqual(['ok']);
    expect(server.model.plans).toHaveLength(plans);
  });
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
