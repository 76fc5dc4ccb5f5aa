import { sql } from 'kysely';
import type { Database } from '../database';
import { PREPARED } from '../postgres';

/**
 * Finds the cursor up to which every event is committed. Transactions can commit out of cursor order, so a reader of
 * all conversations waits for the writers that began before it. Later writers lock a higher key, so a slow writer
 * never blocks another.
 */
export class Horizon {
  private underway: Promise<unknown> = Promise.resolve();
  private next: Promise<number> | undefined;

  /** SQL that a writer selects before it takes a cursor. It takes a shared lock, keyed by the last cursor issued. */
  readonly markWriter: string;

  constructor(
    private readonly db: Database,
    private readonly firstKey: bigint,
  ) {
    this.markWriter = `pg_advisory_xact_lock_shared(${firstKey} + (select last_value from events_cursor_seq))`;
  }

  /** Concurrent callers share the next query, so they use one connection between them. */
  find(): Promise<number> {
    if (this.next) return this.next;
    const next = (this.next = this.underway.then(() => {
      this.next = undefined;
      return this.search();
    }));
    this.underway = next.catch(() => undefined);
    return next;
  }

  private async search(): Promise<number> {
    const taken = sql<{ last_value: number }>`${sql.raw(PREPARED)} select last_value from events_cursor_seq`;
    const last = (await taken.execute(this.db)).rows[0]?.last_value ?? 0;
    const first = sql.lit(this.firstKey);
    await sql`${sql.raw(PREPARED)}
      select pg_advisory_xact_lock(key) from (
        select distinct (classid::bigint << 32) | objid::bigint as key from pg_locks
        where locktype = 'advisory' and mode = 'ShareLock' and granted
          and database = (select oid from pg_database where datname = current_database())
      ) as writers
      where key >= ${first} and key < ${first} + ${last} order by key`.execute(this.db);
    return last;
  }
}
