import type { SentenceKey, Sentences } from '../../../../config/sentences';

export const REMINDERS = 'reminders';
export const TO_DO = 'to-do';
const SHOPPING = 'shopping';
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

/**
 * If a list of this name exists, it is the one meant. Otherwise "grocery" means the shopping list, and the translated
 * name of a built-in list means that list. `existingLists` is called only for such names.
 */
export async function listMeant<Name extends string | undefined>(
  name: Name,
  existingLists: () => Promise<readonly string[]>,
  sentences: Sentences,
): Promise<Name | string> {
  const translated = [...NAME_KEYS.keys()].find(
    (list) => list !== name && listName(shownName(list, sentences)) === name,
  );
  if (name === undefined || (name !== GROCERY && !translated)) return name;
  const existing = new Set(await existingLists());
  if (existing.has(name)) return name;
  if (name === GROCERY) return SHOPPING;
  return translated && existing.has(translated) ? translated : name;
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
