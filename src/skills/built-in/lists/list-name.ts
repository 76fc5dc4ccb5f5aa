import type { SentenceKey, Sentences } from '../../../../config/sentences';

export const REMINDERS = 'reminders';
export const TO_DO = 'to-do';
export const SHOPPING = 'shopping';
export const GROCERY = 'grocery';

const SAME_LISTS: readonly (readonly [RegExp, string])[] = [
  [/^(?:to ?do'?s?|tasks?|things to do)$/, TO_DO],
  [/^(?:reminders?|things to remember)$/, REMINDERS],
  [/^(?:shopping|things to buy)$/, SHOPPING],
  [/^grocer(?:y|ies)(?: shopping)?$/, GROCERY],
];

const NAME_KEYS = new Map<string, SentenceKey>([
  [REMINDERS, 'list_name_reminders'],
  [TO_DO, 'list_name_to_do'],
  [SHOPPING, 'list_name_shopping'],
  [GROCERY, 'list_name_grocery'],
]);

/** The built-in lists are stored under English names, and shown in the person's language. */
export function shownName(list: string, sentences: Sentences): string {
  const key = NAME_KEYS.get(list);
  return key ? sentences.say(key) : list;
}

/** The built-in list that has this name in the person's language, and another in English. */
export function translatedList(name: string, sentences: Sentences): string | undefined {
  return [...NAME_KEYS.keys()].find((list) => list !== name && listName(shownName(list, sentences)) === name);
}

/** Normalises a list's name, so that "My Shopping List" is "shopping". Words that name no list in particular ("my list") give `undefined`. */
export function listName(words: string | undefined): string | undefined {
  const name = (words ?? '')
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[\s\p{Cc}_"“”.,!?-]+/gu, ' ')
    .trim()
    .replace(/^(?:my|our|the)(?: |$)/, '')
    .replace(/^list (?:of|for) |(?:^| )lists?$/g, '');
  return SAME_LISTS.find(([spellings]) => spellings.test(name))?.[1] ?? (name || undefined);
}
