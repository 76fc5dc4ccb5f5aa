import { anyOf, pattern } from './phrasing';

const OWNER = '(?:my|our|the|this|that|an?)';
const NAME_WORD = `(?!${anyOf(`
  my, our, your, the, this, that, a, an, to, on, onto, in, into, from, off, of, for, and, or, is, are, me,
  i, it, what, what'?s, which, any, all, list, lists, have, do, many, you`)}\\b)[^\\s,.;:!?"]{1,20}`;
const TO_DO = "to[ -]?do'?s?";
const NAME = `(?:(?:${NAME_WORD} )?${TO_DO}|${NAME_WORD}(?: ${NAME_WORD}){0,2})`;
const PURPOSE =
  anyOf(`(?:things|stuff|items|tasks|chores) (?:(?:that )?i (?:have|need) )?to (?:do|buy|get|complete|remember),
  tasks, chores, errands, groceries, reminders?, ${TO_DO}, shopping`);

/** A mention of a list: "my shopping list", "the list of things to do", "my reminders". */
export const LIST = anyOf(`
  (?:${OWNER} )?list (?:of|for) (?:my )?${PURPOSE}, (?:${OWNER} )?(?:${NAME} )?list,
  (?:(?:my|our|the) )?(?:reminders|groceries|shopping|to-?do'?s?|to dos),
  (?:my|our) (?:${TO_DO}|tasks|chores|errands|wishlist|checklist)`);

/** Lists that something other than this server keeps. */
export const OTHER_LIST = pattern`\b(?:play ?lists?|
  (?:play|music|songs?|tracks?|contacts?|mailing|e-?mail|wait(?:ing)?|block(?:ed)?|black|white|call|
  friends?|payees?|
  beneficiar(?:y|ies)|price|wine|transactions?|alarms?|channels?|favou?rites?|subscribers?|
  distribution)[ -]lists?)\b`;

const OWNED_LIST = pattern`\b(?=${OWNER} )${LIST}\b`;
const KNOWN_LIST = pattern`\b(?:(?:shopping|grocery|groceries|${TO_DO}|task|chores?|errands?|reminders?|
  packing|wish) list|
  list (?:of|for) (?:my )?${PURPOSE}|reminders|to-?do'?s|to-?do|wishlist)\b`;

/** The first list that the text surely mentions. */
export function mentionedList(text: string): string | undefined {
  return (OWNED_LIST.exec(text) ?? KNOWN_LIST.exec(text))?.[0];
}

/** The name in a mention. "the list" has none. */
export function nameOf(mention: string | undefined): string | undefined {
  const name = (mention ?? '')
    .toLowerCase()
    .replace(/^(?:my|our|the|this|that|an?) /, '')
    .replace(/^(?:(?:whole|entire|current|complete|full|new|latest|today'?s) )+/, '')
    .replace(/^list (?:of|for) (?:my )?| ?list$/, '');
  if (/\bto[ -]?do|to complete$|^tasks?$/.test(name)) return 'to-do';
  if (/to remember$|^reminder$/.test(name)) return 'reminders';
  return /to (?:buy|get)$/.test(name) ? 'shopping' : name || undefined;
}
