import { TwospeedClient } from '../../src/client';
import { ListStore, MAX_ITEMS_PER_LIST } from '../../src/skills/built-in/lists/list-store';
import { StoppedClock, question } from '../support/authority';
import type { Chat } from '../support/chat';
import { type Env, type TestServer, useServers } from '../support/test-server';

const servers = useServers();
const start = (env: Env = {}, clock?: StoppedClock) =>
  servers({ model: false, clock, env: { SHARED_LISTS: 'Shopping List', ...env } });
const chatOf = (server: TestServer, speaker: string) => server.chat({ speaker, pace: 'none' });
const add = (chat: Chat, item: string, list = 'shopping') => chat.ask(`add ${item} to my ${list} list`);

async function read(chat: Chat, list = 'shopping', fields = {}) {
  const reply = (await chat.ask(`what's on my ${list} list?`, fields)).join(' ');
  expect(reply).toMatch(/^On the|list is empty/);
  return /^On the \S+ list: (.*)\.$/.exec(reply)?.[1]?.split(', ') ?? [];
}

async function clear(chat: Chat) {
  await chat.say('clear my shopping list');
  await question(chat);
  return chat.ask('yes');
}

it('lets every conversation read and change the named lists, and no other', async () => {
  const server = await start();
  const [ana, bo] = [chatOf(server, 'Ana'), chatOf(server, 'Bo')];
  await add(ana, 'figs');
  await add(ana, 'socks', 'packing');
  await add(bo, 'tea');
  expect(await add(bo, 'figs')).toEqual(['"figs" is already on the shopping list.']);
  expect([await read(bo), await read(bo, 'packing')]).toEqual([['figs', 'tea'], []]);
  await bo.ask('take figs off my shopping list');
  expect(await read(ana)).toEqual(['tea']);
  await clear(ana);
  expect([await read(bo), await read(ana, 'packing')]).toEqual([[], ['socks']]);
});

it('shares a grocery list that is still empty', async () => {
  const server = await start({ SHARED_LISTS: 'groceries' });
  await add(chatOf(server, 'Ana'), 'figs', 'grocery');
  expect(await read(chatOf(server, 'Bo'), 'grocery')).toEqual(['figs']);
});

it("gives a speaker outside OWNERS the conversation's own list", async () => {
  const server = await start({ OWNERS: 'Ana,Bo' });
  const [ana, bo, cy] = [chatOf(server, 'Ana'), chatOf(server, 'Bo'), chatOf(server, 'Cy')];
  await add(ana, 'figs');
  await add(cy, 'jam');
  expect([await read(cy), await read(ana, 'shopping', { speaker: 'Cy' })]).toEqual([['jam'], []]);
  await clear(cy);
  expect(await read(bo)).toEqual(['figs']);
});

it.each([
  [undefined, []],
  ['Ana', []],
  ['Ana,Bo', ['figs']],
])("with OWNERS=%s, shows a browser token's speaker %j", async (OWNERS, items) => {
  const server = await start({ OWNERS });
  await add(chatOf(server, 'Ana'), 'figs');
  const { token } = await new TwospeedClient({ url: server.url }).createToken('page', { speaker: 'Bo' });
  await server.restart();
  expect(await read(server.chat({ pace: 'none' }, { id: 'page', key: token }))).toEqual(items);
  expect(await read(server.chat({ speaker: 'Ana', pace: 'none' }, { id: 'page' }))).toEqual(['figs']);
});

it('keeps shared items when the conversation that added them is erased', async () => {
  const server = await start();
  const [ana, bo] = [chatOf(server, 'Ana'), chatOf(server, 'Bo')];
  await add(ana, 'figs');
  const tea = { conversationId: ana.id, trusted: true, list: 'shopping', item: 'tea' };
  await server.app.get(ListStore).add({ ...tea, due: { at: Date.now() + 3_600_000 } });
  expect((await server.request('DELETE', ana.path)).status).toBe(204);
  expect(await read(bo)).toEqual(['figs', 'tea']);
});

it('sends the reminder of a shared item to each conversation that set one, and to no other', async () => {
  const clock = new StoppedClock();
  const server = await start({}, clock);
  const [ana, bo, cy] = [chatOf(server, 'Ana'), chatOf(server, 'Bo'), chatOf(server, 'Cy')];
  for (const chat of [ana, bo, cy]) await add(chat, 'figs');
  const figs = { trusted: true, list: 'shopping', item: 'figs', due: { at: clock.time + 1000 } };
  for (const { id } of [bo, cy]) await server.app.get(ListStore).add({ ...figs, conversationId: id });
  clock.time += 1000;
  for (const chat of [bo, cy]) expect((await chat.bubble('notice')).text).toContain('figs');
  expect((await ana.sync()).texts('notice')).toEqual([]);
});

it('loses nothing, repeats nothing and keeps its limit when conversations write at once', async () => {
  const server = await start();
  const chats = ['figs', 'tea', 'jam', 'oats'].map((item) => ({ item, chat: chatOf(server, 'Ana') }));
  await Promise.all(chats.map(({ chat, item }) => add(chat, `milk and ${item}`)));
  expect((await read(chats[0]!.chat)).sort()).toEqual(['figs', 'jam', 'milk', 'oats', 'tea']);
  const store = server.app.get(ListStore);
  const outcomes = await Promise.all(
    Array.from({ length: 120 }, (_, n) =>
      store.add({ conversationId: chats[n % 4]!.chat.id, trusted: true, list: 'shopping', item: `${n}` }),
    ),
  );
  expect(outcomes.filter((outcome) => outcome === 'added')).toHaveLength(MAX_ITEMS_PER_LIST - 5);
});

it('loses no item when the setting is turned on, or off again', async () => {
  const server = await start({ SHARED_LISTS: undefined });
  const [ana, bo] = [chatOf(server, 'Ana'), chatOf(server, 'Bo')];
  await add(ana, 'figs and jam');
  await server.restart({ SHARED_LISTS: 'shopping' });
  await add(bo, 'tea');
  await add(ana, 'jam');
  expect((await read(ana)).sort()).toEqual(['figs', 'jam', 'tea']);
  expect((await read(bo)).sort()).toEqual(['jam', 'tea']);
  await server.restart();
  expect([await read(ana), await read(bo)]).toEqual([['figs', 'jam'], ['tea']]);
});
