import { Kysely, Migrator, type Transaction, sql } from 'kysely';
import { StartError } from '../../config/settings';
import { causeOf } from '../runtime/log';
import { GroupCommit } from './group-commit';
import { migrationsFor } from './migrations';
import { LOCKS, postgresDialect } from './postgres';
import { sqliteDialect } from './sqlite';
import type { Engine, Tables, Write } from './tables';

export type { Write };

export class Database extends Kysely<Tables> {
  readonly engine: Engine;
  readonly #group: GroupCommit | undefined;

  constructor(url: string) {
    const engine = engineOf(url);
    super({ dialect: engine === 'sqlite' ? sqliteDialect(locationOf(url)) : postgresDialect(url) });
    this.engine = engine;
    if (engine === 'sqlite' && locationOf(url) !== ':memory:') this.#group = new GroupCommit(this);
  }

  /** Runs the write in a transaction, which on a SQLite file it may share with others. */
  async commit(write: Write): Promise<void> {
    await (this.#group?.run(write) ?? this.transaction().execute(write));
  }

  /** Keeps other transactions that take the same lock waiting until this one ends. SQLite runs one at a time. */
  async lock(transaction: Transaction<Tables>, name: 'audit'): Promise<void> {
    if (this.engine === 'postgres')
      await sql`select pg_advisory_xact_lock(${LOCKS[name]})`.execute(transaction);
  }
}

function engineOf(url: string): Engine {
  return url.startsWith('sqlite:') ? 'sqlite' : 'postgres';
}

/** Where the database is, with no password. */
export function locationOf(url: string): string {
  if (engineOf(url) === 'sqlite') return url.replace(/^sqlite:(\/\/)?/, '');
  const parts = URL.canParse(url) ? new URL(url) : undefined;
  return `postgres://${parts?.host ?? ''}${parts?.pathname ?? ''}`;
}

/** Opens the database, and migrates it as needed. */
export async function openDatabase(url: string): Promise<Database> {
  let database: Database | undefined;
  try {
    database = new Database(url);
    await migrate(database);
    return database;
  } catch (error) {
    await database?.destroy();
    throw new StartError([`DATABASE_URL: cannot open ${locationOf(url)}: ${causeOf(error)}`]);
  }
}

async function migrate(db: Database): Promise<void> {
  const provider = { getMigrations: () => Promise.resolve(migrationsFor(db.engine)) };
  const { error } = await new Migrator({ db, provider }).migrateToLatest();
  if (error) throw new Error(causeOf(error));
}
