import { sql } from 'kysely';
import type { Database } from '../database';
import { PREPARED } from '../postgres';

/** SQL that a writer selects before it takes a cursor. It takes a shared lock, keyed by the last cursor issued. */
export function markWriter(firstKey: bigint): string {
  return `pg_advisory_xact_lock_shared(${firstKey} + (select last_value from events_cursor_seq))`;
}

/**
 * Finds the cursor up to which every event is committed. Transactions can commit out of cursor order, so a reader of
 * all conversations waits for the writers that began before it. Later writers lock a higher key, so a slow writer
 * never blocks another.
 */
export async function findHorizon(db: Database, firstKey: bigint): Promise<number> {
  const taken = sql<{ last_value: number }>`${sql.raw(PREPARED)} select last_value from events_cursor_seq`;
  const last = (await taken.execute(db)).rows[0]?.last_value ?? 0;
  const first = sql.lit(firstKey);
  await sql`${sql.raw(PREPARED)}
    select pg_advisory_xact_lock(key) from (
      select distinct (classid::bigint << 32) | objid::bigint as key from pg_locks
      where locktype = 'advisory' and mode = 'ShareLock' and granted
        and database = (select oid from pg_database where datname = current_database())
    ) as writers
    where key >= ${first} and key < ${first} + ${last} order by key`.execute(db);
  return last;
}
