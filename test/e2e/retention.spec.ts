import { readFileSync, statSync } from 'node:fs';
import { sql } from 'kysely';
import { Conversations } from '../../src/conversation/conversations';
import { History } from '../../src/conversation/state/history';
import { SystemClock } from '../../src/runtime/clock';
import { Database } from '../../src/store/database';
import { Expiry } from '../../src/store/expiry';
import { MAX_ROWS_PER_SLICE } from '../../src/store/slices';
import { question, verify } from '../support/authority';
import { eventually } from '../support/eventually';
import { ON_POSTGRES, itOnSqlite } from '../support/postgres';
import { PuppetSkill } from '../support/puppet-skill';
import { call, say } from '../support/scripted-model';
import { padLog, tablesThatMention } from '../support/stored';
import { type ServerOptions, type TestServer, useServers } from '../support/test-server';

jest.setTimeout(90_000);

const [HOUR_MS, DAY_MS] = [3_600_000, 86_400_000];
const startServer = useServers();

/** Runs as the system's does, but can skip days, and an hour's wait with them. */
class SkippingClock extends SystemClock {
  private aheadMs = 0;
  private readonly hourly = new Set<() => void>();

  override now() {
    return super.now() + this.aheadMs;
  }

  override after(delayMs: number, run: () => void) {
    if (delayMs !== HOUR_MS) return super.after(delayMs, run);
    this.hourly.add(run);
    return () => void this.hourly.delete(run);
  }

  /** @returns once the sweep that this sets off is over. */
  async skip(days: number) {
    await eventually(() => this.hourly.size > 0);
    this.aheadMs += days * DAY_MS;
    for (const run of [...this.hourly]) run();
    await eventually(() => this.hourly.size > 0);
  }
}

async function start(options: ServerOptions = {}) {
  const clock = new SkippingClock();
  const server = await startServer({ ...options, clock, env: { RETENTION_DAYS: '10', ...options.env } });
  // To an instance, a jump of its clock is a time out of touch, after which it joins again.
  const skip = async (days: number) => {
    await clock.skip(days);
    if (!ON_POSTGRES) return;
    await eventually(async () => (await server.request('GET', '/v1/conversations/probe')).status === 200);
    await clock.skip(0);
  };
  return { server, clock, skip };
}

const logOf = async (server: TestServer, id: string) => (await server.chat({}, { id }).sync()).events;

it('takes all old text out of a conversation that is still in use, and leaves the rest', async () => {
  const { server, skip } = await start({ skills: [new PuppetSkill('notes.save')] });
  const conversations = server.app.get(Conversations);
  const chat = server.chat({ pace: 'none', timezone: 'Europe/Oslo' });
  async function talkOf(word: string) {
    server.model.onPlan(call('notes_save', { word }), say('done')).onAnswer(say(`Saved ${word}.`));
    // Long enough for the state to be stored in parts.
    await chat.ask(`save ${word} ${'please '.repeat(600)}`, { id: `id of ${word}`, group: false });
    await chat.say(`Bo, have you any ${word}?`, { group: true, speaker: 'Cy' });
    await conversations.addReflection(chat.id, `They care about ${word}.`);
    await conversations.notify(chat.id, `Reminder: ${word}`);
  }
  await talkOf('quinces');
  await skip(6);
  await talkOf('dates');
  expect(await tablesThatMention(server, 'quinces')).toEqual(['answers', 'events', 'state_parts']);
  const listed = (await server.request('GET', '/v1/conversations')).body;

  await skip(6);
  expect(await tablesThatMention(server, 'quinces')).toEqual([]);
  if (!ON_POSTGRES) {
    for (const path of [server.databasePath, `${server.databasePath}-wal`])
      expect(readFileSync(path).includes('quinces')).toBe(false);
  }
  expect((await server.request('GET', '/v1/conversations')).body).toEqual(listed);
  expect((await logOf(server, chat.id))[0]).toMatchObject({ type: 'message', id: 'id of dates' });
  expect((await chat.post({ id: 'id of dates', text: 'again' })).status).toBe(200);
  await chat.ask('what have I saved?', { group: false });
  const { text } = server.model.plans.at(-1)!;
  expect(text).not.toContain('quinces');
  for (const kept of ['save dates', 'any dates?', 'care about dates', 'Reminder: dates', 'Saved dates'])
    expect(text).toContain(kept);
  expect(await chat.view()).toMatchObject({ timezone: 'Europe/Oslo' });
  expect(await verify(server)).toMatchObject({ valid: true, entries: 4 });
});

it('keeps lists and pending reminders when the whole log goes, and uses no cursor again', async () => {
  const { server, skip } = await start({ model: false });
  const chat = server.chat({ pace: 'none' });
  await chat.ask('put figs on my shopping list');
  await chat.ask('remind me to water the ferns in 20 days');
  await padLog(server, chat.id, 3 * MAX_ROWS_PER_SLICE, 'figs');
  const end = (await chat.sync()).events.at(-1)!.cursor;
  await skip(11);
  expect(await tablesThatMention(server, 'figs')).toEqual(['list_items']);
  expect(await tablesThatMention(server, chat.id)).not.toContain('events');

  await server.restart();
  await skip(9.5);
  const reminder = await chat.bubble('notice');
  expect(reminder.text).toContain('water the ferns');
  expect(reminder.cursor).toBeGreaterThan(end);
  expect(await chat.ask("what's on my shopping list?")).toEqual([expect.stringContaining('figs')]);
});

it("takes an edge agent's stored responses, and the bubbles that it never fetched", async () => {
  const { server, skip } = await start();
  server.model.onAnswer(say('Quinces it is.'));
  await server.request('POST', '/edge/message', { chat_guid: 't', text: 'pick a fruit', timestamp: 1 });
  const { body } = await server.request<{ conversations: { id: string }[] }>('GET', '/v1/conversations');
  await server.app.get(Conversations).notify(body.conversations[0]!.id, 'Quinces are ripe.');
  await eventually(async () => (await tablesThatMention(server, 'ripe')).includes('outbox'));
  expect(await tablesThatMention(server, 'Quinces')).toContain('collected');
  await skip(11);
  expect(await tablesThatMention(server, 'Quinces')).toEqual([]);
});

it('leaves an open turn whole, however old, and takes it once it has ended', async () => {
  const pay = new PuppetSkill('bank.pay', { policy: 'confirm' });
  const { server, skip } = await start({ skills: [pay], env: { APPROVAL_TIMEOUT_MS: String(20 * DAY_MS) } });
  const chat = server.chat({ pace: 'none' });
  await chat.ask('I like quinces');
  await skip(1);
  server.model.onPlan(call('bank_pay', { to: 'Bo' }));
  const { turn_id } = await chat.say('pay Bo for the dates', { id: 'm2' });
  await question(chat);
  await skip(12);
  expect(await tablesThatMention(server, 'quinces')).toEqual([]);
  expect((await logOf(server, chat.id))[0]).toMatchObject({ type: 'message', id: 'm2' });
  expect((await chat.post({ id: 'm2', text: 'pay Bo for the dates' })).status).toBe(200);

  await chat.say('yes');
  expect(await chat.ended(turn_id)).toMatchObject({ state: 'completed' });
  expect(pay.runs).toHaveLength(1);
  await skip(0);
  expect(await tablesThatMention(server, 'for the dates')).toEqual([]);
});

it('finishes at the next sweep what a failure cut short, and goes on to other conversations meanwhile', async () => {
  const { server, skip } = await start();
  const [first, second] = [server.chat(), server.chat()];
  await first.ask('I like quinces', { id: 'm1' });
  await second.ask('I like dates');
  const expiry = server.app.get(Expiry);
  const deleteLog = expiry.deleteLog.bind(expiry);
  const failing = jest
    .spyOn(expiry, 'deleteLog')
    .mockImplementation((id, through) =>
      id === first.id ? Promise.reject(new Error('no')) : deleteLog(id, through),
    );
  await skip(11);
  expect(await tablesThatMention(server, 'dates')).toEqual([]);
  expect(await tablesThatMention(server, 'quinces')).toEqual(['events']);
  failing.mockRestore();
  await skip(0);
  expect(await tablesThatMention(server, 'quinces')).toEqual([]);
});

it('is not held up by rows that a wrong clock dated in the future', async () => {
  const { server, skip } = await start();
  const chat = server.chat();
  await chat.send('backchannel');
  await padLog(server, chat.id, 2 * MAX_ROWS_PER_SLICE, 'later', Date.now() + 1000 * DAY_MS);
  await chat.ask('I like quinces');
  await skip(11);
  expect(await tablesThatMention(server, 'quinces')).toEqual([]);
});

itOnSqlite('reuses the space that it frees, and keeps the write-ahead log small', async () => {
  const { server, clock, skip } = await start();
  const chat = server.chat();
  await chat.send('backchannel');
  const sizeOf = (suffix = '') => statSync(server.databasePath + suffix).size;
  const expiry = server.app.get(Expiry);
  const deleteLog = expiry.deleteLog.bind(expiry);
  let largestWal = 0;
  jest.spyOn(expiry, 'deleteLog').mockImplementation((...args) => {
    largestWal = Math.max(largestWal, sizeOf('-wal'));
    return deleteLog(...args);
  });

  const sizes = [];
  for (let round = 0; round < 3; round++) {
    for (let part = 0; part < 20; part++) await padLog(server, chat.id, 100, 'x'.repeat(10_000), clock.now());
    await skip(11);
    sizes.push(sizeOf());
  }
  expect(sizes[0]).toBeGreaterThan(20e6);
  expect(sizes[2]).toBeLessThan(1.02 * sizes[0]!);
  expect(largestWal).toBeGreaterThan(0);
  expect(largestWal).toBeLessThan(8e6);
});

it('expires a conversation that has damaged rows', async () => {
  const { server, skip } = await start();
  const chat = server.chat();
  await chat.ask('my secret is quince', { id: 'm1' });
  const db = server.app.get(Database);
  await sql`update events set data = '{' where type = 'bubble'`.execute(db);
  await sql`update answers set answer = '{'`.execute(db);
  await skip(11);
  expect(await logOf(server, chat.id)).toEqual([]);
  expect((await sql`select 1 from answers`.execute(db)).rows).toEqual([]);
});

it('keeps recent group talk that was stored with no sequence number, as in format 1', async () => {
  const { server, skip } = await start();
  const chat = server.chat({ group: true, speaker: 'Cy' });
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with its `this` below
  const { add } = History.prototype;
  const formatOne = jest.spyOn(History.prototype, 'add').mockImplementation(function (this: History, entry) {
    add.call(this, entry.kind === 'message' ? { ...entry, sequence: undefined } : entry);
  });
  await chat.say('Bo, have you any quinces?');
  await skip(6);
  await chat.say('Bo, have you any dates?');
  formatOne.mockRestore();

  await skip(6);
  expect(await tablesThatMention(server, 'quinces')).toEqual([]);
  expect(await tablesThatMention(server, 'dates')).toEqual(['conversations', 'events']);
  await skip(6);
  expect(await tablesThatMention(server, 'dates')).toEqual([]);
});
