import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { type Dialect, SqliteDialect, type SqliteStatement } from 'kysely';
import { StorageError } from './storage-error';

const MAX_CACHED_STATEMENTS = 256;
/** The driver is synchronous: while it waits for another process's lock, the whole server waits. */
const BUSY_TIMEOUT_MS = 250;
/** The write-ahead log grows while a backup reads the file, and is cut back to this afterwards. */
const MAX_IDLE_WAL_BYTES = 8 * 2 ** 20;

export function sqliteDialect(path: string): Dialect {
  const lock = path === ':memory:' ? undefined : lockFile(path);
  let sqlite: Sqlite.Database;
  try {
    sqlite = open(path);
  } catch (error) {
    // Otherwise the next try in this process would be told that another server has the file.
    lock?.close();
    throw error;
  }

  // Kysely prepares every query anew, which costs more than running it.
  const statements = new Map<string, SqliteStatement>();
  return new SqliteDialect({
    database: {
      prepare(sql) {
        const statement = statements.get(sql) ?? prepare(sqlite, sql);
        if (statements.size < MAX_CACHED_STATEMENTS) statements.set(sql, statement);
        return statement;
      },
      close() {
        sqlite.close();
        lock?.close();
      },
    },
  });
}

function open(path: string): Sqlite.Database {
  const sqlite = new Sqlite(path, { timeout: BUSY_TIMEOUT_MS });
  sqlite.pragma('journal_mode = WAL');
  // A commit survives a killed process. A power cut can lose the last few, but does not corrupt the file.
  sqlite.pragma('synchronous = NORMAL');
  sqlite.pragma(`journal_size_limit = ${MAX_IDLE_WAL_BYTES}`);
  sqlite.pragma('foreign_keys = ON');
  sqlite.pragma('secure_delete = ON');
  // Reading a page of the log makes small temporary tables, which cost several times more when they may spill to a file.
  sqlite.pragma('temp_store = MEMORY');
  return sqlite;
}

function prepare(sqlite: Sqlite.Database, sql: string): SqliteStatement {
  const statement = sqlite.prepare(sql);
  // On a full disk SQLite rolls back by itself. A second rollback would fail, and hide the cause.
  const needless = (): boolean => sql === 'rollback' && !sqlite.inTransaction;
  return {
    reader: statement.reader,
    all: (parameters) => attempt(() => statement.all(parameters)),
    run: (parameters) =>
      needless() ? { changes: 0, lastInsertRowid: 0 } : attempt(() => statement.run(parameters)),
    iterate: (parameters) => statement.iterate(parameters),
  };
}

function attempt<T>(run: () => T): T {
  try {
    return run();
  } catch (cause) {
    throw new StorageError(cause);
  }
}

/**
 * Stops a second server from opening the database. It locks a separate file, so that backups can still read the
 * database. The operating system releases the lock however the process ends.
 */
function lockFile(path: string): Sqlite.Database {
  mkdirSync(dirname(path), { recursive: true });
  const lock = new Sqlite(`${existsSync(path) ? realpathSync(path) : path}.lock`, { timeout: 0 });
  try {
    return lock.exec('pragma journal_mode = memory; begin exclusive');
  } catch (cause) {
    lock.close();
    if ((cause as { code?: string }).code !== 'SQLITE_BUSY') throw cause;
    throw new Error('another twospeed process is using it. Several instances need PostgreSQL', { cause });
  }
}
