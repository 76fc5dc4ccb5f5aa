import { createHash } from 'node:crypto';
import { Client } from 'pg';
import { withLibpqTls, withoutOptionalTls } from './postgres-url';

/** Longer than for later connections: the process is busy starting, and a failure here ends it. */
const PROBE_TIMEOUT_MS = 10_000;

/**
 * One deployment's schema. Advisory locks and NOTIFY channels are shared by the database, so each schema gets its own.
 */
export interface PostgresTarget {
  readonly url: string;
  readonly schema: string;
  /** For LISTEN and NOTIFY. */
  readonly channel: string;
  /** Keys of advisory locks. `cursors` is the first of a range, with one key for each cursor. */
  readonly locks: { readonly audit: bigint; readonly people: bigint; readonly cursors: bigint };
}

interface Session {
  readonly pid: number;
  readonly schema: string | null;
}

/** Connects to find the schema, and to check for a pooler in transaction mode. @throws an error that says what to change. */
export async function findTarget(databaseUrl: string): Promise<PostgresTarget> {
  const url = withLibpqTls(databaseUrl);
  try {
    return await probe(url);
  } catch (error) {
    const plain = withoutOptionalTls(url);
    if (plain && error instanceof Error && error.message.includes('does not support SSL'))
      return probe(plain);
    throw error;
  }
}

async function probe(url: string): Promise<PostgresTarget> {
  const [one, other] = [clientFor(url), clientFor(url)];
  try {
    await one.connect();
    await other.connect();
    // A pooler in transaction mode gives the second client the first one's session, or the first a new one.
    const { pid, schema } = await sessionOf(one);
    await other.query('begin');
    const shared = (await sessionOf(other)).pid === pid || (await sessionOf(one)).pid !== pid;
    await other.query('rollback');
    if (shared)
      throw new Error(
        'it is behind a pooler in transaction mode, where LISTEN hears nothing. Use session mode, or connect directly',
      );
    if (schema === null)
      throw new Error('its search_path names no schema that this user can use. Create one');
    const hash = createHash('sha256').update(schema).digest();
    const first = BigInt(0x4000 | (hash.readUInt16BE() >> 2)) << 48n;
    const channel = `twospeed_${hash.toString('hex', 0, 8)}`;
    return { url, schema, channel, locks: { audit: first, people: first - 1n, cursors: first + 1n } };
  } finally {
    await Promise.all([one.end(), other.end()]);
  }
}

function clientFor(connectionString: string): Client {
  const client = new Client({
    connectionString,
    application_name: 'twospeed',
    connectionTimeoutMillis: PROBE_TIMEOUT_MS,
    query_timeout: PROBE_TIMEOUT_MS,
  });
  // The query that is under way fails, and reports it.
  return client.on('error', () => undefined);
}

async function sessionOf(client: Client): Promise<Session> {
  const { rows } = await client.query<Session>('select pg_backend_pid() as pid, current_schema() as schema');
  return rows[0] ?? { pid: 0, schema: null };
}
