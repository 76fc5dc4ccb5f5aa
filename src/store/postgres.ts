import { type Dialect, PostgresDialect, type PostgresPoolClient } from 'kysely';
import { Client, type ClientConfig, DatabaseError, Pool, type PoolClient, TypeOverrides, types } from 'pg';
import { StorageError } from './storage-error';

const MAX_CONNECTIONS = 10;
const CONNECT_TIMEOUT_MS = 3000;
const STATEMENT_TIMEOUT_MS = 5000;
/** Every connection can be waiting out a frozen instance's lock. A query that is queued behind them outlasts that. */
const QUEUE_TIMEOUT_MS = 2 * STATEMENT_TIMEOUT_MS;
/** The server ends the transaction of an instance that has frozen, and so frees the locks that it holds. */
const IDLE_IN_TRANSACTION_MS = 2000;

/** Keys of PostgreSQL advisory locks. `cursors` is the first of a range, with one key for each cursor. */
export const LOCKS = { audit: 0x7477_0002, cursors: 0x7477n << 48n } as const;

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
    statement_timeout: STATEMENT_TIMEOUT_MS,
    // For a server that has gone without closing the connection.
    query_timeout: STATEMENT_TIMEOUT_MS + 1000,
    idle_in_transaction_session_timeout: IDLE_IN_TRANSACTION_MS,
  };
}

export function postgresDialect(url: string): Dialect {
  // The pool has one setting for both waits, so its connections get their own.
  class Connection extends Client {
    constructor() {
      super(connectionTo(url));
    }
  }
  const pool = new Pool({
    Client: Connection,
    max: MAX_CONNECTIONS,
    connectionTimeoutMillis: QUEUE_TIMEOUT_MS,
  });
  // A lost connection fails its query, which is where it is reported. Unheard, it would end the process.
  const ignore = (): void => undefined;
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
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
      return await client.query(sql, values);
    } catch (cause) {
      const error = new StorageError(cause);
      if (!(cause instanceof DatabaseError) || cause.severity === 'FATAL') lost = error;
      throw error;
    }
  }
  return { query: query as PostgresPoolClient['query'], release: () => client.release(lost) };
}
