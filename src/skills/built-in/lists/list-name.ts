export const REMINDERS = 'reminders';
export const TO_DO = 'to-do';

const SAME_LISTS: readonly (readonly [RegExp, string])[] = [
  [/^(?:to ?do'?s?|tasks?|things to do)$/, TO_DO],
  [/^(?:reminders?|things to remember)$/, REMINDERS],
  [/^(?:shopping|things to buy)$/, 'shopping'],
  [/^grocer(?:y|ies)(?: shopping)?$/, 'grocery'],
];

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
