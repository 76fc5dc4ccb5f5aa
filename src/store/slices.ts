import { type Kysely, sql } from 'kysely';
import type { Tables } from './tables';

/** SQLite's driver is synchronous, so the whole server waits for each slice. */
export const MAX_ROWS_PER_SLICE = 500;
const MAX_BYTES_PER_SLICE = 1_000_000;

/** Deletes the oldest slice of a conversation's log, no further than `through`. @returns whether more may be left. */
export async function deleteLogSlice(
  db: Kysely<Tables>,
  id: string,
  through = Number.MAX_SAFE_INTEGER,
): Promise<boolean> {
  const rows = await db
    .selectFrom('events')
    .select(['cursor', sql<number>`octet_length(data)`.as('bytes')])
    .where('conversation_id', '=', id)
    .where('cursor', '<=', through)
    .orderBy('cursor')
    .limit(MAX_ROWS_PER_SLICE)
    .execute();
  let bytes = 0;
  const full = rows.find((row) => (bytes += row.bytes) >= MAX_BYTES_PER_SLICE);
  const last = full ?? rows.at(-1);
  if (!last) return false;
  await db
    .deleteFrom('events')
    .where('conversation_id', '=', id)
    .where('cursor', '<=', last.cursor)
    .execute();
  return full !== undefined || rows.length === MAX_ROWS_PER_SLICE;
}
