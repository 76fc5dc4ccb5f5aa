import type { Clock } from '../../../runtime/clock';
import { sentence } from '../../fixed-sentences';
import type { Skill, SkillContext, SkillResult } from '../../skill';
import { failed, parametersOf } from '../skill-parts';
import { describeDue } from '../time/resolve-when';
import { ITEM, LIST, oneLine } from './list-arguments';
import { GROCERY, listMeant, listName } from './list-name';
import { type ListItem, type ListStore, itemsOn } from './list-store';
import { matchItems } from './match-items';

interface Arguments {
  readonly item: string;
  readonly list?: string;
}

const MAX_CHOICES_OFFERED = 5;

const theList = (name: string | undefined, otherwise: string): string =>
  name ? `the ${name} list` : otherwise;

export function completeItemSkill(store: ListStore, clock: Clock): Skill<Arguments> {
  return {
    id: 'reminders.complete_item',
    description: 'Tick off one item, on any list unless one is named.',
    parameters: parametersOf({ item: ITEM, list: LIST }, ['item']),
    effect: 'write',
    defaultPolicy: 'allow',
    detailsForModels: ['missing'],
    describe: ({ item, list }) => `mark "${oneLine(item)}" as done on ${theList(listName(list), 'its list')}`,
    run: (args, context) =>
      withOneItem(store, clock, args, context, async (found, time) => {
        if (found.due?.recurrence)
          return `"${found.item}" repeats, so it stays on the ${found.list} list. Next: ${time}.`;
        await store.remove(found);
        return `Marked "${found.item}" as done on the ${found.list} list.`;
      }),
  };
}

export function removeItemSkill(store: ListStore, clock: Clock): Skill<Arguments> {
  return {
    id: 'reminders.remove_item',
    description: 'Remove one item or cancel a reminder, on any list unless one is named.',
    parameters: parametersOf({ item: ITEM, list: LIST }, ['item']),
    effect: 'write',
    defaultPolicy: 'allow',
    detailsForModels: ['missing'],
    describe: ({ item, list }) => `remove "${oneLine(item)}" from ${theList(listName(list), 'its list')}`,
    run: (args, context) =>
      withOneItem(store, clock, args, context, async (found) => {
        await store.remove(found);
        return `Removed "${found.item}" from the ${found.list} list.`;
      }),
  };
}

export function clearListSkill(store: ListStore): Skill<{ list: string }> {
  return {
    id: 'reminders.clear_list',
    description: 'Remove every item from one list.',
    parameters: parametersOf({ list: LIST }, ['list']),
    effect: 'write',
    defaultPolicy: 'confirm',
    detailsForModels: [],
    describe: ({ list }) =>
      listName(list) === GROCERY
        ? sentence('clear_grocery_list')
        : `clear ${theList(listName(list), 'a list')}`,

    async run({ list }, { conversationId, trusted, signal }) {
      const name = await listMeant(listName(list), () => store.listsOf({ conversationId, trusted }));
      if (!name) return failed('Which list should I clear?');
      signal.throwIfAborted();
      const count = await store.clear({ conversationId, trusted }, name);
      const summary =
        count === 0
          ? `The ${name} list was already empty.`
          : `Cleared the ${name} list (${count} item${count === 1 ? '' : 's'}).`;
      return { status: 'success', summary, details: { list: name, count } };
    },
  };
}

/** Acts only when the words fit exactly one item. `act` gives the summary. */
async function withOneItem(
  store: ListStore,
  clock: Clock,
  args: Arguments,
  { conversationId, trusted, timezone, signal }: SkillContext,
  act: (found: ListItem, time: string) => Promise<string>,
): Promise<SkillResult> {
  const words = oneLine(args.item);
  const name = await listMeant(listName(args.list), () => store.listsOf({ conversationId, trusted }));
  if (!words) return failed('Which item do you mean?');
  const timeOf = ({ due }: ListItem): string =>
    due ? describeDue(due, { nowMs: clock.now(), timezone }) : '';
  const matches = matchItems(words, itemsOn(name, await store.itemsOf({ conversationId, trusted })), timeOf);

  const [found] = matches;
  if (!found) return failed(`I couldn't find "${words}" on ${theList(name, 'any list')}.`);
  if (matches.length > 1) {
    const oneList = matches.every(({ list }) => list === found.list);
    const choices = matches
      .slice(0, MAX_CHOICES_OFFERED)
      .map((match) =>
        [`"${match.item}"`, !oneList && `on the ${match.list} list`, match.due && `(${timeOf(match)})`]
          .filter(Boolean)
          .join(' '),
      );
    if (matches.length > choices.length) choices.push('another');
    const question = `I haven't changed anything. Which do you mean: ${choices.join(' or ')}?`;
    return { ...failed(question), details: { missing: 'item' } };
  }
  signal.throwIfAborted();
  return {
    status: 'success',
    summary: await act(found, timeOf(found)),
    details: { item: found.item, list: found.list },
  };
}
