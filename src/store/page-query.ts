import { type Kysely, type Selectable, type SelectQueryBuilder, sql } from 'kysely';
import type { Tables } from './tables';

/** A page ends at whichever it reaches first. It has at least one row, however large that is. */
export interface PageSize {
  readonly rows: number;
  readonly bytes: number;
}

export type StoredEvent = Readonly<Selectable<Tables['events']>>;
export type SizedRow = StoredEvent & { size: number };

export interface StoredPage {
  readonly rows: StoredEvent[];
  /** It reached a bound, so there may be more. */
  readonly full: boolean;
}

const SIZE = sql<number>`octet_length(data)`.as('size');

/** The first page of `events`, by cursor. The database adds up the sizes, so the rows past the bound are not read. */
export function pageQuery(
  db: Kysely<Tables>,
  events: SelectQueryBuilder<Tables, 'events', object>,
  { rows, bytes }: PageSize,
): SelectQueryBuilder<Tables, 'events', SizedRow> {
  const sizes = events.select(['cursor', SIZE]).orderBy('cursor').limit(rows);
  const fitting = sql<number>`(
    select cursor from (select cursor, sum(size) over (order by cursor) - size as start from ${sizes} as sizes) as placed
    where start < ${bytes})`;
  return db.selectFrom('events').selectAll().select(SIZE).where('cursor', 'in', fitting).orderBy('cursor');
}

export function pageOf(rows: SizedRow[], bound: PageSize): StoredPage {
  const bytes = rows.reduce((sum, { size }) => sum + size, 0);
  return { rows, full: rows.length >= bound.rows || bytes >= bound.bytes };
}
