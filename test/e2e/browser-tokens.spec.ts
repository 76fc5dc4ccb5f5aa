import { TwospeedClient } from '../../src/client';
import { Conversations } from '../../src/conversation/conversations';
import type { Page } from '../../src/conversation/log/log-feed';
import { KEYS, StoppedClock, question } from '../support/authority';
import { until } from '../support/peer';
import { PuppetSkill } from '../support/puppet-skill';
import { call, calls } from '../support/scripted-model';
import { tablesThatMention } from '../support/stored';
import { type ServerOptions, type TestServer, useServers } from '../support/test-server';

const startServer = useServers();
const start = (options: ServerOptions = {}) => startServer({ ...options, env: { ...KEYS, ...options.env } });
const PATH = '/v1/conversations/shop';

async function visit(
  server: TestServer,
  body: { speaker?: string; ttl_seconds?: number } = {},
  id = 'shop',
  key = 'client-key',
) {
  const backend = new TwospeedClient({ url: server.url, key });
  const { token, expires_at } = await backend.createToken(id, { speaker: 'Ana', ...body });
  const status = async (method: string, path: string, sent?: object) =>
    (await server.request(method, `/v1/conversations/${id}${path}`, sent, { key: token })).status;
  // It gives up sooner than the heartbeat, which would find a dead token too.
  const stream = (query = '') =>
    fetch(`${server.url}/v1/conversations/${id}/events${query}`, {
      headers: { authorization: `Bearer ${token}`, accept: 'text/event-stream' },
      signal: AbortSignal.timeout(10_000),
    });
  return {
    backend,
    token,
    expires_at,
    status,
    stream,
    chat: server.chat({ pace: 'none' }, { id, key: token }),
  };
}

it('lets the client library talk and confirm as its speaker, also after a restart, and is kept nowhere', async () => {
  const server = await start({ model: false });
  const { token, expires_at, backend } = await visit(server);
  expect((Date.parse(expires_at) - Date.now()) / 60_000).toBeCloseTo(60, 0);
  await backend.post('shop', { text: 'put figs on my shopping list', speaker: 'Ana', pace: 'none' });
  await server.chat({}, { id: 'shop', key: token }).ended();
  await server.restart();

  const page = new TwospeedClient({ url: server.url, key: token });
  const { cursor } = await page.post('shop', { text: 'clear my shopping list', pace: 'none' });
  const seen: unknown[] = [];
  for await (const event of page.events('shop', { after: cursor })) {
    if (event.type === 'message') seen.push(event.speaker);
    if (event.type === 'bubble' && event.kind !== 'reflex') seen.push(event.text);
    if (event.type === 'approval' && event.state === 'pending')
      seen.push((await page.answerApproval('shop', event.approval_id, { approve: true })).arguments);
    if (event.type === 'turn' && event.state === 'completed') break;
  }
  expect(seen).toEqual([
    'Ana',
    'OK to clear the shopping list?',
    { list: 'shopping' },
    expect.stringMatching(/^Cleared/),
  ]);
  expect(await tablesThatMention(server, token)).toEqual([]);
  expect(JSON.stringify(server.logs)).not.toContain(token);
});

it('names what is wrong with a request for one', async () => {
  const server = await start();
  const ask = (body: object) => server.request('POST', `${PATH}/tokens`, body, { key: 'client-key' });
  expect((await ask({ speaker: 'Ana' })).status).toBe(201);
  expect(await ask({})).toMatchObject({ status: 400, body: { errors: [{ field: 'speaker' }] } });
  for (const ttl_seconds of [0, 1.5, '60', 1e9])
    expect(await ask({ speaker: 'Ana', ttl_seconds })).toMatchObject({
      status: 400,
      body: { errors: [{ field: 'ttl_seconds' }] },
    });
});

it("needs an admin key in a channel's conversation, and then speaks there", async () => {
  const server = await start();
  await expect(visit(server, {}, 'edge:1')).rejects.toMatchObject({ status: 403 });
  const { status } = await visit(server, {}, 'edge:1', 'admin-key');
  expect(await status('POST', '/events', { text: 'hello' })).toBe(202);
});

it.each([
  ['keys', KEYS],
  ['no keys', {}],
])('with %s set, cannot act for another speaker or change the conversation', async (_name, env) => {
  const server = await startServer({ model: false, env });
  const { status, chat } = await visit(server);
  const bo = await visit(server, { speaker: 'Bo' });
  await bo.chat.say('clear my shopping list');
  const answer = `/approvals/${(await question(chat)).approval_id}`;
  for (const fields of [{ speaker: 'Bo' }, { group: false }, { profile: 'butler' }])
    expect(await status('POST', '/events', { type: 'cancel', ...fields })).toBe(403);
  expect(await status('POST', answer, { approve: true })).toBe(403);
  expect(await status('POST', answer, { approve: true, speaker: 'Bo' })).toBe(403);
  expect(await status('DELETE', '')).toBe(403);
  // With a key, a cancel that names no speaker would stop everyone's turn.
  await chat.send('cancel');
  expect(await bo.status('POST', answer, { approve: true, speaker: 'Bo' })).toBe(200);
});

describe('what it reads', () => {
  it.each([
    ['a review', 'review', {}],
    ['a hidden skill', 'confirm', { SKILLS_HIDDEN: 'shop.*' }],
  ] as const)('has no arguments of %s, on any path', async (_name, policy, env) => {
    const server = await start({ env, skills: [new PuppetSkill('shop.refund', { policy })] });
    const { chat, status, stream, backend, token } = await visit(server);
    const streamed = (await stream()).text();
    server.model.onPlan(call('shop_refund', { account: 'NO-93' }), call('shop_refund', { account: 'NO-94' }));
    const answers: unknown[] = [await chat.say('refund me')];
    const first = await question(chat);
    answers.push(await chat.view());
    expect(answers.at(-1)).toMatchObject({ handoff: null, pending_approval: { skill_id: 'shop.refund' } });
    await chat.say('stop');
    expect((await chat.ended()).outcome?.prevented).toHaveLength(1);

    const { turn_id } = await chat.say('refund me');
    const answer = `/approvals/${(await question(chat, 1)).approval_id}`;
    if (policy === 'review') {
      for (const approve of [true, false]) expect(await status('POST', answer, { approve })).toBe(403);
      await chat.say('no');
    } else {
      answers.push((await server.request('POST', PATH + answer, { approve: false }, { key: token })).body);
      expect(answers.at(-1)).toMatchObject({ state: 'denied' });
    }
    await chat.ended(turn_id);
    await server.app.get(Conversations).addReflection('shop', 'They seem cross.');
    const whole = JSON.stringify(await backend.read('shop'));
    answers.push((await chat.sync()).events);
    await server.restart();
    answers.push(await streamed);

    expect(await streamed).toContain(first.approval_id);
    for (const kept of ['NO-93', 'NO-94', '"skill"', 'cross']) {
      expect(whole).toContain(kept);
      expect(JSON.stringify(answers).replaceAll('\\', '')).not.toContain(kept);
    }
  });

  it.each([
    ['a review', { SKILLS_REVIEW: 'reminders.clear_list' }],
    ['a hidden skill', { SKILLS_HIDDEN: 'reminders.clear_list' }],
  ])('has no arguments of %s from before the first token, and the rest of the talk', async (_name, env) => {
    const server = await start({ env, model: false });
    const before = server.chat({ pace: 'none', speaker: 'Ana' }, { id: 'shop', key: 'client-key' });
    const [added] = await before.ask('put figs on my shopping list');
    await before.say('clear my divorce list');
    await question(before);
    await before.ended((await before.say('no')).turn_id);
    await server.app.get(Conversations).notify('shop', 'Reminder: tea');
    const { turn_id } = await before.say('clear my lawsuit list');
    await question(before, 1);

    const { chat } = await visit(server);
    await chat.say('no');
    await Promise.all([before.ended(turn_id), chat.ended(turn_id)]);
    const said = ({ events }: typeof chat) =>
      events.flatMap((event) => (event.type === 'bubble' ? event.text : []));
    expect(said(before).filter((text) => /divorce|lawsuit/.test(text))).toHaveLength(4);
    expect(said(chat)).toEqual(
      said(before).map((text) =>
        /divorce|lawsuit/.test(text) ? "(This message can't be shown here.)" : text,
      ),
    );
    expect(said(chat)).toEqual(expect.arrayContaining([added, 'Reminder: tea']));
  });

  it.each(['before', 'after'])(
    'has no arguments of a review that a stop came ahead of, with the token made %s',
    async (when) => {
      const note = new PuppetSkill('shop.note', { slow: true });
      const server = await start({ skills: [note, new PuppetSkill('shop.refund', { policy: 'review' })] });
      if (when === 'before') await visit(server);
      server.model.onPlan(calls(call('shop_note', {}), call('shop_refund', { account: 'NO-93' })));
      const owner = server.chat({ pace: 'none' }, { id: 'shop', key: 'client-key' });
      await owner.say('refund me');
      await note.started();
      await owner.say('stop');
      await owner.ended();
      expect(owner.texts('notice')).toEqual([
        expect.stringContaining('Not started: go ahead with your refund request'),
      ]);
      const { chat } = await visit(server);
      await chat.ended();
      expect(JSON.stringify(chat.events)).not.toContain('NO-93');
    },
  );

  it('is never an empty page while there is more, and a long poll waits on past what it may not see', async () => {
    const server = await start();
    const { token, chat } = await visit(server);
    const read = async (query: string) =>
      (await server.request<Page>('GET', `${PATH}/events?${query}`, undefined, { key: token })).body.events;
    const polled = read('wait=10');
    const conversations = server.app.get(Conversations);
    await Promise.all(Array.from({ length: 250 }, (_, n) => conversations.addReflection('shop', `${n}`)));
    await chat.say('hello');
    expect((await polled)[0]).toMatchObject({ text: 'hello' });
    expect((await read('after=0'))[0]).toMatchObject({ text: 'hello' });
  });

  it('comes over at most 16 connections', async () => {
    const server = await start();
    const { stream } = await visit(server);
    const streams = await Promise.all(Array.from({ length: 16 }, () => stream()));
    expect((await stream()).status).toBe(429);
    expect((await (await visit(server)).stream()).status).toBe(200);
    await streams[0]!.body!.cancel();
    await until(async () => (await stream()).status === 200);
  });
});

describe('its end', () => {
  it('comes at expires_at, for an open stream too, and the next token deletes its row', async () => {
    const clock = new StoppedClock();
    const server = await start({ clock });
    const { status, stream } = await visit(server, { speaker: 'Expired', ttl_seconds: 1 });
    const open = await stream();
    clock.time += 999;
    expect(await status('GET', '')).toBe(200);
    clock.time += 1;
    expect(await status('GET', '')).toBe(401);
    expect(await open.text()).toBe(': open\n\n');
    await visit(server);
    expect(await tablesThatMention(server, 'Expired')).toEqual([]);
  });

  it.each([
    ['keys', KEYS],
    ['no keys', {}],
  ])('with %s set, comes with an erasure, and lasts when the id is used again', async (_name, env) => {
    const server = await startServer({ env });
    const { status, stream, backend } = await visit(server);
    const [polled, open] = [status('GET', '/events?wait=10'), await stream()];
    await backend.erase('shop');
    expect([await open.text(), await polled]).toEqual([': open\n\n', 401]);
    expect(await tablesThatMention(server, 'Ana')).toEqual([]);

    await (await visit(server)).chat.say('hello');
    expect(await status('GET', '/events')).toBe(401);
    expect(await status('POST', '/events', { text: 'hello' })).toBe(401);
  });
});
