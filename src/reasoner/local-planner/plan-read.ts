import type { SkillRequest } from '../../skills/skill';
import { OTHER_LIST, mentionedList, nameOf } from './list-phrases';
import { call, pattern } from './phrasing';

const READ_CUE = pattern`^(?:is|are|do|does|did|have|has|was|were|any|anything|list|got|get|name|access|pull|send|fetch|give|can i)\b|\b(?:did|have) i\b|
  \b(?:what|whats|which|how many|how long|when|read|show|tell|give me|check|see|hear|know|open|display|view|recite|repeat|
  review|recall|say|speak|describe|find|look|(?:pull|bring) up|(?:go|run|walk me) (?:over|through)|remind me|iterate|wonder|contents?)\b`;
const WRITE_CUE = pattern`^(?:add|put|remove|delete|erase|clear|create|make|start|set|cancel|take|update|cross|mark|get rid|get .* off|don'?t|do not)\b|
  ^(?:tell me |show me )?how (?:do|can|to)\b|\bnew list\b|\b(?:make|set|create) an? (?:\w+ )?reminder|\b(?:order|buy|purchase) (?:everything|all)\b`;
const SOME_LISTS = pattern`\b(?:my|our) (?:[\w'-]+ ){0,2}lists\b|\b(?:what|which|many|any|all|available|the) (?:[\w'-]+ ){0,2}lists\b|
  \b(?:what|which) list\b|^(?:read|show|open|check|display|give|pull up)(?: me)? lists?$|\blists (?:do )?i have|\blist (?:items|names)\b`;
/** "the list of ingredients" is one of the world's lists, not one of the person's. */
const WORLDLY = pattern`\ban? (?:[\w'-]+ ){0,2}list\b(?<!(?:do|shopping|grocery) list)|
  \bthe (?:[\w'-]+ )?list of (?!things|items|tasks|chores|errands|groceries|reminders|my)`;

const UNNAMED: readonly (readonly [RegExp, string | undefined])[] = [
  [
    pattern`\breminders?\b|\b(?:i|we)\b.{0,30}\b(?:to (?:remember|recall)|be reminded)\b|\b(?:ask(?:ed)?|t[eo]ll?d?) you to (?:remind|remember|help me remember)`,
    'reminders',
  ],
  [
    pattern`\b(?:what|things|items)\b.{0,25}\b(?:i|we) (?:still )?(?:need|have|plan(?:ned)?|want(?:ed)?) to (?:buy|shop for|(?:get|pick up) (?:at|from) the (?:\w+ )?(?:store|shops?|supermarket))\b(?! (?:a|an|for|to)\b)|
^what do (?:i|we) need\b.{0,25}\b(?:shopping|store|supermarket)\b`,
    'shopping',
  ],
  [
    pattern`^(?:tell me )?what(?: else| things| items)?(?: (?:do )?(?:i|we) (?:still )?(?:have|need)(?: left)?|(?:'?s| is) left) to (?:do|get done)(?: today| tomorrow| next| this \w+)?$|
    \b(?:my|what|which|any|the) (?:\w+ )?(?:tasks|chores|errands)\b(?! (?:can|are you|do you))|\bmy to do\b`,
    'to-do',
  ],
];

export function planRead(clause: string): SkillRequest[] | undefined {
  if (OTHER_LIST.test(clause) || WRITE_CUE.test(clause)) return undefined;
  const read = (list?: string): SkillRequest[] => [call('reminders.read_items', { list })];
  const mention = mentionedList(clause);
  const onlyTheList =
    mention !== undefined &&
    clause
      .replace(mention, '')
      .replace(/\b(?:my|for|today|items)\b/gi, '')
      .trim() === '';
  if (!onlyTheList && !READ_CUE.test(clause) && !/^(?:all )?my lists$/i.test(clause)) return undefined;
  if (mention && !WORLDLY.test(clause)) return read(nameOf(mention));
  if (SOME_LISTS.test(clause)) return read();
  const unnamed = UNNAMED.find(([form]) => form.test(clause));
  return unnamed && read(unnamed[1]);
}
