import { type Kysely, type SqlBool, sql } from 'kysely';
import type { Database } from './database';
import { MAX_ROWS_PER_SLICE, deleteLogSlice } from './slices';
import type { Tables, Write } from './tables';

/** A filter that hides erased conversations. Every query made outside the conversation's mailbox needs it. */
export const NOT_ERASED = sql<SqlBool>`conversation_id not in (select conversation_id from erasures)`;

/**
 * The first transaction hides the conversation, deletes its small rows and, if the conversation existed, runs
 * `record`. Later transactions delete the rest in slices.
 */
export async function erase(db: Database, id: string, fence: Write, record?: Write): Promise<void> {
  const left = { more: false };
  await db.commit(async (tx) => {
    await fence(tx);
    // Marking it busy gets it loaded after a crash, and loading finishes the erasure.
    const blanked = tx
      .updateTable('conversations')
      .set({ busy: 1, state: '', history: '' })
      .where('id', '=', id);
    if ((await blanked.executeTakeFirst()).numUpdatedRows === 0n) return;
    await tx.insertInto('erasures').values({ conversation_id: id }).execute();
    // A shared item stays on its list. Its reminder, which would have come in this conversation, does not.
    await tx
      .updateTable('list_items')
      .set({ conversation_id: null, due_at: null, recurrence: null, set_by: null })
      .where('conversation_id', '=', id)
      .where('shared', '=', 1)
      .execute();
    for (const table of ['state_parts', 'list_items', 'memories', 'outbox', 'browser_tokens'])
      await sql`delete from ${sql.table(table)} where conversation_id = ${id}`.execute(tx);
    left.more = await deleteSlice(tx, id);
    await record?.(tx);
  });
  if (left.more) await finishErasure(db, id, fence);
}

export async function isBeingErased(db: Database, id: string): Promise<boolean> {
  const record = db.selectFrom('erasures').select('conversation_id').where('conversation_id', '=', id);
  return (await record.executeTakeFirst()) !== undefined;
}

export function finishErasure(db: Database, id: string, fence: Write): Promise<void> {
  return db.commitInSlices(async (tx) => {
    await fence(tx);
    return deleteSlice(tx, id);
  });
}

/** The last slice is the conversation's own row, from which every other table cascades. @returns whether more is left. */
async function deleteSlice(tx: Kysely<Tables>, id: string): Promise<boolean> {
  const more =
    (await deleteLogSlice(tx, id)) ||
    (await deleteKeyed(tx, 'answers', 'event_id', id)) ||
    (await deleteKeyed(tx, 'collected', 'message_id', id));
  if (!more) await tx.deleteFrom('conversations').where('id', '=', id).execute();
  return more;
}

async function deleteKeyed(tx: Kysely<Tables>, table: string, key: string, id: string): Promise<boolean> {
  const own = sql`from ${sql.table(table)} where conversation_id = ${id}`;
  const { numAffectedRows } = await sql`
    delete ${own} and ${sql.ref(key)} in (select ${sql.ref(key)} ${own} limit ${MAX_ROWS_PER_SLICE})`.execute(
    tx,
  );
  return Number(numAffectedRows) === MAX_ROWS_PER_SLICE;
}
