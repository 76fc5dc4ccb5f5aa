import type { Kysely } from 'kysely';

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('bookmarks')
    .addColumn('name', 'text', (column) => column.primaryKey())
    .addColumn('cursor', 'bigint', (column) => column.notNull())
    .execute();
}
