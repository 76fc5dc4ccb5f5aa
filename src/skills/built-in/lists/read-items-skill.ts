import type { Clock } from '../../../runtime/clock';
import type { Skill } from '../../skill';
import { parametersOf } from '../skill-parts';
import { describeDue } from '../time/resolve-when';
import { LIST } from './list-arguments';
import { listMeant, listName } from './list-name';
import { type ListItem, type ListStore, itemsOn } from './list-store';

const MAX_ITEMS_TOLD = 100;

export function readItemsSkill(store: ListStore, clock: Clock): Skill<{ list?: string }> {
  return {
    id: 'reminders.read_items',
    description: 'Read one list, or all lists and reminders.',
    parameters: parametersOf({ list: LIST }),
    effect: 'read',
    defaultPolicy: 'allow',
    detailsForModels: [],

    async run({ list }, { conversationId, trusted, timezone }) {
      const all = await store.itemsOf({ conversationId, trusted });
      const name = await listMeant(listName(list), () => store.listsOf({ conversationId, trusted }));
      const items = itemsOn(name, all);
      const lists = listsOf(items);
      // Shared out, so that one long list does not hide the others.
      const share = Math.floor(MAX_ITEMS_TOLD / lists.length);
      const describeItem = ({ item, due }: ListItem): string =>
        due ? `${item} (${describeDue(due, { nowMs: clock.now(), timezone })})` : item;

      const sentences = lists.map((each) => {
        const onList = items.filter((item) => item.list === each);
        const more = onList.length > share ? `, and ${onList.length - share} more` : '';
        return `On the ${each} list: ${onList.slice(0, share).map(describeItem).join(', ')}${more}.`;
      });
      return {
        status: 'success',
        summary: sentences.join(' ') || describeEmpty(name, listsOf(all)),
        details: { count: items.length, lists },
      };
    },
  };
}

function listsOf(items: readonly ListItem[]): string[] {
  return [...new Set(items.map(({ list }) => list))];
}

function describeEmpty(name: string | undefined, others: readonly string[]): string {
  if (!name) return 'There is nothing on any list.';
  return `The ${name} list is empty.${others.length > 0 ? ` Other lists: ${others.join(', ')}.` : ''}`;
}
