import type { ColumnDefinitionBuilder, Kysely } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('browser_tokens')
    .addColumn('hash', 'text', (column) => column.primaryKey())
    .addColumn('conversation_id', 'text', (column) =>
      column.notNull().references('conversations.id').onDelete('cascade'),
    )
    .addColumn('expires_at', 'bigint', required)
    .addColumn('data', 'text', required)
    .execute();

  await schema
    .createIndex('browser_tokens_expiry')
    .on('browser_tokens')
    .columns(['conversation_id', 'expires_at'])
    .execute();
}
