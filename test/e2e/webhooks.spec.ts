import { isDeepStrictEqual } from 'node:util';
import { Conversations } from '../../src/conversation/conversations';
import type { LoggedEvent } from '../../src/conversation/log/log-events';
import { SystemClock } from '../../src/runtime/clock';
import { Bookmarks } from '../../src/store/bookmarks';
import { useCheck } from '../support/check';
import { until } from '../support/peer';
import { type Env, type TestServer, useServers } from '../support/test-server';
import { WEBHOOK_SECRET, WebhookReceiver } from '../support/webhook-receiver';

const WRONG_SECRET = `whsec_${Buffer.from('not the one that it expects').toString('base64')}`;

/** The waits between attempts, and no others, pass in a hundredth of the time. */
class HastyClock extends SystemClock {
  override after(delayMs: number, run: () => void) {
    const retry =
      [250, 500, 1000, 2000, 4000, 5000].includes(delayMs) && new Error().stack?.includes('WebhookSender');
    return super.after(retry ? delayMs / 100 : delayMs, run);
  }
}

const startServer = useServers();
let receiver: WebhookReceiver;
beforeEach(async () => (receiver = await new WebhookReceiver().listen()));
afterEach(() => receiver.close());

const start = (env: Env = {}) =>
  startServer({ model: false, clock: new HastyClock(), env: { ...receiver.env, ...env } });
const add = (server: TestServer, id: string, item: string) =>
  server.chat({ pace: 'none' }, { id }).ask(`put ${item} on my shopping list`);
const stateOf = async (server: TestServer) => (await server.request('GET', '/ready')).body.webhooks;
const errorsOf = ({ logs }: TestServer) => logs.filter(({ level }) => level >= 40);
const mentions = (word: string) => (event: object) => JSON.stringify(event).includes(word);

function expectNoSecretIn(text: string) {
  for (const secret of [
    'path-secret',
    'query-secret',
    WEBHOOK_SECRET.slice(6),
    WRONG_SECRET.slice(6),
    'hunter2',
  ])
    expect(text).not.toContain(secret);
}

it('posts each bubble, turn and approval once, signed, and nothing from before it was turned on', async () => {
  const server = await start({ WEBHOOK_URL: undefined });
  await add(server, 'before', 'nuts');
  expect(await stateOf(server)).toBeUndefined();
  await server.restart(receiver.env);
  expect(await stateOf(server)).toBe('untried');

  await Promise.all([add(server, 'ana', 'crème 🍮'), add(server, 'bo', 'jam')]);
  const chat = server.chat({}, { id: 'ana' });
  await chat.say('clear my shopping list');
  await chat.until('turn', ({ state }) => state === 'awaiting_approval');
  await receiver.expectAllOf(server, ({ conversation_id }) => conversation_id === 'before');
  expect(new Set(receiver.events.map(({ type }) => type))).toEqual(new Set(['bubble', 'turn', 'approval']));
  expect(receiver.requests).toHaveLength(receiver.events.length);
  await until(async () => (await stateOf(server)) === 'up');
  expectNoSecretIn((await server.request('GET', '/v1/config')).text);
});

it('gives a receiver that was down everything later, across a restart, but nothing that was erased', async () => {
  const server = await start();
  await receiver.close();
  for (const id of ['ana', 'bo', 'ana', 'gone']) await add(server, id, 'figs');
  await until(async () => (await stateOf(server)) === 'unreachable');
  expect(errorsOf(server)).toEqual([
    expect.objectContaining({ cause: expect.stringMatching(/ECONNREFUSED.*WEBHOOK_URL/) as unknown }),
  ]);

  await server.restart();
  await server.request('DELETE', '/v1/conversations/gone');
  await receiver.listen();
  await receiver.expectAllOf(server);
  expectNoSecretIn(JSON.stringify(server.logs));
});

it('loses nothing to a receiver that takes pings while it fails every event', async () => {
  const server = await start();
  await add(server, 'ana', 'figs');
  await receiver.expectAllOf(server);
  receiver.answer = ({ type }) => (type === 'ping' ? 204 : 500);
  await add(server, 'ana', 'jam');
  await until(() => receiver.requests.filter(({ status }) => status === 500).length > 40);
  receiver.answer = () => 204;
  await receiver.expectAllOf(server);
});

it('keeps trying an event that gets 503, while other conversations go on for pages, and across a restart', async () => {
  const server = await start();
  receiver.answer = (event) => (mentions('jam')(event) ? 503 : 204);
  for (const item of ['jam', 'nuts']) await add(server, 'ana', item);
  const conversations = server.app.get(Conversations);
  await Promise.all(Array.from({ length: 450 }, (_, n) => conversations.addReflection('bo', `${n}`)));
  await add(server, 'bo', 'figs');
  await receiver.expectAllOf(server, ({ conversation_id, cursor }) => {
    const stuck = receiver.requests.find(({ status }) => status === 503)?.event as LoggedEvent;
    return conversation_id === 'ana' && cursor >= stuck.cursor;
  });
  await until(() => receiver.requests.filter(({ status }) => status === 503).length > 20);

  await server.restart();
  receiver.answer = () => 204;
  await add(server, 'ana', 'tea');
  await receiver.expectAllOf(server);
  expect(receiver.requests.filter(({ status }) => status === 204)).toHaveLength(receiver.events.length);
  await until(async () => (await server.app.get(Bookmarks).startingWith('webhooks.')).length === 1);
});

it('goes on with other conversations while a request is open, and sends nothing twice', async () => {
  const server = await start();
  let answer: ((status: number) => void) | undefined;
  receiver.answer = (event) => (mentions('jam')(event) ? new Promise((resolve) => (answer = resolve)) : 204);
  await add(server, 'ana', 'jam');
  await until(() => answer !== undefined);
  const answerFirst = answer;
  await Promise.all([add(server, 'ana', 'tea'), add(server, 'bo', 'figs')]);
  await until(() => receiver.events.some(mentions('figs')));
  answerFirst?.(204);
  await receiver.expectAllOf(server);
  expect(receiver.requests).toHaveLength(receiver.events.length);
  expect(errorsOf(server)).toEqual([]);
});

it('tries 50 conversations at most while the receiver is down, and then sends them all', async () => {
  const server = await start();
  receiver.answer = () => 503;
  const conversations = server.app.get(Conversations);
  await Promise.all(Array.from({ length: 60 }, (_, n) => conversations.notify(`c${n}`, 'Tea is ready.')));
  const tried = () => new Set(receiver.requests.map(({ id }) => id)).size;
  await until(() => tried() >= 50);
  const { length } = receiver.requests;
  await until(() => receiver.requests.length > length + 200);
  expect(tried()).toBe(50);
  receiver.answer = () => 204;
  await receiver.expectAllOf(server);
});

it.each([400, 500])('skips an event that always gets %i, and says which', async (status) => {
  const server = await start();
  const bad = (event: object) => mentions('jam')(event) || mentions('"b_1"')(event);
  receiver.answer = (event) => (bad(event) ? status : 204);
  for (const item of ['figs', 'jam', 'nuts']) await add(server, 'ana', item);
  await receiver.expectAllOf(server, bad);
  const logged = (await server.chat({}, { id: 'ana' }).sync()).of('bubble').filter(bad);
  expect(logged).toHaveLength(2);
  expect(server.logs.filter(({ msg }) => msg.endsWith('skipped'))).toMatchObject(
    logged.map(({ cursor }) => ({ conversation: 'ana', cursor })),
  );
});

it('is up again once it has skipped the only event that was left', async () => {
  const server = await start();
  receiver.answer = (event) => (mentions('Tea')(event) ? 400 : 204);
  await server.app.get(Conversations).notify('ana', 'Tea is ready.');
  await until(() => server.logs.some(({ msg }) => msg.endsWith('skipped')));
  await until(async () => (await stateOf(server)) === 'up');
  expect(receiver.events).toEqual([]);
});

it.each([
  ['repeats', (event: object) => receiver.events.some((taken) => isDeepStrictEqual(taken, event))],
  ['pings', mentions('"ping"')],
])('skips a refused event also when the receiver refuses %s', async (_name, refuses) => {
  const server = await start();
  receiver.answer = (event) => (mentions('jam')(event) || refuses(event) ? 409 : 204);
  for (const item of ['figs', 'jam', 'nuts']) await add(server, 'ana', item);
  await receiver.expectAllOf(server, mentions('jam'));
});

it.each([
  [WRONG_SECRET, 'rejected'],
  ['hunter2!', 'bad_secret'],
  [undefined, 'bad_secret'],
])('keeps serving with the secret %s, and sends it all once that is put right', async (secret, state) => {
  const server = await start({ WEBHOOK_SECRET: secret });
  for (const item of ['figs', 'jam', 'nuts']) expect(await add(server, 'ana', item)).toHaveLength(1);
  await until(async () => (await stateOf(server)) === state);
  if (state === 'rejected') await until(() => receiver.forged > 20);
  expect(errorsOf(server)).toEqual([
    expect.objectContaining({ cause: expect.stringContaining('WEBHOOK_SECRET') as unknown }),
  ]);
  await server.restart({ WEBHOOK_SECRET });
  await receiver.expectAllOf(server);
  expectNoSecretIn(JSON.stringify(server.logs));
});

describe('twospeed check', () => {
  const rig = useCheck();
  const check = async (env: Env = {}) => {
    const { passed, line, out } = await rig.check({ OPENAI_BASE_URL: undefined, ...receiver.env, ...env });
    expectNoSecretIn(out);
    return `${passed} ${line('webhooks')}`;
  };

  it('sends a ping, and says what to change', async () => {
    expect(await check()).toMatch(/^true ok: 127.0.0.1:\d+ took a signed ping/);
    expect(await check({ WEBHOOK_SECRET: WRONG_SECRET })).toMatch(/^false FAIL: .*400. Check WEBHOOK_SECRET/);
    expect(await check({ WEBHOOK_SECRET: 'hunter2!' })).toMatch(/^false FAIL: WEBHOOK_SECRET must be/);
    await receiver.close();
    expect(await check()).toMatch(/^false FAIL: .*did not answer.*WEBHOOK_URL/);
  });
});
