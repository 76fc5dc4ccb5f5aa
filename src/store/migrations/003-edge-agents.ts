import type { ColumnDefinitionBuilder, Kysely } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const owner = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
  column.notNull().references('conversations.id').onDelete('cascade');

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('edge_threads')
    .addColumn('conversation_id', 'text', (column) => owner(column).primaryKey())
    .addColumn('agent_id', 'text', required)
    .addColumn('waiting', 'integer', required)
    .addColumn('state', 'text', required)
    .execute();
  await schema
    .createIndex('edge_threads_waiting')
    .on('edge_threads')
    .columns(['agent_id', 'waiting', 'conversation_id'])
    .execute();

  await schema
    .createTable('edge_responses')
    .addColumn('conversation_id', 'text', owner)
    .addColumn('message_id', 'text', required)
    .addColumn('response', 'text', required)
    .addPrimaryKeyConstraint('edge_responses_key', ['conversation_id', 'message_id'])
    .execute();

  await schema
    .createTable('edge_sockets')
    .addColumn('agent_id', 'text', (column) => column.primaryKey())
    .addColumn('socket_id', 'text', required)
    .addColumn('expires_at', 'bigint', required)
    .execute();
}
