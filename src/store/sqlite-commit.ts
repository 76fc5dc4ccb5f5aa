import type { CompiledQuery, Kysely } from 'kysely';
import type { CommitWriter } from './commit';
import { prepare } from './prepare';
import type { Tables } from './tables';

const MAX_ROWS_PER_INSERT = 100;

type Row = Pick<Tables['conversations'], 'id' | 'busy' | 'updated_at' | 'state'> & { history: string };

/** Writes a commit with one statement for each table, so the caller must hold a transaction. */
export function sqliteCommitWriter(db: Kysely<Tables>): CommitWriter {
  const save = prepare(({ id, busy, updated_at, state, history }: Row) =>
    db
      .insertInto('conversations')
      .values({ id, busy, updated_at, state, history })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ busy, updated_at, state, history })),
  );
  const addPart = prepare(({ conversation_id, number, data }: Tables['state_parts']) =>
    db.insertInto('state_parts').values({ conversation_id, number, data }),
  );
  const addAnswer = prepare(({ conversation_id, event_id, answer }: Tables['answers']) =>
    db.insertInto('answers').values({ conversation_id, event_id, answer }),
  );
  const blank = { conversation_id: '', at: 0, type: '', data: '' };
  const compile = (count: number): CompiledQuery =>
    db
      .insertInto('events')
      .values(Array.from({ length: count }, () => blank))
      .compile();
  /** By number of rows. */
  const appending: CompiledQuery[] = [];

  return async (tx, { id, update: { busy, at, state, history, part }, events }) => {
    await tx.executeQuery(save({ id, busy: Number(busy), updated_at: at, state, history }));
    if (part) await tx.executeQuery(addPart({ conversation_id: id, ...part }));
    for (let start = 0; start < events.length; start += MAX_ROWS_PER_INSERT) {
      const rows = events.slice(start, start + MAX_ROWS_PER_INSERT);
      const parameters = rows.flatMap((row) => [id, row.at, row.type, row.data]);
      const { insertId } = await tx.executeQuery({
        ...(appending[rows.length] ??= compile(rows.length)),
        parameters,
      });
      // There is one writer, so the rows of a statement get consecutive cursors.
      rows.forEach((row, index) => (row.cursor = Number(insertId) - rows.length + 1 + index));
    }
    for (const { answer, cursor } of events) {
      if (!answer) continue;
      const text = `${answer.opening}${cursor - 1}}`;
      await tx.executeQuery(addAnswer({ conversation_id: id, event_id: answer.key, answer: text }));
    }
  };
}
