import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { ExpressionBuilder, Expression, Kysely, Selectable, SqlBool } from 'kysely';
import { SkillSettings } from '../../../../config/settings/skills';
import { TEXT, optional, withFields } from '../../../runtime/shape';
import { parseStored } from '../../../runtime/stored-json';
import { Database } from '../../../store/database';
import type { Tables } from '../../../store/tables';
import { isRecurrence, nextOccurrence } from '../time/recurrence';
import type { Due } from '../time/resolve-when';
import { REMINDERS, listName } from './list-name';

export const MAX_ITEMS_PER_LIST = 100;
export const MAX_LISTS_PER_CONVERSATION = 20;

export interface ListItem {
  readonly id: string;
  readonly list: string;
  readonly item: string;
  readonly due?: Due;
  /** Who set its reminder, if that was in a group. */
  readonly setBy?: { readonly speaker: string; readonly name?: string };
}

/** Only a trusted speaker has the shared lists. Anyone else has the conversation's own lists of those names. */
export interface ListUser {
  readonly conversationId: string;
  readonly trusted?: boolean;
}

export interface Reminder extends ListItem {
  readonly due: Due;
}

export type Addition = 'added' | 'already_there' | 'list_full' | 'too_many_lists';

/** Each conversation's lists, the shared ones, and the reminders among their items. */
@Injectable()
export class ListStore {
  private readonly listeners = new Set<(dueAt: number) => void>();

  private readonly shared: readonly string[];

  constructor(
    private readonly db: Database,
    settings: SkillSettings,
  ) {
    this.shared = settings.sharedLists?.flatMap((name) => listName(name) ?? []) ?? [];
  }

  /** In the order in which they were added. */
  async itemsOf(user: ListUser): Promise<ListItem[]> {
    return (await this.rowsOf(this.db, user)).flatMap((row) => toItem(row) ?? []);
  }

  /** A shared list exists even while it is empty. */
  async listsOf(user: ListUser): Promise<{ list: string }[]> {
    return [...(user.trusted ? this.shared : []).map((list) => ({ list })), ...(await this.itemsOf(user))];
  }

  /** A time given for an item that is already there without one is set on that item. */
  async add({ list, item, due, setBy, ...user }: ListUser & Omit<ListItem, 'id'>): Promise<Addition> {
    const { conversationId } = user;
    const shared = user.trusted === true && this.shared.includes(list);
    const place = { conversation_id: conversationId, shared: shared ? 1 : 0 };
    const timing = {
      due_at: due?.at ?? null,
      recurrence: due?.recurrence ? JSON.stringify(due.recurrence) : null,
      set_by: due && setBy ? JSON.stringify(setBy) : null,
    };
    const outcome = await this.db.transaction().execute(async (trx): Promise<Addition> => {
      if (shared) await this.db.lock(trx, 'people');
      const rows = await this.rowsOf(trx, user);
      const readable = rows.filter(toItem);
      const onList = readable.filter((row) => row.list === JSON.stringify(list));
      const same = onList.filter((row) => row.item.toLowerCase() === JSON.stringify(item).toLowerCase());
      const update = ({ id }: Row, values: Partial<Row>): Promise<{ numUpdatedRows: bigint }> =>
        trx.updateTable('list_items').set(values).where('id', '=', id).executeTakeFirstOrThrow();
      // A reminder comes in the conversation that set it, for whoever set it. Anyone else's is not the same one.
      const twins = same.filter(
        (row) =>
          !due ||
          (row.due_at === due.at &&
            row.recurrence === timing.recurrence &&
            row.conversation_id === conversationId &&
            toItem(row)?.setBy?.speaker === setBy?.speaker),
      );
      const [twin] = twins;
      if (twin) {
        // It may be from before the list was shared. Adding it again shares it.
        if (shared && twins.every((row) => row.shared === 0)) await update(twin, place);
        return 'already_there';
      }
      // Another conversation may have removed it since the read.
      const untimed = same.find((row) => row.due_at === null);
      if (untimed && (await update(untimed, { ...timing, ...place })).numUpdatedRows > 0) return 'added';
      if (onList.length >= MAX_ITEMS_PER_LIST) return 'list_full';
      const lists = new Set(readable.filter((row) => row.shared === 0).map((row) => row.list));
      if (!shared && onList.length === 0 && lists.size >= MAX_LISTS_PER_CONVERSATION) return 'too_many_lists';
      await trx
        .insertInto('list_items')
        .values({
          id: randomUUID(),
          ...place,
          position: (rows.at(-1)?.position ?? 0) + 1,
          list: JSON.stringify(list),
          item: JSON.stringify(item),
          ...timing,
        })
        .execute();
      return 'added';
    });
    if (outcome === 'added' && due) for (const listener of this.listeners) listener(due.at);
    return outcome;
  }

  async remove({ id }: ListItem): Promise<void> {
    await this.db.deleteFrom('list_items').where('id', '=', id).execute();
  }

  /** Gives the number of items that were on it. */
  async clear(user: ListUser, list: string): Promise<number> {
    const { numDeletedRows } = await this.db
      .deleteFrom('list_items')
      .where((eb) => this.seenBy(eb, user))
      .where('list', '=', JSON.stringify(list))
      .executeTakeFirstOrThrow();
    return Number(numDeletedRows);
  }

  /** `listener` is called once the reminder is committed, and must not throw. Returns how to stop listening. */
  onReminderAdded(listener: (dueAt: number) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Over all conversations but those left out, soonest first. */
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

  private rowsOf(db: Kysely<Tables>, user: ListUser): Promise<Row[]> {
    return db
      .selectFrom('list_items')
      .selectAll()
      .where((eb) => this.seenBy(eb, user))
      .orderBy('position')
      .orderBy('id')
      .execute();
  }

  /** When a list stops being shared, each item is seen in the conversation that added it. */
  private seenBy(eb: ExpressionBuilder<Tables, 'list_items'>, user: ListUser): Expression<SqlBool> {
    const own = eb('conversation_id', '=', user.conversationId);
    if (this.shared.length === 0) return own;
    const names = this.shared.map((name) => JSON.stringify(name));
    const shared = eb.and([eb('shared', '=', 1), eb('list', 'in', names)]);
    return user.trusted ? eb.or([own, shared]) : eb.and([own, eb.not(shared)]);
  }
}

/** The items on one list, or on all. The reminders list also shows every item that has a time. */
export function itemsOn(name: string | undefined, items: readonly ListItem[]): ListItem[] {
  return items.filter(({ list, due }) => !name || list === name || (name === REMINDERS && due));
}

const SET_BY = withFields({ speaker: TEXT, name: optional(TEXT) });

type Row = Selectable<Tables['list_items']>;

/** Undefined for a row that is damaged. If only its recurrence is, it comes due once. */
function toItem(row: Row): ListItem | undefined {
  const [list, item, recurrence, setBy] = [
    row.list,
    row.item,
    row.recurrence ?? 'null',
    row.set_by ?? 'null',
  ].map(parseStored);
  if (typeof list !== 'string' || typeof item !== 'string') return undefined;
  return {
    id: row.id,
    list,
    item,
    due:
      row.due_at === null
        ? undefined
        : { at: row.due_at, recurrence: isRecurrence(recurrence) ? recurrence : undefined },
    ...(SET_BY(setBy) && { setBy: setBy as ListItem['setBy'] }),
  };
}
