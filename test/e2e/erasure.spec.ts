import { readFileSync } from 'node:fs';
import { Database } from '../../src/store/database';
import { MAX_ROWS_PER_SLICE } from '../../src/store/slices';
import { audit, question, verify } from '../support/authority';
import { eventually } from '../support/eventually';
import { PuppetSkill } from '../support/puppet-skill';
import { call } from '../support/scripted-model';
import { padLog, tablesThatMention } from '../support/stored';
import { type TestServer, useServers } from '../support/test-server';

const start = useServers();

const logOf = async (server: TestServer, id: string) => (await server.chat({}, { id }).sync()).events;

it('takes the log, lists and reminders of one conversation, and leaves the chain whole', async () => {
  const server = await start({ model: false });
  const [kept, erased] = [server.chat(), server.chat({}, { id: 'doomed' })];
  await kept.ask('put dates on my shopping list');
  await erased.ask('put quinces on my shopping list', { id: 'm1' });
  await erased.ask('remind me to buy quinces tomorrow at 9am');
  expect(await tablesThatMention(server, 'quinces')).toEqual(
    expect.arrayContaining(['events', 'list_items']),
  );

  expect((await server.request('DELETE', erased.path)).status).toBe(204);
  expect(await logOf(server, 'doomed')).toEqual([]);
  expect(await tablesThatMention(server, 'quinces')).toEqual([]);
  expect(await tablesThatMention(server, 'doomed')).toEqual(['audit']);
  expect((await audit(server)).at(-1)).toMatchObject({ kind: 'erasure', conversation_id: 'doomed' });
  expect(await verify(server)).toMatchObject({ valid: true, entries: 7 });
  expect(await kept.ask("what's on my shopping list?")).toEqual([expect.stringContaining('dates')]);
  if (server.postgres) return;
  await server.restart();
  expect(readFileSync(server.databasePath).includes('quinces')).toBe(false);
});

it('starts the same id afresh, with cursors that were never used', async () => {
  const server = await start();
  const before = server.chat({}, { id: 'again' });
  await before.ask('my code word is quince', { id: 'm1' });
  await server.request('DELETE', before.path);
  await server.restart();

  const after = server.chat({}, { id: 'again' });
  await after.ask('what is my code word?', { id: 'm1' });
  expect(after.events[0]!.cursor).toBeGreaterThan(before.events.at(-1)!.cursor);
  expect(server.model.plans.at(-1)!.text).not.toContain('quince');
});

it('stops a running skill, whose late result is audited but brings nothing back', async () => {
  const pay = new PuppetSkill('bank.pay', { slow: true, ignoresAbort: true });
  const server = await start({ skills: [pay], env: { CANCEL_GRACE_MS: '10' } });
  server.model.onPlan(call('bank_pay'));
  const chat = server.chat({}, { id: 'doomed' });
  await chat.say('pay Bo');
  const run = await pay.started();
  await server.request('DELETE', chat.path);
  expect(run.context.signal.aborted).toBe(true);

  const audited = (status: string) =>
    eventually(async () => (await audit(server)).some((entry) => entry.status === status));
  await audited('unknown');
  run.finish();
  await audited('success');
  await server.restart();
  expect(await tablesThatMention(server, 'doomed')).toEqual(['audit']);
  expect(await verify(server)).toMatchObject({ valid: true });
});

it('leaves no approval to answer', async () => {
  const pay = new PuppetSkill('bank.pay', { policy: 'confirm' });
  const server = await start({ skills: [pay] });
  server.model.onPlan(call('bank_pay'));
  const chat = server.chat();
  await chat.say('pay Bo');
  const { approval_id } = await question(chat);
  await server.request('DELETE', chat.path);
  expect(
    (await server.request('POST', `${chat.path}/approvals/${approval_id}`, { approve: true })).status,
  ).toBe(404);
  expect((await server.request('GET', '/v1/conversations')).body.conversations).toEqual([]);
  await chat.ask('yes');
  expect(pay.runs).toEqual([]);
});

it('records nothing for a conversation that never was', async () => {
  const server = await start();
  expect((await server.request('DELETE', '/v1/conversations/nobody')).status).toBe(204);
  expect(await audit(server)).toEqual([]);
});

describe('a long log', () => {
  const MESSAGE = { chat_guid: 't', text: 'put quinces on my shopping list', timestamp: 1 };

  /** Erases an edge conversation. The database refuses every slice after the first, until `mend` is called. */
  async function cutShort() {
    const server = await start({ model: false });
    await server.request('POST', '/edge/message', MESSAGE);
    const db = server.app.get(Database);
    const { id } = await db.selectFrom('conversations').select('id').executeTakeFirstOrThrow();
    await padLog(server, id, 4 * MAX_ROWS_PER_SLICE, 'quinces');
    const commit = db.commit.bind(db);
    const refusing = jest
      .spyOn(db, 'commit')
      .mockRejectedValue(new Error('no'))
      .mockImplementationOnce(commit);
    const chat = server.chat({}, { id });
    expect((await server.request('DELETE', chat.path)).status).toBe(503);
    expect(await tablesThatMention(server, 'quinces')).toEqual(['collected', 'events']);
    return { server, chat, mend: () => refusing.mockRestore() };
  }

  it('is gone for every reader from the first slice on, and the next start deletes the rest', async () => {
    const { server, chat } = await cutShort();
    expect(await logOf(server, chat.id)).toEqual([]);
    expect((await server.request('GET', '/v1/events')).body.events).toEqual([]);
    expect((await server.request('GET', '/v1/conversations')).body.conversations).toEqual([]);

    await server.restart();
    expect(await tablesThatMention(server, 'quinces')).toEqual([]);
    expect(await server.app.get(Database).selectFrom('conversations').selectAll().execute()).toEqual([]);
    expect((await audit(server)).filter(({ kind }) => kind === 'erasure')).toHaveLength(1);
  });

  it('is deleted to the end before its id is used again', async () => {
    const { server, chat, mend } = await cutShort();
    mend();
    const { body } = await server.request('POST', '/edge/message', MESSAGE);
    expect(body.reply_text).toMatch(/^Added "quinces"/);
    expect((await chat.sync()).of('message')).toHaveLength(1);
  });

  it('lets other conversations be answered between its slices', async () => {
    const server = await start({ model: false });
    const [doomed, other] = [server.chat(), server.chat()];
    await Promise.all([doomed.send('backchannel'), other.send('backchannel')]);
    await padLog(server, doomed.id, 100 * MAX_ROWS_PER_SLICE, 'quinces');
    const erasing = server.request('DELETE', doomed.path);
    const marks = server.app.get(Database).selectFrom('erasures').selectAll();
    await eventually(() => marks.executeTakeFirst());
    await other.send('backchannel');
    expect(await marks.execute()).toHaveLength(1);
    expect((await erasing).status).toBe(204);
    expect(await tablesThatMention(server, 'quinces')).toEqual([]);
  });
});
