import { sql } from 'kysely';
import { openDatabase } from '../../src/store/database';
import { StorageError } from '../../src/store/storage-error';
import { eventually } from '../support/eventually';
import { ScratchDatabase } from '../support/postgres';
import { PuppetSkill } from '../support/puppet-skill';
import { call, gate, stall } from '../support/scripted-model';
import { TcpProxy } from '../support/tcp-proxy';
import { type ServerOptions, type TestServer, useServers } from '../support/test-server';

jest.setTimeout(60_000);

let database: ScratchDatabase;
let proxy: TcpProxy;
let url: string;

const startServer = useServers();
const start = (options: ServerOptions = {}) =>
  startServer({ ...options, env: { DATABASE_URL: url, ...options.env } });

beforeEach(async () => {
  [database, proxy] = await Promise.all([ScratchDatabase.create(), TcpProxy.start(ScratchDatabase.port)]);
  url = Object.assign(new URL(database.url), { host: `127.0.0.1:${proxy.port}` }).href;
});
afterEach(async () => {
  await proxy.close();
  await database.drop();
});

const logged = ({ logs }: TestServer, words: string) =>
  eventually(() => logs.some(({ msg }) => msg.includes(words)));
const ready = (server: TestServer) =>
  eventually(async () => (await server.request('GET', '/ready')).status === 200);

describe('a database outage', () => {
  it('is a 503 on writes and reads, shows in /ready, and passes by itself', async () => {
    const server = await start();
    const thinking = gate();
    server.model.onPlan(call('clock_now').after(thinking));
    const chat = server.chat();
    await chat.say('what time is it?');
    proxy.cut();
    thinking.open();

    expect((await server.chat().post({ text: 'hello' })).status).toBe(503);
    const paths = [
      `${chat.path}/events`,
      '/v1/events',
      '/v1/conversations',
      '/v1/conversations/other',
      '/v1/audit',
    ];
    for (const path of [...paths, '/v1/audit/verify'])
      expect([path, (await server.request('GET', path)).status]).toEqual([path, 503]);
    expect((await server.request('DELETE', '/v1/conversations/other')).status).toBe(503);
    expect(await server.request('GET', '/ready')).toMatchObject({ status: 503, body: { database: 'down' } });
    expect((await server.request('GET', '/health')).status).toBe(200);

    proxy.restore();
    await ready(server);
    expect(await chat.ended()).toMatchObject({ state: 'completed' });
    expect(await server.chat().ask('hello')).toEqual(['ok']);
  });

  it('that outlasts the leases does not lose a "stop" that its owner refused meanwhile', async () => {
    const skill = new PuppetSkill('door.unlock');
    const owner = await start({ skills: [skill] });
    const other = await start({ skills: [skill], env: { OPENAI_BASE_URL: owner.model.url } });
    owner.model.onPlan(call('door_unlock').after(gate()), call('door_unlock'));
    const chat = owner.chat();
    await chat.say('unlock the door');
    await owner.model.planAt(0);
    proxy.cut();
    await Promise.all([owner, other].map((server) => logged(server, 'out of touch for too long')));
    expect((await chat.post({ text: 'stop' })).status).toBe(503);

    proxy.restore();
    await ready(owner);
    expect(await chat.ended()).toMatchObject({ state: 'cancelled' });
    expect(skill.runs).toEqual([]);
  });

  it.each([{ text: 'stop' }, { type: 'cancel' }])(
    'does not lose %j that an instance other than the owner refused meanwhile',
    async (stop) => {
      const skill = new PuppetSkill('door.unlock');
      const owner = await start({ skills: [skill] });
      const other = await start({ skills: [skill], env: { OPENAI_BASE_URL: owner.model.url } });
      const thinking = gate();
      owner.model.onRequest((request) => (request.isPlan ? call('door_unlock').after(thinking) : stall()));
      const chat = owner.chat();
      await chat.say('unlock the door');
      await thinking.reached;
      proxy.cut();
      expect((await other.chat({}, { id: chat.id }).post(stop)).status).toBe(503);

      proxy.restore();
      await ready(owner);
      expect(await chat.ended()).toMatchObject({ state: 'cancelled' });
      thinking.open();
      expect(skill.runs).toEqual([]);
    },
  );

  it('of one instance does not let the stop that it kept cancel a turn that began later', async () => {
    const owner = await start({ env: { DATABASE_URL: database.url } });
    const other = await start({ env: { OPENAI_BASE_URL: owner.model.url } });
    owner.model.onRequest(() => stall());
    const [early, late] = [owner.chat(), owner.chat()];
    await early.say('tell me a story');
    proxy.cut();
    for (const { id } of [late, early])
      expect((await other.chat({}, { id }).post({ text: 'stop' })).status).toBe(503);
    await late.say('tell me another');

    proxy.restore();
    expect(await early.ended()).toMatchObject({ state: 'cancelled' });
    await eventually(async () => (await database.query('select from inbox')).length === 0);
    expect(await late.view()).toMatchObject({ state: 'working' });
  });

  it('does not let an old stop, sent again meanwhile, cancel or jam a later turn', async () => {
    const server = await start();
    const chat = server.chat();
    await chat.send('cancel', { id: 'c1' });
    server.model.onPlan(call('clock_now').after(gate()));
    await chat.say('what time is it?');
    await server.model.planAt(0);
    proxy.cut();
    expect((await chat.post({ type: 'cancel', id: 'c1' })).status).toBe(503);
    proxy.restore();
    await ready(server);
    expect(await chat.ended()).toMatchObject({ state: 'completed' });
  });

  it('of writes alone shows in /ready, which leaves nothing behind', async () => {
    const server = await start();
    await database.query('alter table events add constraint full_disk check (false)');
    expect((await server.request('GET', '/ready')).status).toBe(503);
    await database.query('alter table events drop constraint full_disk');
    expect((await server.request('GET', '/ready')).status).toBe(200);
    expect(await database.query('select from events union all select from conversations')).toEqual([]);
  });

  it('that drops packets fails a transaction, and its connection is not used again', async () => {
    const db = await openDatabase(url);
    const backend = sql<{ pid: number }>`select pg_backend_pid() as pid`;
    const before = (await backend.execute(db)).rows;
    const transaction = db.transaction().execute(async (tx) => {
      await sql`set local idle_in_transaction_session_timeout = 0`.execute(tx);
      await sql`create table half_done ()`.execute(tx);
      proxy.swallow();
      await backend.execute(tx);
    });
    await expect(transaction).rejects.toThrow(StorageError);
    proxy.restore();
    expect((await backend.execute(db)).rows).not.toEqual(before);
    await db.destroy();
    expect(await database.query(`select from pg_tables where tablename = 'half_done'`)).toEqual([]);
  });
});
