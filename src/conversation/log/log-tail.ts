import { Injectable } from '@nestjs/common';
import { Database } from '../../store/database';
import { NOT_ERASED } from '../../store/erasure';
import type { EventOf, LogEvent } from './log-events';
import { eventIn } from './stored-event';

/** `at` is in milliseconds since the Unix epoch. */
export type Recent<Type> = EventOf<Type> & { cursor: number; at: number };

/** Reads the log from its end. */
@Injectable()
export class LogTail {
  constructor(private readonly db: Database) {}

  async end(): Promise<number> {
    const events = this.db.selectFrom('events').select('cursor');
    return (await events.orderBy('cursor', 'desc').limit(1).executeTakeFirst())?.cursor ?? 0;
  }

  /** A conversation's last events of these types, newest first. */
  async last<Type extends LogEvent['type']>(
    id: string,
    types: readonly Type[],
    limit: number,
  ): Promise<Recent<Type>[]> {
    const rows = await this.db
      .selectFrom('events')
      .select(['cursor', 'at', 'type', 'data'])
      .where('conversation_id', '=', id)
      .where('type', 'in', types)
      .where(NOT_ERASED)
      .orderBy('cursor', 'desc')
      .limit(limit)
      .execute();
    return rows.flatMap(({ cursor, at, ...row }) => {
      const event = eventIn(row);
      return event ? ({ cursor, at, ...event } as Recent<Type>) : [];
    });
  }
}
