import type { Clock } from '../../../runtime/clock';
import { sentence } from '../../fixed-sentences';
import type { Skill } from '../../skill';
import { failed, parametersOf, text } from '../skill-parts';
import { MAX_WHEN_CHARS, describeDue, resolveWhen } from '../time/resolve-when';
import { ITEM, LIST, oneLine } from './list-arguments';
import { REMINDERS, TO_DO, listMeant, listName } from './list-name';
import { type ListStore, MAX_ITEMS_PER_LIST, MAX_LISTS_PER_CONVERSATION } from './list-store';

interface Arguments {
  readonly item: string;
  readonly list?: string;
  readonly when?: string;
}

const listFor = ({ list, when }: Arguments): string => listName(list) ?? (when ? REMINDERS : TO_DO);

export function addItemSkill(store: ListStore, clock: Clock): Skill<Arguments> {
  return {
    id: 'reminders.add_item',
    description: 'Add one item to a list, such as shopping or to-do. With `when`, set a reminder.',
    parameters: parametersOf(
      {
        item: ITEM,
        list: LIST,
        when: text(MAX_WHEN_CHARS, 'As said: in 2 minutes, Friday at 5, weekdays at 16:30'),
      },
      ['item'],
    ),
    effect: 'write',
    defaultPolicy: 'allow',
    detailsForModels: ['missing'],

    describe: (args) =>
      `add "${oneLine(args.item)}" to the ${listFor(args)} list${args.when ? `, due ${oneLine(args.when)}` : ''}`,

    async run(args, { conversationId, trusted, timezone, language, signal }) {
      const item = oneLine(args.item);
      const list = await listMeant(listFor(args), () => store.listsOf({ conversationId, trusted }));
      if (!item) return failed('What should I add?');
      const moment = { nowMs: clock.now(), timezone, language };
      const due = args.when ? resolveWhen(args.when, moment) : undefined;
      if (due?.kind === 'question') {
        const summary = sentence('reminder_not_set', { item, question: due.question });
        return { ...failed(summary), details: { missing: 'when' } };
      }

      signal.throwIfAborted();
      const outcome = await store.add({ conversationId, trusted, list, item, due });
      const time = due && describeDue(due, moment);
      const details = {
        item,
        list,
        ...(due && { due_at: new Date(due.at).toISOString(), timezone, recurrence: due.recurrence }),
      };
      switch (outcome) {
        case 'added':
          return { status: 'success', summary: describeAdded(item, list, time), details };
        case 'already_there':
          return {
            status: 'success',
            summary: `"${item}" is already on the ${list} list${time ? `, for ${time}` : ''}.`,
            details,
          };
        case 'list_full':
          return failed(
            `I couldn't add "${item}": the ${list} list is full, with ${MAX_ITEMS_PER_LIST} items.`,
          );
        case 'too_many_lists':
          return failed(
            `I couldn't start a ${list} list: there are already ${MAX_LISTS_PER_CONVERSATION} lists. Clear one first.`,
          );
      }
    },
  };
}

function describeAdded(item: string, list: string, time: string | undefined): string {
  if (list !== REMINDERS)
    return `Added "${item}" to the ${list} list${time ? `, with a reminder on ${time}` : ''}.`;
  return time
    ? `Reminder set: "${item}" on ${time}.`
    : `Added "${item}" to the reminders list, with no time set.`;
}
