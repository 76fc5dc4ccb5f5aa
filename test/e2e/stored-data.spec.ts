import { readFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { StoppedClock, verify } from '../support/authority';
import { describeWithBroker } from '../support/broker';
import { eventually } from '../support/eventually';
import { Peer, until } from '../support/peer';
import { ON_POSTGRES } from '../support/postgres';
import { Relay } from '../support/relay';
import { tablesThatMention } from '../support/stored';
import { useServers } from '../support/test-server';

const start = useServers();
const FOLDER = join(__dirname, '../formats');

const DUMPS = readdirSync(FOLDER).filter((name) =>
  (ON_POSTGRES ? /^\d+\.postgres\.sql$/ : /^\d+\.sql$/).test(name),
);

async function startOn(name: string, daysLater = 0) {
  const clock = new StoppedClock();
  clock.time += daysLater * 86_400_000;
  const server = await start({ model: false, clock });
  const dump = readFileSync(join(FOLDER, name), 'utf8');
  await server.app.close();
  if (server.postgres) {
    await server.postgres.query(`drop schema public cascade; create schema public; ${dump}`);
  } else {
    rmSync(server.databasePath);
    new Sqlite(server.databasePath).exec(dump).close();
  }
  await server.boot();
  return server;
}

it.each(DUMPS)('opens %s whole', async (name) => {
  const server = await startOn(name);
  const chat = server.chat({ speaker: 'Ana', pace: 'none' }, { id: 'kept' });
  expect((await chat.sync()).of('message')).toHaveLength(3);
  expect(await chat.view()).toMatchObject({ state: 'awaiting_approval', timezone: 'Europe/Oslo' });
  expect((await chat.post({ id: 'first', text: 'put figs on my shopping list' })).status).toBe(200);
  expect(await chat.ask('yes')).toEqual([expect.stringMatching(/^Cleared.*1 item/)]);
  expect(await chat.ask('what are my reminders?')).toEqual([expect.stringMatching(/ferns.*Sunday/)]);

  const repeat = { chat_guid: 'thread', text: 'put jam on my shopping list', timestamp: 1 };
  expect((await server.request('POST', '/edge/message', repeat)).body.reply_text).toMatch(/^Added "jam"/);
  if (!name.startsWith('1.')) {
    const long = server.chat({ speaker: 'Bo', pace: 'none' }, { id: 'long' });
    expect(await long.ask('yes')).toEqual([expect.stringMatching(/^Cleared.*8 items/)]);
  }
  expect(await verify(server)).toMatchObject({ valid: true });
});

it.each(DUMPS)('applies a retention to %s by the age of its log', async (name) => {
  const server = await startOn(name, 11);
  const chat = server.chat({}, { id: 'kept' });
  await eventually(async () => (await chat.view()).state === 'idle');
  await server.restart({ RETENTION_DAYS: '10' });
  await eventually(() => server.logs.some(({ msg }) => msg === 'Old messages were erased'));
  expect(await tablesThatMention(server, 'jam')).toEqual(['list_items']);
  expect(await tablesThatMention(server, 'ferns')).toContain('list_items');
  expect(await tablesThatMention(server, 'remind me to water')).toEqual([]);
});

it.each(DUMPS.filter((name) => parseInt(name) >= 5))(
  'keeps the memories, review and handover of %s',
  async (name) => {
    const server = await startOn(name);
    const chat = server.chat({ speaker: 'Cy', pace: 'none' }, { id: 'staffed' });
    const { handled_by, pending_approval: review } = await chat.view();
    expect([handled_by, review?.policy]).toEqual(['staff', 'review']);
    expect((await server.request('GET', '/v1/people/Cy/memories')).text).toContain('I like figs');
    expect(
      (await server.request('POST', `${chat.path}/bubbles`, { id: 'hello', text: 'Sam here.' })).status,
    ).toBe(200);
    await server.request('POST', `${chat.path}/approvals/${review?.approval_id}`, { approve: true });
    await server.request('PUT', `${chat.path}/handover`, { to: 'agent' });
    await chat.ended(review?.turn_id);
    expect((await server.request('GET', '/v1/people/Cy/memories')).body.memories).toEqual([]);
    await server.restart({ SHARED_LISTS: 'family' });
    expect(await server.chat().ask("what's on the family list?")).toEqual([expect.stringContaining('kites')]);
  },
);

describe('what format 2 still owed', () => {
  const OWED = ON_POSTGRES ? '2.owed.postgres.sql' : '2.owed.sql';

  it('reaches an edge agent in order, with nothing twice but a question that had no ack', async () => {
    const server = await startOn(OWED);
    const relay = new Relay(server);
    expect(await relay.ask('yes', { thread: 'asked' })).toEqual(['OK to clear the shopping list?']);
    expect(await relay.ask('yes', { thread: 'asked' })).toEqual([expect.stringMatching(/^Cleared/)]);
    const { commands } = await relay.sync();
    expect(commands.map(({ payload }) => [payload.thread_id, payload.message_text])).toEqual([
      ['behind', 'Added "jam" to the shopping list.'],
      ['behind', 'Logged, and not yet found.'],
      ['new', 'In a thread with no row.'],
    ]);
  });

  describeWithBroker('to the VALAWAI dialogue', () => {
    it('is published', async () => {
      const [server, peer] = [await startOn(OWED), await Peer.start()];
      try {
        await server.restart({ ...peer.env, VALAWAI_DIALOGUE: 'true' });
        expect((await until(() => peer.lines[0])).text).toBe('Added "tea" to the shopping list.');
        await server.restart();
      } finally {
        await peer.close();
      }
    });
  });
});
