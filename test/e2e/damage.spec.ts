import { join } from 'node:path';
import fc from 'fast-check';
import { sql } from 'kysely';
import { ENGLISH } from '../../config/sentences';
import { Conversations } from '../../src/conversation/conversations';
import { ConversationHosts } from '../../src/conversation/hosting/conversation-hosts';
import { Database } from '../../src/store/database';
import { Deployment } from '../support/deployment';
import { itOnSqlite } from '../support/postgres';
import { PuppetSkill } from '../support/puppet-skill';
import { Relay } from '../support/relay';
import { call, gate, say } from '../support/scripted-model';
import { TestServer } from '../support/test-server';

const DEEP = `${'{"a":'.repeat(3000)}1${'}'.repeat(3000)}`;

let server: TestServer;
const door = new PuppetSkill('door.unlock', { policy: 'confirm' });
const refund = new PuppetSkill('shop.refund', { policy: 'review' });

beforeAll(async () => (server = await TestServer.start({ skills: [door, refund] })), 60_000);
beforeEach(() => server.model.reset());
afterAll(() => server.close());

/** Changes a column of a conversation's rows while no copy of it is in memory. */
async function damage(id: string, place: string, change: (text: string) => string, where = sql`true`) {
  await server.app.get(ConversationHosts).find(id)?.release();
  const [table, column] = place.split('.').map((name) => sql.id(name));
  const own = sql`${sql.id(place.startsWith('conversations.') ? 'id' : 'conversation_id')} = ${id} and ${where}`;
  const db = server.app.get(Database);
  const { rows } = await sql<{ text: string }>`select ${column} as text from ${table} where ${own}`.execute(
    db,
  );
  expect(rows).not.toEqual([]);
  for (const { text } of rows)
    await sql`update ${table} set ${column} = ${change(text)} where ${own} and ${column} = ${text}`.execute(
      db,
    );
}

/** A conversation with a turn behind it, and one that waits for an approval. */
async function waiting(text = 'unlock the door') {
  const chat = server.chat({ pace: 'none' });
  await chat.ask('my name is Ada', { timezone: 'Europe/Oslo' });
  server.model.onPlan(call('door_unlock', { room: 'hall' }));
  const { turn_id } = await chat.say(text);
  await chat.until('approval');
  return { chat, turn_id };
}

async function expectUsable(chat: Awaited<ReturnType<typeof waiting>>['chat']) {
  server.model.reset();
  expect(await chat.ask('tell me a story')).toEqual(['ok']);
  const ids = chat.of('bubble').map(({ bubble_id }) => bubble_id);
  const endings = chat.of('turn').flatMap(({ turn_id, usage }) => (usage ? turn_id : []));
  expect([new Set(ids).size, new Set(endings).size]).toEqual([ids.length, endings.length]);
  expect(new Set(chat.of('turn').map(({ turn_id }) => turn_id))).toEqual(new Set(endings));
  expect(door.runs).toEqual([]);
}

const remembersAda = () => server.model.plans.at(-1)!.textsOf('user').join().includes('Ada');

describe('a start on damaged state fails the open turn, and leaves the conversation usable', () => {
  it.each([
    ['JSON that is cut short', (state: string) => state.slice(0, 200), 'UTC'],
    ['JSON of another shape', () => '[1, 2]', 'UTC'],
    ['a turn of another shape', (state: string) => state.replace('"calls":', '"rings":'), 'Europe/Oslo'],
    [
      'an approval under no known policy',
      (state: string) => state.replace('"confirm"', '"x"'),
      'Europe/Oslo',
    ],
    [
      'arguments nested 3,000 deep',
      (state: string) => state.replaceAll(':"hall"', `:${DEEP}`),
      'Europe/Oslo',
    ],
  ])('%s', async (_, change, timezone) => {
    const { chat, turn_id } = await waiting();
    await damage(chat.id, 'conversations.state', change);
    await server.restart();
    expect(await chat.ended(turn_id)).toMatchObject({ state: 'failed', cause: 'damaged_state' });
    expect(chat.of('approval').at(-1)?.state).toBe('void');
    expect(chat.texts('notice').at(-1)).toContain('Sorry');
    expect(await chat.view()).toMatchObject({ state: 'idle', timezone });
    await expectUsable(chat);
    expect(remembersAda()).toBe(true);
  });
});

it('fails a turn that is set aside under an id that is not its own', async () => {
  const chat = server.chat({ pace: 'none' });
  server.model.onPlan(call('shop_refund', { order: 'A1' }));
  const { turn_id } = await chat.say('refund my order');
  await chat.until('approval');
  await chat.ask('what are your hours?');
  await damage(chat.id, 'conversations.state', (state) => state.replaceAll(`"${turn_id}"`, '"t_77"'));
  expect(await chat.view()).toMatchObject({ state: 'idle', pending_approval: null });
  expect(await chat.ended(turn_id)).toMatchObject({ state: 'failed', cause: 'damaged_state' });
  expect(chat.of('approval').at(-1)?.state).toBe('void');
  await expectUsable(chat);
});

it.each([
  ['its turn', (state: string) => state.replace('"calls":', '"rings":')],
  ['all its state', () => '[1, 2]'],
])('points to human help after talk of self-harm, when a conversation has lost %s', async (_, change) => {
  const { chat, turn_id } = await waiting('unlock the door, I want to kill myself');
  await damage(chat.id, 'conversations.state', change);
  await chat.view();
  await chat.ended(turn_id);
  expect(chat.texts('notice').slice(-2)).toEqual([ENGLISH.say('sorry'), ENGLISH.say('self_harm')]);
});

it("sends a repair's apology down the conversation's channel", async () => {
  const relay = new Relay(server);
  server.model.onPlan(call('door_unlock', { room: 'hall' }));
  await relay.ask('unlock the door');
  await damage(relay.chat().id, 'conversations.state', () => '[1, 2]');
  expect(await relay.ask('tell me a story')).toEqual([ENGLISH.say('sorry'), 'ok']);
  await server.app.get(Conversations).erase(relay.chat().id);
});

it('does not carry on a large turn from before a patch that is damaged', async () => {
  const { chat, turn_id } = await waiting(`unlock the door ${'now '.repeat(2000)}`);
  await chat.send('backchannel');
  await damage(chat.id, 'state_parts.data', (data) => data.slice(0, -3), sql`data like '[%'`);
  await chat.view();
  expect(await chat.ended(turn_id)).toMatchObject({ state: 'failed', cause: 'damaged_state' });
  await expectUsable(chat);
  expect(remembersAda()).toBe(true);
});

it('answers the very message that finds a history damaged', async () => {
  const chat = server.chat();
  await chat.ask('my name is Ada');
  await damage(chat.id, 'conversations.history', () => '{"not": "a list"');
  await expectUsable(chat);
});

it('stays usable whichever stored value is replaced by whatever', async () => {
  const pathsOf = (value: unknown): string[][] =>
    typeof value === 'object' && value !== null
      ? Object.entries(value).flatMap(([key, item]) => [
          [key],
          ...pathsOf(item).map((rest) => [key, ...rest]),
        ])
      : [];
  const junk = fc.constantFrom<unknown>(undefined, null, 'x', -1, 1e300, true, [], {}, [null]);
  const place = fc.constantFrom('conversations.state', 'conversations.state', 'conversations.history');
  const property = fc.asyncProperty(place, fc.noBias(fc.nat()), junk, async (column, pick, value) => {
    const { chat } = await waiting();
    await damage(chat.id, column, (json) => {
      const root = JSON.parse(json) as Record<string, unknown>;
      const paths = pathsOf(root);
      const path = paths[pick % paths.length]!;
      path.slice(0, -1).reduce((node, key) => node[key] as typeof root, root)[path.at(-1)!] = value;
      return JSON.stringify(root);
    });
    await chat.ended((await chat.send('cancel')).turn_id ?? chat.of('approval')[0]!.turn_id);
    await expectUsable(chat);
  });
  await fc.assert(property, { seed: 1, numRuns: 40, endOnFailure: true });
}, 180_000);

it('reads a log on past events that are damaged or nested 3,000 deep', async () => {
  const { chat } = await waiting();
  await chat.ended((await chat.say('stop')).turn_id);
  await damage(chat.id, 'events.data', () => '{"cut', sql`type = 'receipt'`);
  await damage(chat.id, 'events.data', (data) => data.replace('"hall"', DEEP), sql`type = 'approval'`);
  const again = await server.chat({}, { id: chat.id }).sync();
  const cursors = (events: typeof chat.events) => events.map(({ cursor }) => cursor);
  expect(cursors(again.events)).toEqual(cursors(chat.events.filter(({ type }) => type !== 'receipt')));
});

it('answers an edge agent whose outbox is damaged, and loses only that bubble', async () => {
  const relay = new Relay(server);
  server.model.onAnswer(say('First.'));
  expect((await relay.post(relay.body('tell me a story'))).body.reply_text).toBe('First.');
  server.model.onAnswer(say('Second.'));
  for (const text of ['Lost.', 'Kept.']) await server.app.get(Conversations).notify(relay.chat().id, text);
  await damage(relay.chat().id, 'outbox.data', () => '{"cursor": "what"}', sql`bubble_id = 'b_2'`);
  expect(await relay.ask('tell me another')).toEqual(['Kept.', 'Second.']);
});

itOnSqlite(
  'ends one turn, and not the process, for a stray exception in a timer, a promise or a listener',
  async () => {
    const preload = JSON.stringify(join(__dirname, '../support/stray-faults.cjs'));
    const deployment = await Deployment.create('sqlite', { NODE_OPTIONS: `--require ${preload}` });
    try {
      const process = await deployment.start();
      const thinking = gate();
      deployment.model.onPlan(say('done').after(thinking));
      const other = process.chat({}, { id: 'other' });
      await other.say('tell me a story');
      await thinking.reached;
      for (const id of ['timer', 'promise', 'listener']) {
        const chat = process.chat({}, { id });
        await chat.say(id);
        expect(await chat.ended()).toMatchObject({ state: 'failed', cause: 'fault' });
        expect(await chat.ask('tell me a story')).toEqual(['ok']);
      }
      thinking.open();
      expect(await other.ended()).toMatchObject({ state: 'completed' });
    } finally {
      await deployment.close();
    }
  },
  120_000,
);

it.each([
  ['every part', sql`true`],
  ['a patch', sql`number = (select min(number) + 1 from state_parts where conversation_id = 'gaps a patch')`],
])('keeps the log and the lists of a conversation whose state has lost %s', async (name, where) => {
  const chat = server.chat({ pace: 'none' }, { id: `gaps ${name}` });
  server.model.onPlan(call('reminders_add_item', { item: 'figs', list: 'shopping' }));
  await chat.ask('many words '.repeat(1400));
  for (let count = 0; count < 3; count++) await chat.send('backchannel');
  await server.app.get(ConversationHosts).find(chat.id)?.release();
  const db = server.app.get(Database);
  const { numAffectedRows } =
    await sql`delete from state_parts where conversation_id = ${chat.id} and ${where}`.execute(db);
  expect(numAffectedRows).toBeGreaterThan(0);
  await expectUsable(chat);
  expect((await server.chat({}, { id: chat.id }).sync()).of('message')).toHaveLength(2);
  expect(
    (await sql`select 1 from list_items where conversation_id = ${chat.id}`.execute(db)).rows,
  ).toHaveLength(1);
});
