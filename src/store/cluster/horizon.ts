import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../database';

/**
 * Cursors are taken in one order and committed in another, so a reader of all conversations has to wait for the
 * writers that began before it. Those that begin later lock a later key, so no writer waits for a slow one.
 */
export class Horizon {
  private underway: Promise<unknown> = Promise.resolve();
  private next: Promise<number> | undefined;

  /** For a transaction to select before it takes a cursor: a shared lock, whose key is the last cursor taken so far. */
  readonly markWriter: RawBuilder<unknown>;
  private readonly firstKey: RawBuilder<unknown>;

  constructor(
    private readonly db: Database,
    firstKey: bigint,
  ) {
    this.firstKey = sql`${sql.lit(firstKey)}::bigint`;
    this.markWriter = sql`pg_advisory_xact_lock_shared(${this.firstKey} + (select last_value from events_cursor_seq))`;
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
    const taken = await sql<{ last_value: number }>`select last_value from events_cursor_seq`.execute(
      this.db,
    );
    const last = taken.rows[0]?.last_value ?? 0;
    await sql`
      select pg_advisory_xact_lock(key) from (
        select distinct (classid::bigint << 32) | objid::bigint as key from pg_locks
        where locktype = 'advisory' and mode = 'ShareLock' and granted
          and database = (select oid from pg_database where datname = current_database())
      ) as writers
      where key >= ${this.firstKey} and key < ${this.firstKey} + ${last} order by key`.execute(this.db);
    return last;
  }
}
