import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import Sqlite from 'better-sqlite3';
import { DEFAULT_MIGRATION_TABLE as MIGRATIONS } from 'kysely';
import { Client } from 'pg';
import { causeOf } from '../../runtime/log';
import { locationOf } from '../../store/database';
import { migrationsFor } from '../../store/migrations';
import { connectionTo } from '../../store/postgres';
import { findTarget } from '../../store/postgres-target';
import type { Engine } from '../../store/tables';
import { type Finding, fail, note, ok } from './finding';

/** Only reads. `openDatabase` would create the file, lock it and migrate it. */
export async function probeDatabase(url: string): Promise<Finding> {
  const location = locationOf(url);
  if (location === ':memory:')
    return note('SQLite in memory: all is lost at a restart. To keep it, set DATABASE_URL.');
  const sqlite = url.startsWith('sqlite:');
  const where = sqlite ? `SQLite at ${resolve(location)}` : location;
  try {
    const applied = sqlite ? readSqlite(resolve(location)) : await readPostgres(url);
    return compare(where, sqlite ? 'sqlite' : 'postgres', applied);
  } catch (error) {
    return fail(`Cannot use ${where}: ${causeOf(error)}. Check DATABASE_URL.`);
  }
}

function compare(where: string, engine: Engine, applied: readonly string[]): Finding {
  const known = Object.keys(migrationsFor(engine));
  if (applied.some((name) => !known.includes(name)))
    return fail(`${where} belongs to a later twospeed, or another program. Upgrade, or change DATABASE_URL.`);
  if (applied.length === 0) return ok(`${where} will be set up at the first start.`);
  return ok(
    `${where} ${applied.length < known.length ? 'will be migrated at the next start' : 'is up to date'}.`,
  );
}

/** @returns the migrations that have been applied. */
function readSqlite(path: string): string[] {
  let folder = dirname(path);
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  if (!statSync(folder).isDirectory()) throw new Error(`${folder} is not a folder`);
  accessSync(folder, constants.W_OK | constants.X_OK);
  if (!existsSync(path)) return [];
  if (!statSync(path).isFile()) throw new Error('it is not a file');
  accessSync(path, constants.R_OK | constants.W_OK);

  // Neither mode is always harmless: a read-only connection leaves new -wal and -shm files behind, and a writable one
  // checkpoints an existing -wal file.
  const sqlite = new Sqlite(path, { fileMustExist: true, readonly: existsSync(`${path}-wal`) });
  try {
    if (!sqlite.prepare('select 1 from sqlite_master where name = ?').get(MIGRATIONS)) return [];
    return sqlite.prepare<[], string>(`select name from ${MIGRATIONS}`).pluck().all();
  } finally {
    sqlite.close();
  }
}

async function readPostgres(databaseUrl: string): Promise<string[]> {
  const { url, schema } = await findTarget(databaseUrl);
  const client = new Client(connectionTo(url)).on('error', () => undefined);
  const table = `${client.escapeIdentifier(schema)}.${MIGRATIONS}`;
  try {
    await client.connect();
    const { rows } = await client.query<Record<'migrated' | 'may_create' | 'read_only', boolean | null>>(
      `select to_regclass($1) is not null as migrated,
        has_schema_privilege(current_schema(), 'create') as may_create,
        current_setting('transaction_read_only')::boolean as read_only`,
      [table],
    );
    const [state] = rows;
    if (state?.read_only) throw new Error('it is read-only');
    if (!state?.may_create) throw new Error('the user may not create tables in its schema');
    if (!state.migrated) return [];
    return (await client.query<{ name: string }>(`select name from ${table}`)).rows.map(({ name }) => name);
  } finally {
    await client.end();
  }
}
