import type { Kysely } from 'kysely';

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('list_items')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('conversation_id', 'text', (column) =>
      column.notNull().references('conversations.id').onDelete('cascade'),
    )
    .addColumn('position', 'integer', (column) => column.notNull())
    .addColumn('list', 'text', (column) => column.notNull())
    .addColumn('item', 'text', (column) => column.notNull())
    .addColumn('due_at', 'bigint')
    .addColumn('recurrence', 'text')
    .execute();
  await schema
    .createIndex('list_items_order')
    .on('list_items')
    .columns(['conversation_id', 'position'])
    .execute();
  await schema.createIndex('list_items_due').on('list_items').columns(['due_at', 'id']).execute();
}
