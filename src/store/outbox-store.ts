import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { Database, type Write } from './database';
import { NOT_ERASED } from './erasure';
import { type Prepared, prepare } from './prepare';
import type { Tables } from './tables';

type Row = Tables['outbox'];

/** The rows behind each conversation's outbox. Only the instance that hosts a conversation writes its rows. */
@Injectable()
export class OutboxStore {
  private readonly peeking: Prepared<{ id: string }, Pick<Row, 'bubble_id'>>;
  private readonly putting: Prepared<Row, unknown>;
  private readonly removing: Prepared<{ id: string; bubbleId: string }, unknown>;

  constructor(private readonly db: Database) {
    this.peeking = prepare(({ id }) =>
      db.selectFrom('outbox').select('bubble_id').where('conversation_id', '=', id).limit(sql.lit(1)),
    );
    this.putting = prepare(({ conversation_id, bubble_id, data }: Row) =>
      db
        .insertInto('outbox')
        .values({ conversation_id, bubble_id, data })
        .onConflict((conflict) => conflict.columns(['conversation_id', 'bubble_id']).doUpdateSet({ data })),
    );
    this.removing = prepare(({ id, bubbleId }) =>
      db.deleteFrom('outbox').where('conversation_id', '=', id).where('bubble_id', '=', bubbleId),
    );
  }

  async hasAny(id: string): Promise<boolean> {
    return (await this.db.executeQuery(this.peeking({ id }))).rows.length > 0;
  }

  /** The conversations that have bubbles waiting, in order of id. */
  async waiting(prefix: string, after: string, limit: number): Promise<string[]> {
    const rows = await this.db
      .selectFrom('outbox')
      .select('conversation_id')
      .distinct()
      .where(sql<boolean>`substr(conversation_id, 1, length(${prefix})) = ${prefix}`)
      .where('conversation_id', '>', after)
      .orderBy('conversation_id')
      .limit(limit)
      .execute();
    return rows.map((row) => row.conversation_id);
  }

  /** @param data is called inside the commit, when the log's rows have their cursors. */
  put(id: string, bubbleId: string, data: () => string): Write {
    return (tx) => tx.executeQuery(this.putting({ conversation_id: id, bubble_id: bubbleId, data: data() }));
  }

  remove(id: string, bubbleId: string): Write {
    return (tx) => tx.executeQuery(this.removing({ id, bubbleId }));
  }

  keepCollected(id: string, messageId: string, texts: readonly string[]): Write {
    const row = { conversation_id: id, message_id: messageId, texts: JSON.stringify(texts) };
    return (tx) => tx.insertInto('collected').values(row).execute();
  }

  /** The texts that were returned in the response to that message, as JSON. */
  async collected(id: string, messageId: string): Promise<string | undefined> {
    const row = await this.db
      .selectFrom('collected')
      .select('texts')
      .where('conversation_id', '=', id)
      .where('message_id', '=', messageId)
      .where(NOT_ERASED)
      .executeTakeFirst();
    return row?.texts;
  }
}
