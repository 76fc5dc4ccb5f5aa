import { type Dialect, PostgresDialect, PostgresQueryCompiler, type QueryCompiler } from 'kysely';
import { type ClientConfig, Pool, TypeOverrides, types } from 'pg';

const MAX_CONNECTIONS = 10;
const CONNECT_TIMEOUT_MS = 3000;
const STATEMENT_TIMEOUT_MS = 5000;
/** The server ends the transaction of an instance that has frozen, and so frees the locks that it holds. */
const IDLE_IN_TRANSACTION_MS = 2000;

/** Keys of PostgreSQL advisory locks. */
export const LOCKS = { cursors: 0x7477_0001, audit: 0x7477_0002 } as const;

// PostgreSQL refuses NUL in text, and a conversation id may hold one. JSON holds neither character unescaped.
const escapeNul = (text: string): string => text.replaceAll('\x01', '\x011').replaceAll('\0', '\x010');
const unescapeNul = (text: string): string => text.replaceAll('\x010', '\0').replaceAll('\x011', '\x01');

class Compiler extends PostgresQueryCompiler {
  protected override addParameter(parameter: unknown): void {
    super.addParameter(typeof parameter === 'string' ? escapeNul(parameter) : parameter);
  }
}

class Postgres extends PostgresDialect {
  override createQueryCompiler(): QueryCompiler {
    return new Compiler();
  }
}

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
  const pool = new Pool({ ...connectionTo(url), max: MAX_CONNECTIONS });
  // A lost connection fails its query, which is where it is reported. Unheard, it would end the process.
  const ignore = (): void => undefined;
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  return new Postgres({ pool });
}
