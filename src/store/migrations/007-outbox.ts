import { type ColumnDefinitionBuilder, type Kysely, sql } from 'kysely';
import { parseStored } from '../../runtime/stored-json';

const ROWS_PER_PAGE = 200;
const MAX_WAITING_BUBBLES = 500;
const DIALOGUE_ID = 'valawai:dialogue';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const owner = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
  column.notNull().references('conversations.id').onDelete('cascade');

type Fields = Partial<Record<string, unknown>>;
type Db = Kysely<Record<string, Record<string, string | number>>>;

/** Damaged rows are passed over, so that none can stop the upgrade. */
const fieldsOf = (json: unknown): Fields => Object(parseStored(String(json))) as Fields;
const listIn = (value: unknown): Fields[] => (Array.isArray(value) ? (value.map(Object) as Fields[]) : []);

/** One outbox for every channel, filled with what edge agents and the VALAWAI dialogue were still owed. */
export async function up(db: Db): Promise<void> {
  for (const [table, key, value] of [
    ['outbox', 'bubble_id', 'data'],
    ['collected', 'message_id', 'texts'],
  ] as const) {
    await db.schema
      .createTable(table)
      .addColumn('conversation_id', 'text', owner)
      .addColumn(key, 'text', required)
      .addColumn(value, 'text', required)
      .addPrimaryKeyConstraint(`${table}_key`, ['conversation_id', key])
      .execute();
  }
  await moveResponses(db);
  await moveThreads(db);
  await moveDialogue(db);
  await db.schema.dropTable('edge_threads').execute();
  await db.schema.dropTable('edge_responses').execute();
  await db.deleteFrom('bookmarks').where('name', 'in', ['edge.followed', 'valawai.returned']).execute();
}

async function moveResponses(db: Db): Promise<void> {
  for (let after = ['', '']; ;) {
    const { rows } = await sql<{ conversation_id: string; message_id: string; response: string }>`
      select * from edge_responses where (conversation_id, message_id) > (${sql.join(after)})
      order by conversation_id, message_id limit ${ROWS_PER_PAGE}`.execute(db);
    if (rows.length === 0) return;
    const values = rows.map(({ response, ...key }) => {
      const { reply_bubbles, reply_text } = fieldsOf(response);
      after = [key.conversation_id, key.message_id];
      return { ...key, texts: JSON.stringify(reply_bubbles ?? (reply_text ? [reply_text] : [])) };
    });
    await db.insertInto('collected').values(values).execute();
  }
}

async function moveThreads(db: Db): Promise<void> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const { rows }: { rows: { id: string; state: string | null }[] } = await sql<never>`
      select id, edge_threads.state from conversations left join edge_threads on conversation_id = id
      where substr(id, 1, 5) = 'edge:' and id > ${after} order by id limit ${ROWS_PER_PAGE}`.execute(db);
    for (const { id, state } of rows) {
      // A thread with no row had read none of its log. Of a damaged one nothing is sent, as none may be sent twice.
      const thread = state === null ? { cursor: 0 } : fieldsOf(state);
      if (typeof thread.cursor === 'number') await fill(db, id, waitingIn(thread), thread.cursor);
    }
    after = rows.at(-1)?.id;
  }
}

function waitingIn({ waiting, unacked, speakers }: Fields): Fields[] {
  const questions = listIn(unacked).filter(({ approvalId, withdrawn }) => approvalId && !withdrawn);
  const bubbles = new Map<unknown, Fields & { parts: unknown[] }>();
  for (const { bubbleId: id, text, bubbleType, key, held, ...rest } of [...questions, ...listIn(waiting)]) {
    const speaker = listIn(speakers).find(({ turnId }) => turnId === rest.turnId)?.speaker;
    const role = { reflex: 'opener', burst: 'burst' }[rest.kind === 'reply' ? String(bubbleType) : ''];
    // As before, such a hold lasts until its speaker writes again.
    const heldUntil = held ? Number.MAX_SAFE_INTEGER : undefined;
    bubbles.set(id, {
      ...rest,
      id,
      speaker,
      role,
      heldUntil,
      parts: [...(bubbles.get(id)?.parts ?? []), text],
    });
  }
  return [...bubbles.values()];
}

/** A question that had not come back through the broker's queue is asked again, so that no earlier yes answers it. */
async function moveDialogue(db: Db): Promise<void> {
  const marks = await db.selectFrom('bookmarks').select(['name', 'cursor']).execute();
  const [published, returned] = ['valawai.published', 'valawai.returned'].map((name) =>
    Number(marks.find((mark) => mark.name === name)?.cursor),
  );
  if (published === undefined || Number.isNaN(published)) return;
  const keep = ({ cursor, approvalId }: Fields): boolean => Number(cursor) > published || Boolean(approvalId);
  await fill(db, DIALOGUE_ID, [], Math.min(published, returned || 0), keep);
}

/** Stores `waiting`, and the bubbles that were logged after `cursor` and not called off. */
async function fill(
  db: Db,
  id: string,
  waiting: Fields[],
  cursor: number,
  keep: (bubble: Fields) => boolean = () => true,
): Promise<void> {
  const { rows } = await sql<{ cursor: number; at: number; type: string; data: string }>`
    select cursor, at, type, data from events
    where conversation_id = ${id} and cursor > ${cursor} and type in ('bubble', 'turn', 'approval')
      and conversation_id not in (select conversation_id from erasures)
    order by cursor desc limit ${10 * MAX_WAITING_BUBBLES}`.execute(db);
  let bubbles = waiting;
  for (const { cursor, at, type, data } of rows.reverse()) {
    const { bubble_id, turn_id: turnId, kind, text, state, approval_id: approvalId } = fieldsOf(data);
    if (type === 'bubble') bubbles.push({ id: bubble_id, turnId, kind, cursor, at, parts: [text] });
    else if (type === 'approval' && state === 'pending') Object.assign(bubbles.at(-1) ?? {}, { approvalId });
    else if (type === 'approval') bubbles = bubbles.filter((bubble) => bubble.approvalId !== approvalId);
    else if (state === 'cancelled')
      bubbles = bubbles.filter((bubble) => bubble.turnId !== turnId || bubble.kind !== 'reply');
  }
  for (const { approvalId, ...bubble } of bubbles.filter(keep).slice(-MAX_WAITING_BUBBLES)) {
    await db
      .insertInto('outbox')
      .values({ conversation_id: id, bubble_id: String(bubble.id), data: JSON.stringify(bubble) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}
