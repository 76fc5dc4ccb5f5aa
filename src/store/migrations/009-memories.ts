import type { ColumnDefinitionBuilder, Kysely } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('memories')
    .addColumn('speaker', 'text', required)
    .addColumn('position', 'integer', required)
    .addColumn('conversation_id', 'text', (column) =>
      column.notNull().references('conversations.id').onDelete('cascade'),
    )
    .addColumn('in_group', 'integer', required)
    .addColumn('at', 'bigint', required)
    .addColumn('fact', 'text', required)
    .addPrimaryKeyConstraint('memories_key', ['speaker', 'position'])
    .execute();

  await schema
    .createIndex('memories_conversation')
    .on('memories')
    .columns(['conversation_id', 'speaker', 'position'])
    .execute();
}
