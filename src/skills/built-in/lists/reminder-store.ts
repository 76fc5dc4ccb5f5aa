import { Injectable } from '@nestjs/common';
import type { Kysely } from 'kysely';
import { Database } from '../../../store/database';
import type { Tables } from '../../../store/tables';
import { nextOccurrence } from '../time/recurrence';
import { type Reminder, toItem } from './list-item';
import { REMINDERS } from './list-name';

/** Finds the list items that are due, and marks them as fired. `ListStore` adds and removes them. */
@Injectable()
export class ReminderStore {
  private readonly listeners = new Set<(dueAt: number) => void>();

  constructor(private readonly db: Database) {}

  /** `listener` is called once the reminder is committed, and must not throw. Returns how to stop listening. */
  onReminderAdded(listener: (dueAt: number) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  announce(dueAt: number): void {
    for (const listener of this.listeners) listener(dueAt);
  }

  /** The reminders of every conversation that is not in `except`, soonest first. */
  soonestDue(
    limit: number,
    except: readonly string[],
  ): Promise<{ conversation_id: string; due_at: number }[]> {
    return this.db
      .selectFrom('list_items')
      .select(['conversation_id', 'due_at'])
      .where('due_at', 'is not', null)
      .$if(except.length > 0, (query) => query.where('conversation_id', 'not in', except))
      .$narrowType<{ conversation_id: string; due_at: number }>()
      .orderBy('due_at')
      .limit(limit)
      .execute();
  }

  /** The conversation's reminder that is longest overdue. */
  async nextDue(conversationId: string, nowMs: number): Promise<Reminder | undefined> {
    const row = await this.db
      .selectFrom('list_items')
      .selectAll()
      .where('conversation_id', '=', conversationId)
      .where('due_at', '<=', nowMs)
      .orderBy('due_at')
      .orderBy('position')
      .limit(1)
      .executeTakeFirst();
    if (!row) return undefined;
    const reminder = toItem(row) as Reminder | undefined;
    if (reminder) return reminder;
    // A damaged row that stayed due would keep every later reminder waiting.
    await this.db.updateTable('list_items').set({ due_at: null }).where('id', '=', row.id).execute();
    return this.nextDue(conversationId, nowMs);
  }

  /**
   * Claims the occurrence that was read. Only one caller gets `true`, and it should log the notice in
   * the same transaction. A recurring reminder moves to its first occurrence after now. A one-off leaves the
   * reminders list; on any other list it stays, with no time.
   */
  async markFired(trx: Kysely<Tables>, { id, list, due }: Reminder, nowMs: number): Promise<boolean> {
    if (!due.recurrence && list === REMINDERS) {
      const deleted = trx.deleteFrom('list_items').where('id', '=', id).where('due_at', '=', due.at);
      return (await deleted.executeTakeFirstOrThrow()).numDeletedRows > 0;
    }
    const { numUpdatedRows } = await trx
      .updateTable('list_items')
      .set({ due_at: due.recurrence ? nextOccurrence(due.recurrence, Math.max(nowMs, due.at)) : null })
      .where('id', '=', id)
      .where('due_at', '=', due.at)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0;
  }
}
