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

/** "The grocery list" is the shopping list, unless a list of that name already has items or is shared. */
export async function listMeant<Name extends string | undefined>(
  name: Name,
  items: () => Promise<readonly { list: string }[]>,
): Promise<Name | typeof SHOPPING> {
  return name === GROCERY && !(await items()).some(({ list }) => list === GROCERY) ? SHOPPING : name;
}

/** One name for the ways of saying it. Words that name no list in particular ("my list") give `undefined`. */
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
