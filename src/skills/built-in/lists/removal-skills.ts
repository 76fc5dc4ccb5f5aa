import { ENGLISH, type SentenceKey, type Sentences, type Values } from '../../../../config/sentences';
import type { Clock } from '../../../runtime/clock';
import type { OwnSkill } from '../../own-skill';
import { failed, offerChoices, oneLine, parametersOf } from '../skill-parts';
import { describeDue } from '../time/resolve-when';
import { ITEM, LIST } from './list-arguments';
import { type ListItem, itemsOn } from './list-item';
import { GROCERY, listName, shownName } from './list-name';
import type { ListStore } from './list-store';
import { matchItems } from './match-items';

interface Arguments {
  readonly item: string;
  readonly list?: string;
}

interface ItemAction extends Pick<OwnSkill, 'id' | 'description'> {
  readonly phrase: 'action_complete' | 'action_remove';
  /** Gives the summary's sentence. */
  act(found: ListItem): Promise<SentenceKey>;
}

/** Each of these sentences has an `_anywhere` variant, for when no list is named. */
function aboutItem(
  key: ItemAction['phrase'] | 'item_not_found',
  item: string,
  list: string | undefined,
  sentences: Sentences,
): string {
  return list
    ? sentences.say(key, { item, list: shownName(list, sentences) })
    : sentences.say(`${key}_anywhere`, { item });
}

export function completeItemSkill(store: ListStore, clock: Clock): OwnSkill<Arguments> {
  return oneItemSkill(store, clock, {
    id: 'reminders.complete_item',
    description: 'Tick off one item, on any list unless one is named.',
    phrase: 'action_complete',
    async act(found) {
      if (found.due?.recurrence) return 'item_repeats';
      await store.remove(found);
      return 'item_completed';
    },
  });
}

export function removeItemSkill(store: ListStore, clock: Clock): OwnSkill<Arguments> {
  return oneItemSkill(store, clock, {
    id: 'reminders.remove_item',
    description: 'Remove one item or cancel a reminder, on any list unless one is named.',
    phrase: 'action_remove',
    async act(found) {
      await store.remove(found);
      return 'item_removed';
    },
  });
}

export function clearListSkill(store: ListStore): OwnSkill<{ list: string }> {
  return {
    id: 'reminders.clear_list',
    description: 'Remove every item from one list.',
    parameters: parametersOf({ list: LIST }, ['list']),
    effect: 'write',
    defaultPolicy: 'confirm',
    detailsForModels: [],
    describe({ list }, _language, sentences) {
      const name = listName(list);
      if (!name) return sentences.say('action_clear_unnamed');
      return sentences.say(name === GROCERY ? 'action_clear_grocery' : 'action_clear', {
        list: shownName(name, sentences),
      });
    },

    async run({ list }, { conversationId, trusted, signal }, sentences) {
      const name = await store.resolve({ conversationId, trusted }, listName(list), sentences);
      if (!name) return failed(sentences.say('ask_list_to_clear'));
      signal.throwIfAborted();
      const count = await store.clear({ conversationId, trusted }, name);
      const summary = sentences.say(count === 0 ? 'list_already_empty' : 'list_cleared', {
        list: shownName(name, sentences),
        count,
      });
      return { status: 'success', summary, details: { list: name, count } };
    },
  };
}

/** Acts only when the words fit exactly one item. */
function oneItemSkill(store: ListStore, clock: Clock, action: ItemAction): OwnSkill<Arguments> {
  return {
    id: action.id,
    description: action.description,
    parameters: parametersOf({ item: ITEM, list: LIST }, ['item']),
    effect: 'write',
    defaultPolicy: 'allow',
    detailsForModels: ['missing'],
    describe: ({ item, list }, _language, sentences) =>
      aboutItem(action.phrase, oneLine(item), listName(list), sentences),

    async run(args, context, sentences) {
      const words = oneLine(args.item);
      const name = await store.resolve(context, listName(args.list), sentences);
      if (!words) return failed(sentences.say('ask_which_item'));
      const timeOf = ({ due }: ListItem, wordedBy = sentences): string =>
        due ? describeDue(due, { nowMs: clock.now(), timezone: context.timezone, sentences: wordedBy }) : '';
      const valuesOf = (each: ListItem): Values => ({
        item: each.item,
        list: shownName(each.list, sentences),
        due: timeOf(each),
      });
      // A planner may name the day in English, or as the person was told it.
      const timeWords = (each: ListItem): string => `${timeOf(each)} ${timeOf(each, ENGLISH)}`;
      const fitting = matchItems(words, itemsOn(name, await store.itemsOf(context)), timeWords);
      // Two people in a group may each have set the same reminder.
      const own = fitting.filter(({ setBy }) => !setBy || setBy.speaker === context.speaker);
      const matches = own.length > 0 ? own : fitting;

      const [found] = matches;
      if (!found) return failed(aboutItem('item_not_found', words, name, sentences));
      if (matches.length > 1) {
        const oneList = matches.every(({ list }) => list === found.list);
        const choices = matches.map((match) => {
          const item = oneList ? sentences.quote(match.item) : sentences.say('item_on_list', valuesOf(match));
          return match.due ? `${item} (${timeOf(match)})` : item;
        });
        const question = sentences.say('item_which', { choices: offerChoices(choices, sentences) });
        return { ...failed(question), details: { missing: 'item' } };
      }
      context.signal.throwIfAborted();
      const summary = sentences.say(await action.act(found), valuesOf(found));
      return { status: 'success', summary, details: { item: found.item, list: found.list } };
    },
  };
}
