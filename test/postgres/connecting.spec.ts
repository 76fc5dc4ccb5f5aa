import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { Database, openDatabase } from '../../src/store/database';
import { verify } from '../support/authority';
import { eventually } from '../support/eventually';
import { ScratchDatabase } from '../support/postgres';
import {
  type Daemon,
  describeWith,
  programAt,
  startCluster,
  startPgBouncer,
} from '../support/postgres-programs';
import { useServers } from '../support/test-server';

jest.setTimeout(90_000);

const startServer = useServers();
const start = (url: string) => startServer({ model: false, env: { DATABASE_URL: url } });

const cleanups: (() => Promise<unknown>)[] = [];
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

async function scratch() {
  const database = await ScratchDatabase.create();
  cleanups.push(() => database.drop());
  return database;
}

async function valueOf(db: Database, query: string) {
  return Object.values((await sql.raw<object>(query).execute(db)).rows[0] ?? {})[0] as unknown;
}

/** Opens the database as the server does, for one query. */
async function ask(url: string, query: string) {
  const db = await openDatabase(url);
  return valueOf(db, query).finally(() => db.destroy());
}

it('keeps a timeout that the URL sets', async () => {
  const { url } = await scratch();
  expect(await ask(url, 'show statement_timeout')).toBe('5s');
  expect(await ask(`${url}?statement_timeout=4000`, 'show statement_timeout')).toBe('4s');
});

describeWith(['pgbouncer'], 'PgBouncer', () => {
  async function through(mode: 'session' | 'transaction') {
    const database = await scratch();
    const bouncer = await startPgBouncer(database.url, mode);
    cleanups.push(() => bouncer.close());
    return { database, url: bouncer.url };
  }

  it('in session mode serves two instances, with their timeouts, and through a restart', async () => {
    const { url } = await through('session');
    const [one, other] = [await start(url), await start(url)];
    await one.chat({}, { id: 'shared' }).ask('put figs on my shopping list');
    const chat = other.chat({}, { id: 'shared' });
    expect(await chat.ask("what's on my shopping list?")).toEqual([expect.stringContaining('figs')]);
    expect(await valueOf(one.app.get(Database), 'show idle_in_transaction_session_timeout')).toBe('2s');
    await one.restart();
    expect(await one.chat().ask('put jam on my shopping list')).toEqual([expect.stringContaining('jam')]);
  });

  it('in transaction mode is refused by name, before anything is written', async () => {
    const { database, url } = await through('transaction');
    await expect(start(url)).rejects.toThrow(/pooler in transaction mode.*Use session mode/);
    expect(await database.query(`select from pg_tables where schemaname = 'public'`)).toEqual([]);
  });
});

describe('schemas', () => {
  const inSchema = ({ url }: ScratchDatabase, path: string) => `${url}?options=-c%20search_path%3D${path}`;

  it.each(['second', 'second,public'])('the search path %s is a deployment of its own', async (path) => {
    const database = await scratch();
    await database.query('create schema second');
    const [one, other] = [await start(database.url), await start(inSchema(database, path))];
    await one.chat({}, { id: 'same' }).ask('put figs on my shopping list');
    const chat = other.chat({}, { id: 'same' });
    await chat.ask('put jam on my shopping list');
    await other.restart();
    const [list] = await chat.ask("what's on my shopping list?");
    expect(list).toContain('jam');
    expect(list).not.toContain('figs');
    expect((await other.request('GET', '/v1/events')).text).not.toContain('figs');
    expect(await verify(one)).toMatchObject({ valid: true, entries: 2 });
  });

  it('one that does not exist is named as the cause', async () => {
    await expect(start(inSchema(await scratch(), 'missing'))).rejects.toThrow('search_path names no schema');
  });
});

describeWith(['initdb', 'postgres', 'psql', 'openssl'], 'a cluster of its own', () => {
  const ENCRYPTED = 'select ssl::text from pg_stat_ssl where pid = pg_backend_pid()';
  let cluster: Daemon;
  const urlOf = (query = '', host = 'localhost') =>
    `postgres://postgres@${host}:${cluster.port}/postgres?${query.replace('cert=', `cert=${cluster.folder}/`)}`;

  function psql(url: string, query: string) {
    const env = { HOME: cluster.folder };
    const { status, stdout } = spawnSync(programAt('psql')!, ['-XAtc', query, url], {
      env,
      encoding: 'utf8',
    });
    return status === 0 ? stdout.trim() : 'refused';
  }

  beforeAll(async () => (cluster = await startCluster()));
  afterAll(() => cluster.close());

  it.each([
    ['on', 'sslmode=require', 'localhost', 'true'],
    ['on', 'sslmode=prefer', 'localhost', 'true'],
    ['on', 'sslmode=disable', 'localhost', 'false'],
    ['on', 'sslmode=require&sslrootcert=other.crt', 'localhost', 'refused'],
    ['on', 'sslmode=verify-ca', 'localhost', 'refused'],
    ['on', 'sslmode=verify-ca&sslrootcert=server.crt', '127.0.0.1', 'true'],
    ['on', 'sslmode=verify-full', 'localhost', 'refused'],
    ['on', 'sslmode=verify-full&sslrootcert=other.crt', 'localhost', 'refused'],
    ['on', 'sslmode=verify-full&sslrootcert=server.crt', '127.0.0.1', 'refused'],
    ['on', 'sslmode=verify-full&sslrootcert=server.crt', 'localhost', 'true'],
    ['off', 'sslmode=prefer', 'localhost', 'false'],
    ['off', 'sslmode=require', 'localhost', 'refused'],
  ])('with TLS %s, %s to %s ends as it does for psql', async (tls, query, host, expected) => {
    psql(urlOf(), `alter system set ssl = ${tls}`);
    psql(urlOf(), 'select pg_reload_conf()');
    await eventually(() => psql(urlOf(), 'show ssl') === tls);
    const url = urlOf(query, host);
    const refused = ({ message }: Error) => (/certificate|SSL/.test(message) ? 'refused' : message);
    expect([psql(url, ENCRYPTED), await ask(url, ENCRYPTED).catch(refused)]).toEqual([expected, expected]);
  });

  it('erased text stays in the table files until they are rewritten', async () => {
    const server = await start(urlOf());
    const chat = server.chat();
    await chat.ask('put quinces on my shopping list');
    await server.chat().ask('put figs on my shopping list');
    await server.request('DELETE', chat.path);
    await server.app.close();
    function onDisk() {
      psql(urlOf(), 'checkpoint');
      const files = `select pg_relation_filepath(oid) from pg_class where pg_relation_filenode(oid) is not null`;
      const paths = psql(urlOf(), files).split('\n');
      return paths.some((path) => readFileSync(join(cluster.folder, 'data', path)).includes('quinces'));
    }
    expect(onDisk()).toBe(true);
    psql(urlOf(), 'vacuum full');
    expect(onDisk()).toBe(false);
    await server.boot();
  });
});
