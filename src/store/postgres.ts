import { type Dialect, PostgresDialect, type PostgresPoolClient } from 'kysely';
import {
  Client,
  type ClientBase,
  type ClientConfig,
  DatabaseError,
  Pool,
  type PoolClient,
  TypeOverrides,
  types,
} from 'pg';
import { StorageError } from './storage-error';

const MAX_CONNECTIONS = 10;
const CONNECT_TIMEOUT_MS = 3000;
const STATEMENT_TIMEOUT_MS = 5000;
/** Long enough for a queued query to survive while every connection waits for a frozen instance's lock. */
const QUEUE_TIMEOUT_MS = 2 * STATEMENT_TIMEOUT_MS;
/** The server ends the transaction of an instance that has frozen, and so frees the locks that it holds. */
const IDLE_IN_TRANSACTION_MS = 2000;

/** A prefix that makes a statement prepared. Use it for frequent ones whose best plan does not depend on their values. */
export const PREPARED = '/* prepared */';
const preparedNames = new Map<string, string>();

function nameOf(sql: string): string | undefined {
  if (!sql.startsWith(PREPARED)) return undefined;
  const name = preparedNames.get(sql) ?? `twospeed_${preparedNames.size}`;
  preparedNames.set(sql, name);
  return name;
}

// PostgreSQL refuses NUL in text, and a conversation id may hold one. JSON holds neither character unescaped.
const escapeNul = (text: string): string => text.replaceAll('\x01', '\x011').replaceAll('\0', '\x010');
const unescapeNul = (text: string): string => text.replaceAll('\x010', '\0').replaceAll('\x011', '\x01');

export function connectionTo(url: string): ClientConfig {
  const parsers = new TypeOverrides();
  parsers.setTypeParser(types.builtins.INT8, Number);
  parsers.setTypeParser(types.builtins.TEXT, unescapeNul);
  return {
    connectionString: url,
    types: parsers,
    application_name: 'twospeed',
    keepAlive: true,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    // For a server that has gone without closing the connection.
    query_timeout: STATEMENT_TIMEOUT_MS + 1000,
  };
}

/** For each new connection. PgBouncer refuses these as start-up parameters. One that the URL sets is left alone. */
export async function setTimeouts(client: ClientBase): Promise<void> {
  await client.query(`
    select set_config(name, ms::text, false) from pg_settings join (values
      ('statement_timeout', ${STATEMENT_TIMEOUT_MS}), ('idle_in_transaction_session_timeout', ${IDLE_IN_TRANSACTION_MS})
    ) as wanted (name, ms) using (name) where source <> 'client'`);
}

/** One connection with no timeouts: a migration takes as long as its tables are big, and others wait for it. */
export function migrationDialect(url: string): Dialect {
  const pool = new Pool({ ...connectionTo(url), query_timeout: undefined, max: 1 });
  return new PostgresDialect({ pool: ignoringErrorEvents(pool) });
}

/** A lost connection is reported by its query. With no listener, its `error` event would also end the process. */
function ignoringErrorEvents(pool: Pool): Pool {
  const ignore = (): void => undefined;
  return pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
}

export function postgresDialect(url: string): Dialect {
  // The pool uses one timeout for both queueing and connecting, so each client is given its own for connecting.
  class Connection extends Client {
    constructor() {
      super(connectionTo(url));
    }
  }
  const pool = ignoringErrorEvents(
    new Pool({
      Client: Connection,
      max: MAX_CONNECTIONS,
      connectionTimeoutMillis: QUEUE_TIMEOUT_MS,
      // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool does wait for it
      onConnect: setTimeouts,
    }),
  );
  const connect = (): Promise<PostgresPoolClient> =>
    pool.connect().then(guarded, (error: unknown) => Promise.reject(new StorageError(error)));
  return new PostgresDialect({ pool: { connect, end: () => pool.end() } });
}

/**
 * A connection that failed with no answer from the server may still be inside its transaction, and whoever used
 * it next would commit that. It runs nothing more, and does not go back to the pool.
 */
function guarded(client: PoolClient): PostgresPoolClient {
  let lost: StorageError | undefined;
  async function query(sql: string, parameters: readonly unknown[]): Promise<unknown> {
    if (lost) throw lost;
    try {
      const values = parameters.map((value) => (typeof value === 'string' ? escapeNul(value) : value));
      return await client.query({ name: nameOf(sql), text: sql, values });
    } catch (cause) {
      const error = new StorageError(cause);
      if (!(cause instanceof DatabaseError) || cause.severity === 'FATAL') lost = error;
      throw error;
    }
  }
  return { query: query as PostgresPoolClient['query'], release: () => client.release(lost) };
}
