import { type Kysely, sql } from 'kysely';

/** PostgreSQL only: a SQLite file has one process. */
export async function up({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('instances')
    .addColumn('id', 'bigserial', (column) => column.primaryKey())
    .addColumn('expires_at', 'timestamptz', (column) => column.notNull())
    .execute();

  await schema
    .createTable('leases')
    .addColumn('conversation_id', 'text', (column) => column.primaryKey())
    .addColumn('instance', 'bigint', (column) =>
      column.notNull().references('instances.id').onDelete('cascade'),
    )
    .addColumn('number', 'bigserial')
    .execute();
  await schema.createIndex('leases_instance').on('leases').column('instance').execute();

  await schema
    .createTable('inbox')
    .addColumn('id', 'bigserial', (column) => column.primaryKey())
    .addColumn('conversation_id', 'text', (column) => column.notNull())
    .addColumn('sent_at', 'timestamptz', (column) => column.notNull().defaultTo(sql`now()`))
    .addColumn('command', 'text', (column) => column.notNull())
    .addColumn('result', 'text')
    .execute();
  await schema.createIndex('inbox_conversation').on('inbox').columns(['conversation_id', 'id']).execute();
}
