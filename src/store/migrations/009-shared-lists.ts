import { type Kysely, sql } from 'kysely';
import type { Engine } from '../tables';

const COLUMNS = sql.raw('id, conversation_id, position, list, item, due_at, recurrence');

/** An item on a shared list outlives the conversation that added it, so `conversation_id` becomes optional. */
export async function up(db: Kysely<unknown>, engine: Engine): Promise<void> {
  if (engine === 'sqlite') await db.transaction().execute(rebuild);
  else await sql`alter table list_items alter column conversation_id drop not null`.execute(db);
  await db.schema
    .alterTable('list_items')
    .addColumn('shared', 'integer', (column) => column.notNull().defaultTo(0))
    .execute();
  await db.schema.createIndex('list_items_shared').on('list_items').columns(['shared', 'list']).execute();
}

/** SQLite cannot alter a column. */
async function rebuild(db: Kysely<unknown>): Promise<void> {
  const { schema } = db;
  await schema.alterTable('list_items').renameTo('list_items_before').execute();
  await schema
    .createTable('list_items')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('conversation_id', 'text', (column) =>
      column.references('conversations.id').onDelete('cascade'),
    )
    .addColumn('position', 'integer', (column) => column.notNull())
    .addColumn('list', 'text', (column) => column.notNull())
    .addColumn('item', 'text', (column) => column.notNull())
    .addColumn('due_at', 'bigint')
    .addColumn('recurrence', 'text')
    .execute();
  await sql`
    insert into list_items (${COLUMNS}) select ${COLUMNS} from list_items_before
    where conversation_id in (select id from conversations)`.execute(db);
  await schema.dropTable('list_items_before').execute();
  await schema
    .createIndex('list_items_order')
    .on('list_items')
    .columns(['conversation_id', 'position'])
    .execute();
  await schema
    .createIndex('list_items_next')
    .on('list_items')
    .columns(['conversation_id', 'due_at', 'position'])
    .execute();
  await schema.createIndex('list_items_due').on('list_items').columns(['due_at', 'id']).execute();
}
