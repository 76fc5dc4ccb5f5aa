import type { ColumnDefinitionBuilder, Kysely } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const owner = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
  column.notNull().references('conversations.id').onDelete('cascade');

/** Tables and indexes for writing, reading and deleting large data in slices. */
export async function up({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('state_parts')
    .addColumn('conversation_id', 'text', owner)
    .addColumn('number', 'integer', required)
    .addColumn('data', 'text', required)
    .addPrimaryKeyConstraint('state_parts_key', ['conversation_id', 'number'])
    .execute();

  await schema
    .createTable('erasures')
    .addColumn('conversation_id', 'text', (column) => owner(column).primaryKey())
    .execute();

  await schema
    .createIndex('list_items_next')
    .on('list_items')
    .columns(['conversation_id', 'due_at', 'position'])
    .execute();
}
