import type { Selectable } from 'kysely';
import { TEXT, optional, withFields } from '../../../runtime/shape';
import { parseStored } from '../../../runtime/stored-json';
import type { Tables } from '../../../store/tables';
import { isRecurrence } from '../time/recurrence';
import type { Due } from '../time/resolve-when';
import { REMINDERS } from './list-name';

export interface ListItem {
  readonly id: string;
  readonly list: string;
  readonly item: string;
  readonly due?: Due;
  /** Who set its reminder, if that was in a group. */
  readonly setBy?: { readonly speaker: string; readonly name?: string };
}

export interface Reminder extends ListItem {
  readonly due: Due;
}

/** The items on one list, or on all. The reminders list also shows every item that has a time. */
export function itemsOn(name: string | undefined, items: readonly ListItem[]): ListItem[] {
  return items.filter(({ list, due }) => !name || list === name || (name === REMINDERS && due));
}

const SET_BY = withFields({ speaker: TEXT, name: optional(TEXT) });

export type Row = Selectable<Tables['list_items']>;

/** Undefined for a damaged row. If only the recurrence is damaged, the reminder comes due once. */
export function toItem(row: Row): ListItem | undefined {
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
