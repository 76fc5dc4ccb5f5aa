import type { Sentences } from '../../../../config/sentences';
import type { Clock } from '../../../runtime/clock';
import type { OwnSkill } from '../../own-skill';
import { parametersOf } from '../skill-parts';
import { describeDue } from '../time/resolve-when';
import { LIST } from './list-arguments';
import { type ListItem, itemsOn } from './list-item';
import { listName, shownName } from './list-name';
import type { ListStore } from './list-store';

const MAX_ITEMS_TOLD = 100;

export function readItemsSkill(store: ListStore, clock: Clock): OwnSkill<{ list?: string }> {
  return {
    id: 'reminders.read_items',
    description: 'Read one list, or all lists and reminders.',
    parameters: parametersOf({ list: LIST }),
    effect: 'read',
    defaultPolicy: 'allow',
    detailsForModels: [],

    describe({ list }, _language, sentences) {
      const name = listName(list);
      return name
        ? sentences.say('action_read', { list: shownName(name, sentences) })
        : sentences.say('action_read_all');
    },

    async run({ list }, { conversationId, trusted, timezone }, sentences) {
      const all = await store.itemsOf({ conversationId, trusted });
      const name = await store.resolve({ conversationId, trusted }, listName(list), sentences);
      const items = itemsOn(name, all);
      const lists = listsOf(items);
      // Each list gets an equal share, so that one long list does not hide the others.
      const share = Math.floor(MAX_ITEMS_TOLD / lists.length);
      const describeItem = ({ item, due }: ListItem): string =>
        due ? `${item} (${describeDue(due, { nowMs: clock.now(), timezone, sentences })})` : item;

      const lines = lists.map((each) => {
        const onList = items.filter((item) => item.list === each);
        const told = onList.slice(0, share).map(describeItem);
        if (onList.length > share) told.push(sentences.say('and_more', { count: onList.length - share }));
        return sentences.say('list_items', { list: shownName(each, sentences), items: told.join(', ') });
      });
      return {
        status: 'success',
        summary: lines.join(' ') || describeEmpty(name, listsOf(all), sentences),
        details: { count: items.length, lists },
      };
    },
  };
}

function listsOf(items: readonly ListItem[]): string[] {
  return [...new Set(items.map(({ list }) => list))];
}

function describeEmpty(name: string | undefined, others: readonly string[], sentences: Sentences): string {
  if (!name) return sentences.say('lists_empty');
  const empty = sentences.say('list_empty', { list: shownName(name, sentences) });
  const lists = others.map((list) => shownName(list, sentences)).join(', ');
  return lists ? `${empty} ${sentences.say('other_lists', { lists })}` : empty;
}
