import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Kysely, Migrator, SqliteDialect, type SqliteDatabase, type Transaction } from 'kysely';
import { StartError } from '../../config/settings';
import { causeOf } from '../runtime/log';
import { MIGRATIONS } from './migrations';
import type { Tables } from './tables';

const MAX_CACHED_STATEMENTS = 256;
/** The driver is synchronous: while it waits for another process's lock, the whole server waits. */
const BUSY_TIMEOUT_MS = 250;

export class Database extends Kysely<Tables> {}

/** A write that joins someone else's transaction, and so stands or falls with it. */
export type Write = (transaction: Transaction<Tables>) => Promise<unknown>;

/** Opens the database, creating and migrating it as needed. */
export async function openDatabase(url: string): Promise<Database> {
  const path = url.replace(/^sqlite:(\/\/)?/, '');
  let database: Database | undefined;
  try {
    database = new Database({ dialect: new SqliteDialect({ database: openSqlite(path) }) });
    await migrate(database);
    return database;
  } catch (error) {
    await database?.destroy();
    throw new StartError([`DATABASE_URL: cannot open ${path}: ${causeOf(error)}`]);
  }
}

function openSqlite(path: string): SqliteDatabase {
  if (path !== ':memory:') mkdirSync(dirname(path), { recursive: true });
  const sqlite = new Sqlite(path, { timeout: BUSY_TIMEOUT_MS });
  sqlite.pragma('journal_mode = WAL');
  // A commit survives a killed process. A power cut can lose the last few, but does not corrupt the file.
  sqlite.pragma('synchronous = NORMAL');
  sqlite.pragma('foreign_keys = ON');
  sqlite.pragma('secure_delete = ON');

  // Kysely prepares every query anew, which costs more than running it.
  const statements = new Map<string, Sqlite.Statement>();
  return {
    close: () => sqlite.close(),
    prepare(sql) {
      const statement = statements.get(sql) ?? sqlite.prepare(sql);
      if (statements.size < MAX_CACHED_STATEMENTS) statements.set(sql, statement);
      return statement;
    },
  };
}

async function migrate(db: Database): Promise<void> {
  const migrator = new Migrator({ db, provider: { getMigrations: () => Promise.resolve(MIGRATIONS) } });
  const { error } = await migrator.migrateToLatest();
  if (error) throw new Error(causeOf(error));
}
