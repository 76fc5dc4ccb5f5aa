import { Kysely, Migrator, type Transaction, sql } from 'kysely';
import { StartError } from '../../config/settings';
import { causeOf } from '../runtime/log';
import { GroupCommit } from './group-commit';
import { migrationsFor } from './migrations';
import { migrationDialect, postgresDialect } from './postgres';
import { type PostgresTarget, findTarget } from './postgres-target';
import { sqliteDialect } from './sqlite';
import type { Engine, Tables, Write } from './tables';

export type { Write };

export class Database extends Kysely<Tables> {
  readonly engine: Engine;
  readonly postgres: PostgresTarget | undefined;
  readonly #group: GroupCommit | undefined;

  /** @param target a SQLite path, or a place in PostgreSQL. */
  constructor(target: string | PostgresTarget) {
    const sqlite = typeof target === 'string';
    super({ dialect: sqlite ? sqliteDialect(target) : postgresDialect(target.url) });
    this.engine = sqlite ? 'sqlite' : 'postgres';
    this.postgres = sqlite ? undefined : target;
    if (sqlite && target !== ':memory:') this.#group = new GroupCommit(this);
  }

  /** Runs the write in a transaction, which on a SQLite file it may share with others. */
  async commit(write: Write): Promise<void> {
    await (this.#group?.run(write) ?? this.transaction().execute(write));
  }

  /** Commits `slice` again and again, until it says that no more is left. */
  async commitInSlices(slice: Write<boolean>): Promise<void> {
    const left = { more: true };
    while (left.more) await this.commit(async (tx) => (left.more = await slice(tx)));
  }

  /** Keeps other transactions that take the same lock waiting until this one ends. SQLite runs one at a time. */
  async lock(transaction: Transaction<Tables>, name: 'audit' | 'people'): Promise<void> {
    if (this.postgres)
      await sql`select pg_advisory_xact_lock(${this.postgres.locks[name]})`.execute(transaction);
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
    database = new Database(engineOf(url) === 'sqlite' ? locationOf(url) : await findTarget(url));
    await migrate(database);
    return database;
  } catch (error) {
    await database?.destroy();
    throw new StartError([`DATABASE_URL: cannot open ${locationOf(url)}: ${causeOf(error)}`]);
  }
}

async function migrate(database: Database): Promise<void> {
  const { engine, postgres } = database;
  const db = postgres ? new Kysely<Tables>({ dialect: migrationDialect(postgres.url) }) : database;
  const provider = { getMigrations: () => Promise.resolve(migrationsFor(engine)) };
  const { error } = await new Migrator({
    db,
    provider,
    migrationTableSchema: postgres?.schema,
    // Otherwise Kysely checks the order of migrations by when they ran, and a clock can be set back.
    allowUnorderedMigrations: true,
  }).migrateToLatest();
  if (postgres) await db.destroy();
  if (error) throw new Error(causeOf(error));
}
