import { randomUUID } from 'node:crypto';
import { Client } from 'pg';

/** jest.config.js runs some suites a second time with this set. */
export const ON_POSTGRES = 'onPostgres' in globalThis;

/** For a test in such a suite that holds on SQLite alone. */
export const itOnSqlite = (...test: Parameters<jest.It>) => (ON_POSTGRES ? it.skip : it)(...test);

const SERVER_URL = process.env.TEST_POSTGRES_URL ?? 'postgres://postgres@127.0.0.1:5432/postgres';

async function run(url: string, statement: string) {
  const client = new Client(url);
  await client.connect();
  try {
    return (await client.query<Record<string, unknown>>(statement)).rows;
  } finally {
    await client.end();
  }
}

/** An empty PostgreSQL database for one test. */
export class ScratchDatabase {
  static readonly port = Number(new URL(SERVER_URL).port || 5432);
  readonly name = `twospeed_test_${randomUUID().replaceAll('-', '')}`;
  readonly url = Object.assign(new URL(SERVER_URL), { pathname: this.name }).href;

  static async create() {
    const database = new ScratchDatabase();
    await run(SERVER_URL, `create database ${database.name}`);
    // Tests kill clients and never the server, so they need not wait for its disk.
    await run(SERVER_URL, `alter database ${database.name} set synchronous_commit = off`);
    return database;
  }

  query(statement: string) {
    return run(this.url, statement);
  }

  async drop() {
    await run(SERVER_URL, `drop database ${this.name} with (force)`);
  }
}
