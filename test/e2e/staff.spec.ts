import { Conversations } from '../../src';
import { TwospeedClient } from '../../src/client';
import { KEYS, StoppedClock, question } from '../support/authority';
import { until } from '../support/peer';
import { PuppetSkill } from '../support/puppet-skill';
import { call, calls, say } from '../support/scripted-model';
import { tablesThatMention } from '../support/stored';
import { type ServerOptions, useServers } from '../support/test-server';
import { WebhookReceiver } from '../support/webhook-receiver';

const start = useServers();
const DAY_MS = 86_400_000;

async function shop(options: ServerOptions = {}) {
  const refund = new PuppetSkill('shop.refund', { policy: 'review' });
  const pay = new PuppetSkill('shop.pay', { policy: 'confirm' });
  const order = new PuppetSkill('shop.order', { effect: 'read', slow: true });
  const note = new PuppetSkill('shop.note');
  const server = await start({
    ...options,
    twospeed: { skills: [refund, pay, order, note] },
    env: { ...KEYS, ...options.env },
  });
  const chatIn = (id: string) => server.chat({ speaker: 'Ana', pace: 'none' }, { id, key: 'client-key' });
  const admin = () => new TwospeedClient({ url: server.url, key: 'admin-key' });
  /** @returns the approval that the call waits for. */
  const request = async (id: string, tool = 'shop_refund', args = {}) => {
    const chat = chatIn(id);
    server.model.onPlan(call(tool, args));
    const { turn_id } = await chat.say('see to my order');
    return chat.until('approval', (approval) => approval.turn_id === turn_id);
  };
  const prompts = () =>
    [server.model.plans, server.model.answers].map((all) => JSON.stringify(all.at(-1)?.body));
  return { server, chat: chatIn('ana'), chatIn, admin, request, prompts, refund, order, note };
}

describe('the waiting list', () => {
  it('has what is pending in every conversation, oldest first, in pages, also after a restart', async () => {
    const { server, chatIn, admin, request } = await shop();
    const first = await request('zoe');
    const answered = await request('bo', 'shop_refund', { state: 'pending' });
    const second = await request('ana', 'shop_refund', { order: 'A1' });
    await request('erased');
    const third = await request('ana', 'shop_refund', { order: 'B2' });
    const fourth = await request('bo', 'shop_pay');
    await admin().answerApproval('bo', answered.approval_id, { approve: false });
    await admin().erase('erased');
    await chatIn('zoe').ask('what are your hours?');
    await server.restart();

    const listed = (conversation_id: string, { type, cursor, at, ...approval }: typeof first) => ({
      ...approval,
      conversation_id,
      asked_at: at,
    });
    const page = await admin().approvals({ limit: 3 });
    expect(page.approvals).toEqual([listed('zoe', first), listed('ana', second), listed('ana', third)]);
    const { approvals, cursor } = await admin().approvals({ after: page.cursor });
    expect(approvals).toEqual([listed('bo', fourth)]);
    expect(await admin().approvals({ after: cursor })).toEqual({ approvals: [], cursor });
  });

  it('shows a changed deadline, and keeps the place', async () => {
    const { chat, admin, request } = await shop();
    await request('ana', 'shop_pay');
    await request('bo');
    await chat.say('what time is it?', { speaker: 'Bo' });
    const { expires_at } = await question(chat, 1);
    expect((await admin().approvals()).approvals).toMatchObject([
      { conversation_id: 'ana', expires_at },
      { conversation_id: 'bo' },
    ]);
  });

  it('ends a page early when the arguments are large', async () => {
    const { admin, request } = await shop();
    for (let n = 0; n < 20; n++) await request(`c${n}`, 'shop_refund', { note: 'é'.repeat(30_000) });
    const page = await admin().approvals();
    const rest = await admin().approvals({ after: page.cursor });
    expect([page.approvals.length, rest.approvals.length]).toEqual([17, 3]);
  });
});

describe('the routes', () => {
  it('are for the right keys only', async () => {
    const { server, admin } = await shop();
    const { token } = await admin().createToken('ana', { speaker: 'Ana' });
    const statuses = async (key: string, id = 'ana') => [
      (await server.request('POST', `/v1/conversations/${id}/bubbles`, { text: 'hi' }, { key })).status,
      (await server.request('PUT', `/v1/conversations/${id}/handover`, { to: 'staff' }, { key })).status,
      (await server.request('GET', '/v1/approvals', undefined, { key })).status,
    ];
    for (const key of [token, 'reflex-key', 'edge-key']) expect(await statuses(key)).toEqual([403, 403, 403]);
    expect(await statuses('client-key', 'edge:mac:1')).toEqual([403, 403, 403]);
    expect((await admin().read(null)).events).toEqual([]);
    expect(await statuses('client-key')).toEqual([202, 200, 403]);
    expect(await statuses('admin-key', 'edge:mac:1')).toEqual([202, 200, 200]);
  });

  it('name a bad field, as the library does', async () => {
    const { server, chat, admin } = await shop({ env: { MAX_TEXT_CHARS: '20' } });
    for (const staff of [admin(), server.app.get(Conversations)]) {
      for (const [field, refused] of [
        ['text', () => staff.say('ana', ' \n')],
        ['text', () => staff.say('ana', 'x'.repeat(21))],
        ['text', () => staff.say('ana', undefined as never)],
        ['author', () => staff.say('ana', 'hi', { author: '' })],
        ['id', () => staff.say('x'.repeat(201), 'hi')],
        ['to', () => staff.handOver('ana', 'Sam' as never)],
        ['limit', () => staff.approvals({ limit: 0 })],
        ['after', () => staff.approvals({ after: -1 })],
        ['approve', () => staff.answerApproval('ana', 'a', {} as never)],
      ] as const)
        await expect(refused()).rejects.toMatchObject({ status: 400, problem: { errors: [{ field }] } });
    }
    expect((await chat.sync()).events).toEqual([]);
  });

  it('are all in the library, which may approve a review', async () => {
    const { server, chat, request, refund } = await shop();
    const staff = server.app.get(Conversations);
    const { approval_id, turn_id } = await request('ana');
    expect(await staff.handOver('ana', 'staff')).toEqual({ handled_by: 'staff' });
    const { bubble_id } = await staff.say('ana', 'One moment.', { author: 'Sam' });
    expect((await staff.approvals()).approvals).toMatchObject([{ conversation_id: 'ana', approval_id }]);
    const answer = () =>
      staff.answerApproval('ana', approval_id, { approve: true, speaker: 'Sam', reason: 'broken' });
    expect(await answer()).toMatchObject({ state: 'granted', answered_by: 'Sam', reason: 'broken' });
    await expect(answer()).rejects.toMatchObject({ status: 409 });
    await staff.handOver('ana', 'agent');
    await chat.ended(turn_id);
    expect(refund.runs).toHaveLength(1);
    expect(chat.of('bubble')).toContainEqual(expect.objectContaining({ bubble_id, author: 'Sam' }));
  });
});

describe('a bubble from outside', () => {
  it("is said once for each id, also after a restart, and a message's id is another", async () => {
    const { server, chat } = await shop();
    const post = async (id?: string) => {
      const { status, body } = await server.request(
        'POST',
        `${chat.path}/bubbles`,
        { text: 'Shipped.', id },
        { key: 'client-key' },
      );
      return `${status} ${String(body.bubble_id)}`;
    };
    expect((await Promise.all([post('1'), post('1')])).sort()).toEqual(['200 b_1', '202 b_1']);
    await server.restart();
    expect([await post('1'), await post(), await post()]).toEqual(['200 b_1', '202 b_2', '202 b_3']);
    expect(await chat.ask('where is it now?', { id: '1' })).toEqual(['ok']);
    expect(chat.of('bubble')[0]).toMatchObject({ kind: 'notice', turn_id: null, text: 'Shipped.' });
  });

  it('leaves a turn at work, and is known to its answer', async () => {
    const { server, chat, admin, order, prompts } = await shop();
    server.model.onPlan(call('shop_order', {}));
    const { turn_id } = await chat.say('where is my order?');
    const run = await order.started();
    await admin().say('ana', 'Your order has shipped.');
    run.finish();
    expect((await chat.ended(turn_id)).state).toBe('completed');
    for (const prompt of prompts()) expect(prompt).toContain('Your order has shipped.');
  });
});

describe('a handover', () => {
  it('cancels the work in progress, says what was done, and keeps the messages that were waiting', async () => {
    const { server, chat, admin, order, prompts } = await shop();
    server.model.onPlan(calls(call('shop_note', {}), call('shop_order', {})));
    const working = await chat.say('note that, and find my order');
    const run = await order.started();
    const queued = await chat.say('and where is my teapot?', { speaker: 'Bo' });
    await admin().handOver('ana', 'staff');
    expect(await chat.ended(working.turn_id)).toMatchObject({
      state: 'cancelled',
      outcome: { done: [{ skill_id: 'shop.note' }] },
    });
    expect([(await chat.ended(queued.turn_id)).state, run.context.signal.aborted]).toEqual([
      'cancelled',
      true,
    ]);
    expect([chat.texts('notice').join(), chat.texts('reply')]).toEqual([
      expect.stringContaining('shop.note'),
      [],
    ]);
    await admin().handOver('ana', 'agent');
    await chat.ask('what are your hours?');
    for (const prompt of prompts()) expect(prompt).toMatch(/find my order.*teapot.*what are your hours/);
  });

  it('voids a question to the person, so that a yes to staff runs nothing', async () => {
    const { chat, admin, request } = await shop();
    const { turn_id } = await request('ana', 'shop_pay');
    await admin().handOver('ana', 'staff');
    await chat.say('yes');
    await chat.ended(turn_id);
    expect([chat.of('approval').at(-1)?.state, chat.of('skill')]).toEqual(['void', []]);
  });

  it('silences the agent over a restart, and then both models know what was said and by whom', async () => {
    const { server, chat, admin, prompts } = await shop();
    await admin().handOver('ana', 'staff');
    await admin().handOver('ana', 'staff');
    const silent = { reflex: null, turn_id: null };
    for (const text of ['my teapot came broken', 'hold on', 'go on', 'stop'])
      expect(await chat.say(text)).toMatchObject(silent);
    await admin().say('ana', 'I will send another.', { author: 'Sam' });
    await server.restart();
    expect(await chat.say('a blue one please')).toMatchObject(silent);
    expect(await chat.view()).toMatchObject({ handled_by: 'staff', state: 'idle' });
    await admin().handOver('ana', 'agent');
    await chat.sync();
    expect(chat.of('handover').map(({ to }) => to)).toEqual(['staff', 'agent']);
    expect([chat.of('turn'), chat.of('bubble').length, server.model.requests]).toEqual([[], 1, []]);

    await chat.ask('when will it come?');
    for (const prompt of prompts())
      expect(prompt).toMatch(
        /Staff took.*came broken.*Sam.*send another.*a blue one.*handed.*when will it come/,
      );
    expect(JSON.stringify(server.model.answers.at(-1)?.body)).not.toMatch(
      /"assistant","content":"I will send/,
    );
  });

  it('lets a reminder through', async () => {
    const { server, chat, admin } = await shop();
    server.model.onPlan(call('reminders_add_item', { item: 'stretch', when: 'in 3 seconds' }));
    await chat.ask('remind me to stretch');
    await admin().handOver('ana', 'staff');
    expect((await chat.bubble('notice')).text).toContain('stretch');
  });

  it('is erased with its conversation', async () => {
    const { server, chatIn, admin } = await shop();
    await admin().handOver('ana', 'staff');
    await admin().say('ana', 'About your teapot.', { author: 'Samira', id: 'teapot' });
    await admin().erase('ana');
    for (const word of ['teapot', 'Samira']) expect(await tablesThatMention(server, word)).toEqual([]);
    expect(await chatIn('ana').ask('what are your hours?')).toEqual(['ok']);
  });

  it('outlasts RETENTION_DAYS, while what was said does not', async () => {
    const clock = new StoppedClock();
    const { server, chat, admin } = await shop({ clock });
    await admin().handOver('ana', 'staff');
    await chat.say('my teapot came broken');
    await admin().say('ana', 'Which teapot?', { author: 'Samira', id: 'teapot' });
    expect(await tablesThatMention(server, 'Samira')).not.toEqual([]);
    clock.time += 3 * DAY_MS;
    await server.restart({ RETENTION_DAYS: '1' });
    await until(() => server.logs.find(({ msg }) => msg === 'Old messages were erased'));
    for (const word of ['teapot', 'Samira']) expect(await tablesThatMention(server, word)).toEqual([]);
    expect(await chat.view()).toMatchObject({ handled_by: 'staff' });
  });

  it('goes to a webhook, as does the bubble with its author', async () => {
    const receiver = await new WebhookReceiver().listen();
    try {
      const server = await start({ env: receiver.env });
      const staff = server.app.get(Conversations);
      await staff.handOver('ana', 'staff');
      await staff.say('ana', 'Sam here.', { author: 'Sam' });
      await receiver.expectAllOf(server);
      expect(receiver.events).toMatchObject([{ type: 'handover', to: 'staff' }, { author: 'Sam' }]);
    } finally {
      await receiver.close();
    }
  });
});

describe('conversation.hand_over', () => {
  const env = { HANDOVER: 'true' };

  it('is offered only with HANDOVER', async () => {
    const { server, chat } = await shop();
    await chat.ask('let me talk to a human');
    expect(server.model.plans[0]?.toolNames).not.toContain('conversation_hand_over');
  });

  it('tells the person, and leaves the conversation with staff', async () => {
    const { server, chat, note } = await shop({ env });
    server.model
      .onPlan(calls(call('conversation_hand_over', {}), call('shop_note', {})))
      .onAnswer(say('never said'));
    const { turn_id } = await chat.say('I want your manager');
    await chat.ended(turn_id);
    expect(chat.of('handover')).toMatchObject([{ to: 'staff' }]);
    expect([...chat.texts('notice'), ...chat.texts('reply')].join()).toMatch(
      /^I'm passing you to a member of staff\./,
    );
    expect([note.runs, (await chat.say('hello?')).turn_id]).toEqual([[], null]);
  });

  it('works with no model', async () => {
    const { server, chat } = await shop({ model: false });
    await chat.ask('can I talk to a human please?');
    await server.restart(env);
    await chat.ask("I don't want to talk to a human");
    expect([chat.of('skill'), chat.of('handover')]).toEqual([[], []]);
    await chat.ask('can I talk to a human please?');
    expect(await chat.view()).toMatchObject({ handled_by: 'staff' });
  });
});

it("shows a browser the handover and the author, and nothing of an approval that is staff's", async () => {
  const { server, admin, request } = await shop({ env: { VALUES: 'be kind', VALUES_CHECK: 'true' } });
  const { token } = await admin().createToken('ana', { speaker: 'Ana' });
  server.model.onRequest(({ system }) => (system.includes('go against') ? say('no') : undefined));
  server.model.onPlan(call('shop_note', {}));
  const { approval_id, turn_id } = await request('ana', 'shop_refund', { iban: 'NO93' });
  const page = server.chat({ pace: 'none' }, { id: 'ana', key: token });
  expect(await page.ask('what are your hours?')).toEqual(['ok']);
  await admin().handOver('ana', 'staff');
  await admin().say('ana', 'Checking.', { author: 'Sam' });
  await admin().answerApproval('ana', approval_id, { approve: true, speaker: 'Vera', reason: 'a regular' });
  await admin().handOver('ana', 'agent');
  await page.ended(turn_id);
  const secrets = /values_check|Vera|a regular|NO93/g;
  expect(new Set(JSON.stringify(await admin().read('ana')).match(secrets)).size).toBe(4);
  expect(JSON.stringify([page.events, await page.view()])).not.toMatch(secrets);
  expect(page.of('handover')).toHaveLength(2);
  expect(page.of('bubble').slice(-3)).toMatchObject([
    { author: 'Sam' },
    { kind: 'notice' },
    { kind: 'reply' },
  ]);
});
