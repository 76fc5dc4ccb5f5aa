import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { sql } from 'kysely';
import { openDatabase } from '../../src/store/database';
import { describeWithBroker } from '../support/broker';
import { useCheck } from '../support/check';
import { BROKER_PORT, BROKER_URL } from '../support/peer';

const rig = useCheck();
const check = (env: Record<string, string> = {}) => rig.check({ OPENAI_BASE_URL: undefined, ...env });

it('passes with every part off, and creates nothing', async () => {
  const { passed, line } = await check();
  expect(line('database')).toMatch(/^ok: SQLite at .*twospeed.db will be set up at the first start/);
  expect(line('broker')).toMatch(/^off: .*RMQ_HOST/);
  expect(line('MCP')).toMatch(/^off: .*MCP_CONFIG/);
  expect(passed).toBe(true);
  expect(readdirSync(rig.folder)).toEqual([]);
});

it('lists the settings that would stop the server', async () => {
  const { passed, out } = await check({ PORT: 'eighty' });
  expect([passed, out]).toEqual([false, expect.stringMatching(/^FAIL +PORT must be/)]);
});

describe('the database line', () => {
  const path = () => join(rig.folder, 'a.db');
  const env = () => ({ DATABASE_URL: `sqlite:${path()}` });
  async function prepare(statement: string) {
    const database = await openDatabase(env().DATABASE_URL);
    await sql.raw(statement).execute(database);
    await database.destroy();
  }

  it('leaves an older file as it was', async () => {
    await prepare("delete from kysely_migration where name > '002'");
    const state = () => [readdirSync(rig.folder), readFileSync(path()).toString('base64')];
    const before = state();
    expect((await check(env())).line('database')).toMatch(/^ok: .*will be migrated/);
    expect(state()).toEqual(before);
  });

  it('passes while a server has the file open', async () => {
    const database = await openDatabase(env().DATABASE_URL);
    const { line } = await check(env());
    await database.destroy();
    expect(line('database')).toMatch(/^ok: .*is up to date/);
  });

  it('fails a file of a later release', async () => {
    await prepare("insert into kysely_migration values ('999-later', '')");
    expect((await check(env())).line('database')).toMatch(/^FAIL: .*a later twospeed/);
  });

  it.each([
    ['notes.txt', 'not a database'],
    ['notes.txt/data/a.db', 'notes.txt is not a folder'],
    ['.', 'not a file'],
  ])('fails the path %s', async (name, cause) => {
    rig.write('notes.txt', 'Some notes that are no database.');
    const { passed, line } = await check({ DATABASE_URL: `sqlite:${join(rig.folder, name)}` });
    expect(line('database')).toMatch(new RegExp(`^FAIL: .*${cause}.*DATABASE_URL`));
    expect(passed).toBe(false);
  });
});

it('fails a database and a broker that are down, without showing their passwords', async () => {
  const { port } = new URL(rig.model.url);
  await rig.model.close();
  const login = `ana:hunter2@127.0.0.1:${port}`;
  const { out, line } = await check({ DATABASE_URL: `postgres://${login}/a`, RMQ_URL: `amqp://${login}` });
  expect(line('database')).toMatch(/^FAIL: .*ECONNREFUSED.*DATABASE_URL/);
  expect(line('broker')).toMatch(/^FAIL: .*ECONNREFUSED.*RMQ_URL/);
  expect(out).not.toContain('hunter2');
});

describeWithBroker('the broker line', () => {
  it('passes, and declares no queue', async () => {
    const prefix = `test-${crypto.randomUUID()}`;
    expect((await check({ RMQ_URL: BROKER_URL, RMQ_QUEUE_PREFIX: prefix })).line('broker')).toMatch(/^ok/);
    const connection = await connect(BROKER_URL);
    for (const queue of ['dead', 'valawai']) {
      const channel = (await connection.createChannel()).on('error', () => undefined);
      await expect(channel.checkQueue(`${prefix}.${queue}`)).rejects.toThrow('NOT_FOUND');
    }
    await connection.close();
  });

  it.each([
    [{ RMQ_URL: BROKER_URL, EXCHANGE: 'test-missing' }, 'correct EXCHANGE'],
    [{ RMQ_URL: `amqp://test-nobody:hunter2@127.0.0.1:${BROKER_PORT}` }, 'refused access'],
    [{ RMQ_URL: `${BROKER_URL}/test-missing` }, 'virtual host'],
  ])('says what to change for %j', async (env, advice) => {
    const { passed, line } = await check(env);
    expect([passed, line('broker')]).toEqual([false, expect.stringContaining(advice)]);
  });
});

describe('the MCP line', () => {
  const config = (mcpServers: object) => ({
    MCP_CONFIG: rig.write('mcp.json', JSON.stringify({ mcpServers })),
  });
  const node = (script: string, env = {}) => ({ command: process.execPath, args: ['-e', script], env });

  it('counts the tools of the real filesystem server', async () => {
    const main = join(__dirname, '../../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
    const { passed, line } = await check(
      config({ files: { command: process.execPath, args: [main, rig.folder] } }),
    );
    expect([passed, line('MCP')]).toEqual([true, 'ok: 14 tools from files.']);
  });

  it('fails a server that does not start, with its last words and no secret', async () => {
    const script = 'console.error("bad token", process.env.TOKEN); process.exit(1)';
    const { passed, out, line } = await check(config({ shop: node(script, { TOKEN: 'hunter2-hunter2' }) }));
    expect(line('MCP')).toMatch(/^FAIL: shop is down: .*bad token.*MCP_CONFIG/);
    expect(out).not.toContain('hunter2');
    expect(passed).toBe(false);
  });

  it('fails a bad file, and still tries the rest', async () => {
    const { passed, line } = await check({ MCP_CONFIG: rig.write('mcp.json', '{"mcpServers": ') });
    expect(line('MCP')).toMatch(/^FAIL: MCP_CONFIG: .*mcp.json/);
    expect(line('database')).toMatch(/^ok/);
    expect([passed, existsSync(join(rig.folder, 'data'))]).toEqual([false, false]);
  });
});
