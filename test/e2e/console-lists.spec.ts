import type { ChainedEntry } from '../../src/authority/audit-chain';
import { AuditChain } from '../../src/authority/audit-chain';
import type { ConversationSummary, Inbox } from '../../src/console/overview';
import type { Found } from '../../src/console/search-back';
import { Conversations } from '../../src/conversation/conversations';
import { PuppetSkill } from '../support/puppet-skill';
import { call } from '../support/scripted-model';
import { type TestServer, useServers } from '../support/test-server';

const start = useServers();

const inbox = async (server: TestServer) => (await server.request<Inbox>('GET', '/v1/console/inbox')).body;
const staffed = async (server: TestServer) => (await inbox(server)).conversations.map(({ id }) => id).sort();
async function find<Item = ConversationSummary>(server: TestServer, list: string, query = {}) {
  const path = `/v1/console/${list}?${new URLSearchParams(query).toString()}`;
  return (await server.request<Found<Item>>('GET', path)).body;
}

it('lists reviews, and not the questions that are for the person', async () => {
  const skills = [
    new PuppetSkill('shop.refund', { policy: 'review' }),
    new PuppetSkill('bank.pay', { policy: 'confirm' }),
  ];
  const server = await start({ skills });
  for (const tool of ['bank_pay', 'shop_refund']) {
    server.model.onPlan(call(tool, { amount: 120 }));
    const chat = server.chat({ pace: 'none' }, { id: tool });
    await chat.say('do it');
    await chat.until('approval');
  }
  expect(await inbox(server)).toMatchObject({
    reviews: [{ conversation_id: 'shop_refund', arguments: { amount: 120 } }],
    conversations: [],
    more: false,
  });
  expect((await find(server, 'conversations')).items[0]?.state).toBe('awaiting_approval');
});

it('knows which conversations staff have, over a restart, a hand-back and an erasure', async () => {
  const server = await start({ model: false });
  const hand = (id: string, to: 'staff' | 'agent') => server.app.get(Conversations).handOver(id, to);
  for (const id of ['small', 'big', 'back', 'erased', 'quoting']) {
    const text = id === 'small' ? 'hello' : `"withStaff":true ${'words '.repeat(600)}`;
    await server.chat({ pace: 'none' }, { id }).ask(text);
    if (id !== 'quoting') await hand(id, 'staff');
  }
  await hand('back', 'agent');
  await server.app.close();
  await server.boot();
  expect(await staffed(server)).toEqual(['big', 'erased', 'small']);

  await hand('small', 'agent');
  await hand('back', 'staff');
  await server.app.get(Conversations).erase('erased');
  await server.chat({ pace: 'none' }, { id: 'erased' }).ask('hello again');
  expect(await staffed(server)).toEqual(['back', 'big']);
  expect((await find(server, 'conversations', { search: 'big' })).items).toMatchObject([
    { state: 'with_staff' },
  ]);
});

it('pages conversations newest first, and finds one by its speaker, words or id', async () => {
  const server = await start({ model: false });
  const first = server.chat({ pace: 'none', speaker: 'u1', speaker_name: 'Åse' }, { id: 'first' });
  await first.ask('100% of my order is late');
  await first.ask('hello');
  const ids = Array.from({ length: 52 }, (_, index) => `c${index}`);
  for (const id of ids) await server.chat({}, { id }).send('backchannel');

  const page = await find(server, 'conversations');
  const rest = await find(server, 'conversations', { before: page.before });
  expect([page.items.length, rest.before]).toEqual([50, null]);
  expect([...page.items, ...rest.items].map(({ id }) => id)).toEqual(['first', ...ids].reverse());
  for (const [search, preview] of [
    ['åSE', 'hello'],
    ['irs', 'hello'],
    ['%', '100% of my order is late'],
  ])
    expect((await find(server, 'conversations', { search })).items).toMatchObject([
      { id: 'first', speakers: ['Åse'], preview, state: 'idle' },
    ]);
  for (const search of ['speaker', "'\0"])
    expect(await find(server, 'conversations', { search })).toEqual({ items: [], before: null });
  expect((await server.request('GET', '/v1/console/conversations?before=x')).status).toBe(400);
});

it('pages the audit chain backwards, with filters', async () => {
  const server = await start({ model: false });
  await server.chat({ pace: 'none', speaker: 'Ana' }, { id: 'ana' }).ask('add figs to my shopping list');
  for (let index = 0; index < 50; index++)
    await server.app.get(AuditChain).appendAlone({ kind: 'erasure', conversation_id: 'gone' });
  const positions = async (query: object) =>
    (await find<ChainedEntry>(server, 'audit', query)).items.map(({ position }) => position);

  expect(await find(server, 'audit')).toMatchObject({
    before: 3,
    items: Array.from({ length: 50 }, (_, index) => ({ position: 52 - index })),
  });
  expect(await positions({ before: 3 })).toEqual([2, 1]);
  expect(await positions({ conversation_id: 'ana' })).toEqual([2, 1]);
  expect(await positions({ search: 'ADD_ITEM', kind: 'grant' })).toEqual([1]);
});
