import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { ExpressionBuilder, Expression, Kysely, SqlBool } from 'kysely';
import type { Sentences } from '../../../../config/sentences';
import { SkillSettings } from '../../../../config/settings/skills';
import { Database } from '../../../store/database';
import type { Tables } from '../../../store/tables';
import type { SkillContext } from '../../skill';
import { type ListItem, type Row, toItem } from './list-item';
import { GROCERY, SHOPPING, listName, translatedList } from './list-name';
import { ReminderStore } from './reminder-store';

export const MAX_ITEMS_PER_LIST = 100;
export const MAX_LISTS_PER_CONVERSATION = 20;

/** Only a trusted speaker can use the shared lists. For anyone else, those names are the conversation's own lists. */
type ListUser = Pick<SkillContext, 'conversationId' | 'trusted'>;

export type Addition = 'added' | 'already_there' | 'list_full' | 'too_many_lists';

/** Each conversation's lists, and the shared ones. A reminder is an item that has a due time. */
@Injectable()
export class ListStore {
  private readonly shared: readonly string[];

  constructor(
    private readonly db: Database,
    private readonly reminders: ReminderStore,
    settings: SkillSettings,
  ) {
    this.shared = settings.sharedLists?.flatMap((name) => listName(name) ?? []) ?? [];
  }

  /** In the order in which they were added. */
  async itemsOf(user: ListUser): Promise<ListItem[]> {
    return (await this.rowsOf(this.db, user)).flatMap((row) => toItem(row) ?? []);
  }

  /**
   * The stored name of the list that a person means by `name`. If a list of this name exists, it is the one meant.
   * Otherwise "grocery" means the shopping list, and the translated name of a built-in list means that list.
   */
  async resolve<Name extends string | undefined>(
    user: ListUser,
    name: Name,
    sentences: Sentences,
  ): Promise<Name | string> {
    const translated = name && translatedList(name, sentences);
    if (!name || (name !== GROCERY && !translated)) return name;
    const items = await this.itemsOf(user);
    // A shared list exists even while it is empty.
    const existing = new Set([...(user.trusted ? this.shared : []), ...items.map(({ list }) => list)]);
    if (existing.has(name)) return name;
    if (name === GROCERY) return SHOPPING;
    return translated && existing.has(translated) ? translated : name;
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
      // A reminder is sent in the conversation that set it, to whoever set it, so anyone else's is not a duplicate.
      const duplicates = same.filter(
        (row) =>
          !due ||
          (row.due_at === due.at &&
            row.recurrence === timing.recurrence &&
            row.conversation_id === conversationId &&
            toItem(row)?.setBy?.speaker === setBy?.speaker),
      );
      const [duplicate] = duplicates;
      if (duplicate) {
        // The item may date from before the list was shared. Adding it again shares it.
        if (shared && duplicates.every((row) => row.shared === 0)) await update(duplicate, place);
        return 'already_there';
      }
      const untimed = same.find((row) => row.due_at === null);
      // The update finds no row if another conversation has removed the item since it was read.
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
    if (outcome === 'added' && due) this.reminders.announce(due.at);
    return outcome;
  }

  async remove({ id }: ListItem): Promise<void> {
    await this.db.deleteFrom('list_items').where('id', '=', id).execute();
  }

  /** Gives the number of items that were on it. */
  async clear(user: ListUser, list: string): Promise<number> {
    const { numDeletedRows } = await this.db
      .deleteFrom('list_items')
      .where((eb) => this.visibleTo(eb, user))
      .where('list', '=', JSON.stringify(list))
      .executeTakeFirstOrThrow();
    return Number(numDeletedRows);
  }

  private rowsOf(db: Kysely<Tables>, user: ListUser): Promise<Row[]> {
    return db
      .selectFrom('list_items')
      .selectAll()
      .where((eb) => this.visibleTo(eb, user))
      .orderBy('position')
      .orderBy('id')
      .execute();
  }

  /** When a list stops being shared, each item is visible in the conversation that added it. */
  private visibleTo(eb: ExpressionBuilder<Tables, 'list_items'>, user: ListUser): Expression<SqlBool> {
    const own = eb('conversation_id', '=', user.conversationId);
    if (this.shared.length === 0) return own;
    const names = this.shared.map((name) => JSON.stringify(name));
    const shared = eb.and([eb('shared', '=', 1), eb('list', 'in', names)]);
    return user.trusted ? eb.or([own, shared]) : eb.and([own, eb.not(shared)]);
  }
}
