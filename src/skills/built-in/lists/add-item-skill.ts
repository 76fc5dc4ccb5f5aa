import type { SentenceKey } from '../../../../config/sentences';
import type { Clock } from '../../../runtime/clock';
import type { OwnSkill } from '../../own-skill';
import { failed, oneLine, parametersOf, text } from '../skill-parts';
import { MAX_WHEN_CHARS, describeDue, resolveWhen } from '../time/resolve-when';
import { ITEM, LIST } from './list-arguments';
import { REMINDERS, TO_DO, listName, shownName } from './list-name';
import { type ListStore, MAX_ITEMS_PER_LIST, MAX_LISTS_PER_CONVERSATION } from './list-store';

interface Arguments {
  readonly item: string;
  readonly list?: string;
  readonly when?: string;
}

const listFor = ({ list, when }: Arguments): string => listName(list) ?? (when ? REMINDERS : TO_DO);

export function addItemSkill(store: ListStore, clock: Clock): OwnSkill<Arguments> {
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

    describe: (args, _language, sentences) =>
      sentences.say(args.when ? 'action_add_due' : 'action_add', {
        item: oneLine(args.item),
        list: shownName(listFor(args), sentences),
        when: oneLine(args.when ?? ''),
      }),

    async run(args, context, sentences) {
      const { conversationId, trusted, timezone, language, signal, speaker, speakerName: name } = context;
      const item = oneLine(args.item);
      const list = await store.resolve({ conversationId, trusted }, listFor(args), sentences);
      if (!item) return failed(sentences.say('ask_item_to_add'));
      const moment = { nowMs: clock.now(), timezone, language, sentences };
      const due = args.when ? resolveWhen(args.when, moment) : undefined;
      if (due?.kind === 'question') {
        const summary = sentences.say('reminder_not_set', { item, question: due.question });
        return { ...failed(summary), details: { missing: 'when' } };
      }

      signal.throwIfAborted();
      const setBy = context.audience === 'group' ? { speaker, name } : undefined;
      const outcome = await store.add({ conversationId, trusted, list, item, due, setBy });
      const values = { item, list: shownName(list, sentences), due: due ? describeDue(due, moment) : '' };
      const details = {
        item,
        list,
        ...(due && { due_at: new Date(due.at).toISOString(), timezone, recurrence: due.recurrence }),
      };
      switch (outcome) {
        case 'added':
          return {
            status: 'success',
            summary: sentences.say(addedKey(list, due !== undefined), values),
            details,
          };
        case 'already_there': {
          const summary = sentences.say(due ? 'item_already_there_due' : 'item_already_there', values);
          return { status: 'success', summary, details };
        }
        case 'list_full':
          return failed(sentences.say('list_full', { ...values, limit: MAX_ITEMS_PER_LIST }));
        case 'too_many_lists':
          return failed(sentences.say('too_many_lists', { ...values, limit: MAX_LISTS_PER_CONVERSATION }));
      }
    },
  };
}

function addedKey(list: string, timed: boolean): SentenceKey {
  if (list === REMINDERS) return timed ? 'reminder_set' : 'reminder_without_time';
  return timed ? 'item_added_due' : 'item_added';
}
