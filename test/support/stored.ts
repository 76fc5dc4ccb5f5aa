import { sql } from 'kysely';
import { Database } from '../../src/store/database';
import type { TestServer } from './test-server';

/** Every table, so that one added later is covered too. */
export async function tablesThatMention(server: TestServer, word: string) {
  const db = server.app.get(Database);
  const tables: string[] = [];
  for (const { name } of await db.introspection.getTables()) {
    const { rows } = await sql`select * from ${sql.table(name)}`.execute(db);
    if (JSON.stringify(rows).includes(word)) tables.push(name);
  }
  return tables.sort();
}

/** Adds messages to a conversation's log, behind its back. */
export async function padLog(server: TestServer, id: string, count: number, text: string, at = 0) {
  const data = JSON.stringify({ id: 'padding', speaker: 'guest', text });
  await sql`
    insert into events (conversation_id, at, type, data)
    with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < ${count})
    select ${id}, ${sql.lit(at)}, 'message', ${data} from numbers`.execute(server.app.get(Database));
}
