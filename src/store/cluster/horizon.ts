import { sql } from 'kysely';
import type { Database } from '../database';
import { PREPARED } from '../postgres';

/**
 * Cursors are taken in one order and committed in another, so a reader of all conversations has to wait for the
 * writers that began before it. Those that begin later lock a later key, so no writer waits for a slow one.
 */
export class Horizon {
  private underway: Promise<unknown> = Promise.resolve();
  private next: Promise<number> | undefined;

  /** For a transaction to select before it takes a cursor: a shared lock, whose key is the last cursor taken so far. */
  readonly markWriter: string;

  constructor(
    private readonly db: Database,
    private readonly firstKey: bigint,
  ) {
    this.markWriter = `pg_advisory_xact_lock_shared(${firstKey} + (select last_value from events_cursor_seq))`;
  }

  /** Callers share the next search, so that however many wait, they hold one connection. */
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
