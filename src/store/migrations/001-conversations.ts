import { type ColumnDefinitionBuilder, type Kysely, sql } from 'kysely';
import type { Engine } from '../tables';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const owner = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
  column.notNull().references('conversations.id').onDelete('cascade');

export async function up({ schema }: Kysely<unknown>, engine: Engine): Promise<void> {
  await schema
    .createTable('conversations')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('busy', 'integer', required)
    .addColumn('updated_at', 'bigint', required)
    .addColumn('state', 'text', required)
    .addColumn('history', 'text', (column) => column.notNull().defaultTo('[]'))
    .execute();
  await schema.createIndex('conversations_busy').on('conversations').columns(['busy', 'id']).execute();

  await schema
    .createTable('events')
    // On both databases, a cursor is never reused after an erasure.
    .addColumn('cursor', engine === 'sqlite' ? 'integer' : 'bigserial', (column) =>
      engine === 'sqlite' ? column.primaryKey().autoIncrement() : column.primaryKey(),
    )
    .addColumn('conversation_id', 'text', owner)
    .addColumn('at', 'bigint', required)
    .addColumn('type', 'text', required)
    .addColumn('data', 'text', required)
    .execute();
  await schema.createIndex('events_log').on('events').columns(['conversation_id', 'cursor']).execute();
  await schema
    .createIndex('events_approvals')
    .on('events')
    .columns(['conversation_id', 'type'])
    .where('type', '=', sql.lit('approval'))
    .execute();

  await schema
    .createTable('answers')
    .addColumn('conversation_id', 'text', owner)
    .addColumn('event_id', 'text', required)
    .addColumn('answer', 'text', required)
    .addPrimaryKeyConstraint('answers_key', ['conversation_id', 'event_id'])
    .execute();

  await schema
    .createTable('audit')
    .addColumn('position', engine === 'sqlite' ? 'integer' : 'bigint', (column) => column.primaryKey())
    .addColumn('at', 'bigint', required)
    .addColumn('conversation_id', 'text', required)
    .addColumn('entry', 'text', required)
    .addColumn('hash', 'text', required)
    .execute();
  await schema
    .createIndex('audit_conversation')
    .on('audit')
    .columns(['conversation_id', 'position'])
    .execute();
}
