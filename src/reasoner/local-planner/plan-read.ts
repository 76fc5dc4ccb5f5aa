import type { SkillRequest } from '../../skills/skill';
import { OTHER_LIST, mentionedList, nameOf } from './list-phrases';
import { call } from './local-call';
import { anyOf, pattern } from './phrasing';

const READ_VERB = anyOf(`
    what, whats, which, hows?, when, where, read, show, tell, give me, check, see, hear, know, open,
    display, view, recite, repeat, review, recall, say, speak, describe, find, search, look,
    (?:pull|bring) up, remind me, (?:go|run|walk me) (?:over|through), iterate, wonder, contents?,
    (?:did|have|do) i, (?:is|are) there`);
const READ_CUE = pattern`\b${READ_VERB}\b|
  ^(?:is|are|do|does|did|have|has|was|were|any|anything|list|got|get|name|access|pull|send|fetch|give|can i)\b`;
/** Reading a list out would pass for an answer to a change that was not made. */
const WRITE_VERB = anyOf(`
    add(?:ed)?, put, remove[d]?, delete[d]?, erase, clear, create, make(?! sure), start, begin, set,
    cancel, take, update, cross, mark, edit, change, move, rename, include, insert, write, need, want, get rid,
    get .* off, off, finished, done, complete, new, should, no, not, don'?t`);
const MENTIONS_A_WRITE = pattern`\b${WRITE_VERB}\b`;
const NOT_A_READ = pattern`^(?!(?:need|want|update me)\b)${WRITE_VERB}\b|
  ^(?:tell me |show me )?how (?:do|can|to)\b|
  \bnew list\b|\b(?:make|set|create) an? (?:\w+ )?reminder|\b(?:order|buy|purchase) (?:everything|all)\b`;

/** "a list of rivers" asks for general knowledge, not for one of the person's lists. */
const GENERAL_KNOWLEDGE = pattern`(?<!\bmy (?:\w+ )?)\blists? of (?!${anyOf(`
  things, items, tasks, chores, errands, groceries, reminders?, lists, to[ -]?do, shopping, stuff,
  my (?:\\w+ )?(?:lists|reminders|tasks)`)})`;
/** "list" as a noun, which "list my cards" does not have. */
const SOME_LIST =
  /\blists\b|.\blist\b(?! (?:all|my|the|me|out|some|every|\d))|\b(?:check|wish)list\b|^list(?: items| names)?$/i;

const ASKS = '(?:what|things|items|anything|stuff)';
const SHOP = '(?:shopping|groceries|store|shops?|supermarket|market)';
/** Asking for a list without calling it one. */
const UNNAMED: readonly (readonly [RegExp, string | undefined])[] = [
  [
    pattern`\breminders?\b|\b(?:i|we)\b.{0,30}\b(?:to (?:remember|recall|not forget)|be reminded)\b`,
    'reminders',
  ],
  [
    pattern`\b(?:ask|t[eo]l[ld]|want|had|have)\w* you (?:to )?(?:remind|remember|help me remember)`,
    'reminders',
  ],
  [
    pattern`\b${ASKS}\b.{0,30}\b(?:(?:i|we) (?:didn'?t|did not|don'?t) want to forget|(?:am|was) i forgetting)`,
    'reminders',
  ],
  [
    pattern`\b${ASKS}\b.{0,25}\b(?:i|we) (?:still )?(?:need|have|plan|want)\w* to (?:buy|shop for)\b
      (?! (?:an?|for|to)\b)`,
    'shopping',
  ],
  [/\bwhat (?:should|must) i remember$/i, 'reminders'],
  [
    pattern`\b${ASKS}\b.{0,15}\b(?:i|we) (?:still )?(?:need|have to)\b.{0,30}\b${SHOP}\b|\bwhat groceries\b`,
    'shopping',
  ],
  [
    pattern`^.{0,20}\b${ASKS}\b.{0,15}\b(?:(?:i|we) (?:still )?(?:have|need|got)(?: got| left)?|left|needs?|
      supposed) to (?:do|get done|be done)
      (?: for)?(?: today| tomorrow| tonight| next| this \w+)?$|
      \b(?:tasks|chores|errands)\b(?! (?:can|are you|do you))|\bmy to do\b`,
    'to-do',
  ],
  [
    pattern`\b(?:i have (?:anything )?planned|my (?:plans?|agenda|notes)(?= for (?:today|the day|tomorrow)|$))|
      ^what(?:'?s| is| do i have| have i got) on for (?:today|tomorrow)$|
      ^(?:do i have|have i got) anything(?: on)? (?:today|tomorrow)$`,
    undefined,
  ],
];
const MAX_WORDS_WITH_NO_CUE = 10;

export function planRead(clause: string): SkillRequest[] | undefined {
  if (OTHER_LIST.test(clause) || NOT_A_READ.test(clause) || GENERAL_KNOWLEDGE.test(clause)) return undefined;
  const read = (list?: string): SkillRequest[] => [call('reminders.read_items', { list })];
  const mention = mentionedList(clause);
  // "my shopping list for today" asks for it, with no verb.
  const fragment =
    clause.split(' ').length <= MAX_WORDS_WITH_NO_CUE &&
    !MENTIONS_A_WRITE.test(clause.replace(/^i (?:need|want) (?=my |the )/i, ''));
  const cued = READ_CUE.test(clause);
  if (mention && (cued || fragment)) return read(nameOf(mention));
  if (SOME_LIST.test(clause) && (cued || (fragment && /^(?:all )?(?:my |our |lists?\b)/i.test(clause))))
    return read();
  const unnamed = cued ? UNNAMED.find(([form]) => form.test(clause)) : undefined;
  return unnamed && read(unnamed[1]);
}
