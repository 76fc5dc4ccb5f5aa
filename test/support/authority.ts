import Sqlite from 'better-sqlite3';
import { SystemClock } from '../../src/runtime/clock';
import type { Chat } from './chat';
import type { TestServer } from './test-server';

export const KEYS = {
  ADMIN_KEYS: 'admin-key',
  API_KEYS: 'other-key,client-key',
  REFLEX_KEYS: 'reflex-key',
  EDGE_SECRET: 'edge-key',
};

/** Its timers are real, but its time moves only when a test moves it. Paced replies would wait for ever. */
export class StoppedClock extends SystemClock {
  time = Date.UTC(2027, 1, 3, 12);

  override now() {
    return this.time;
  }
}

export interface AuditPage {
  entries: ({ position: number; kind: string; hash: string } & Record<string, unknown>)[];
  cursor: number;
}

export async function audit(server: TestServer, query = '') {
  const { body } = await server.request<AuditPage>('GET', `/v1/audit?${query}`, undefined, {
    key: 'admin-key',
  });
  return body.entries;
}

export async function refusals(server: TestServer) {
  return (await audit(server)).flatMap(({ kind, reason }) => (kind === 'refusal' ? [reason] : []));
}

export async function verify(server: TestServer) {
  return (await server.request('GET', '/v1/audit/verify', undefined, { key: 'admin-key' })).body;
}

/** Works on the database file behind the server's back. */
export function withDatabase<T>(server: TestServer, work: (database: Sqlite.Database) => T) {
  const database = new Sqlite(server.databasePath);
  try {
    return work(database);
  } finally {
    database.close();
  }
}

export function question(chat: Chat, index = 0) {
  return chat.until('approval', ({ state }) => state === 'pending', index);
}
