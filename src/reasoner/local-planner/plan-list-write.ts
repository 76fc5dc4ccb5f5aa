import { eachEmoji } from './emoji';
import { LIST, OTHER_LIST, nameOf } from './list-phrases';
import { type LocalCall, ask, call } from './local-call';
import { anyOf, bare, isVague, pattern, trimMarks, unquote } from './phrasing';
import { timePhrases } from './time-phrases';

const ADD = anyOf(
  'add, put, place, stick, throw, pop, include, append, insert, write(?: down)?, jot(?: down)?, note(?: down)?, mark down, save',
);
const REMOVE = anyOf(
  'remove, delete, erase, drop, take (?:off|out|away), take, get rid of, clear, scratch, strike, cancel, nix',
);
const TICK = '(?:check|cross|tick|mark|scratch)';
const DONE = '(?:as )?(?:done|completed?|finished|bought)';
const CLEAR = anyOf(
  'clear(?: out)?, empty(?: out)?, wipe(?: out)?, erase, delete, remove, reset, blank out, get rid of',
);
const FROM = '(?:from|off(?: of| on| from)?|out of|on|in)';
/** What may follow the list: a reason, or a time. */
const TAIL = '(?<tail>[ ,.;].*)?$';
const ITEM = '(?<item>.+?)';
const NAMED = `(?<list>${LIST})`;

type Action = 'add' | 'complete' | 'remove' | 'clear';

/** Each begins with its verb, so that a question or a negation in front of it cannot match. */
const FORMS: readonly (readonly [Action, RegExp])[] = [
  [
    'clear',
    pattern`^(?:${CLEAR}|take) (?:everything|all(?: (?:of )?(?:the |my )?
      (?:items|things|tasks))?) ${FROM} ${NAMED}${TAIL}`,
  ],
  ['complete', pattern`^${TICK} (?:off|out(?<!check out)) ${ITEM} ${FROM} ${NAMED}(?: ${DONE})?${TAIL}`],
  ['complete', pattern`^${TICK} ${ITEM} (?:off(?: of| on| from)?|${DONE} (?:on|in)) ${NAMED}${TAIL}`],
  ['complete', pattern`^mark ${ITEM} (?:on|in) ${NAMED} ${DONE}${TAIL}`],
  ['complete', pattern`^(?:complete|finish) ${ITEM} ${FROM} ${NAMED}${TAIL}`],
  ['complete', pattern`^mark (?:(?:the )?(?:task|item|reminder) )?${ITEM} ${DONE}$`],
  ['complete', pattern`^(?:check|cross|tick) off ${ITEM}$`],
  ['complete', pattern`^(?:cross|tick) ${ITEM} off$`],
  ['add', pattern`^${ADD} ${ITEM} (?:to|on|onto|on to|in|into) ${NAMED}${TAIL}`],
  ['add', pattern`^add to ${NAMED}(?:[:,]* ${ITEM})?$`],
  ['add', pattern`^(?:on|to) ${NAMED},? (?:please )?(?:add|put) ${ITEM}$`],
  [
    'add',
    pattern`^(?:add|create) (?:an? )?(?:new )?(?<list>task|to-?do)(?: item)?(?: to| for| of|:)? ${ITEM}$`,
  ],
  ['remove', pattern`^(?!take .* (?:on|in) )${REMOVE} ${ITEM} ${FROM} ${NAMED}${TAIL}`],
  ['remove', pattern`^(?:on|from) ${NAMED},? (?:please )?(?:remove|delete) ${ITEM}$`],
  [
    'remove',
    pattern`^(?:remove|delete|cancel|clear) (?:the |my |that )?(?<list>reminder|task|to[ -]?do)
      (?: to| about| for| that|:)? (?!lists?\b|from )${ITEM}$`,
  ],
  ['remove', pattern`^(?:remove|delete|cancel) (?!all )(?:the |my )?${ITEM} (?<list>reminder)$`],
  ['clear', pattern`^(?:${CLEAR}|cancel(?=.* reminders$)) (?:all (?:of )?)?${NAMED}$`],
];

/** With no list in the clause, these count only when the message names one elsewhere. */
const SHORT_FORMS: readonly (readonly [Action, RegExp])[] = [
  ['add', pattern`^add ${ITEM}(?: to it| instead)?$`],
  ['add', pattern`^put ${ITEM} on it$`],
  ['remove', pattern`^(?:remove|delete) ${ITEM}(?: from it)?$`],
];
const ELSEWHERE = /\b(?:to|from|on|in|into|off|for|list)\b/i;
/** A bare "remove milk". People ask to remove many other things, so only a word or two with no article passes. */
const BARE_REMOVAL = pattern`^remove (?<item>(?!(?:an?|the|my|all|this|that|me|it|last|next|every\w*|
  from)\b)[a-z]+(?: [a-z]+)?)$`;
export const NOT_AN_ITEM =
  /\b(?:alarms?|events?|meetings?|appointments?|songs?|cards?|accounts?|contacts?|e-?mails?|messages?|orders?|files?|timers?)\b/i;

const REASON = pattern`^(?:as|because|since|cause|so|i'?m|i am|we'?re|we are|
  (?:i|we) (?:ran|need|have|already|just|got|bought|did)|
  if (?:it'?s|it is) not|if it isn'?t|if i haven'?t)\b|^(?:now|right now|again|instead|already)?$`;
const NOT_ONE_ITEM = pattern`^(?:all|everything|nothing|my|the)$|^(?:no|not|all but|everything but) |
  \b(?:but not|except|instead of)\b`;
/** After "and", these begin a clause with a verb of its own, and not a second item for the first verb. */
const OWN_CLAUSE = pattern`^${anyOf(`
  i, we, you, not, don'?t, do not, never, maybe, keep, leave, move, put, add, remove, delete, take`)}\b`;
const ONLY_A_LIST = pattern`^(?:all (?:of )?)?${LIST}$`;
const ONE_THING = pattern`\b(?:mac(?:aroni)? (?:and|&) cheese|half (?:and|&) half|fish (?:and|&) chips|
  salt (?:and|&) vinegar|
  sweet (?:and|&) sour|(?:and|&) a half|m & m)`;

/** @param listInMessage The one list that the whole message mentions, if there is one. */
export function planListWrite(clause: string, listInMessage: string | undefined): LocalCall[] | undefined {
  if (OTHER_LIST.test(clause)) return undefined;
  for (const [action, form] of FORMS) {
    const said = form.exec(clause)?.groups;
    if (!said || (said.list === undefined && NOT_AN_ITEM.test(clause))) continue;
    const tail = trimMarks(said.tail ?? '');
    const [time] = timePhrases(tail);
    const timed = time?.start === 0 && time.end === tail.length;
    // "for tomorrow" says which item is meant. "tomorrow" asks for a removal later, which must not happen now.
    if (timed && action !== 'add' && !/^(?:for |today$)/i.test(tail)) return undefined;
    if (timed || REASON.test(tail)) {
      return listCalls(
        action,
        said.item ?? '',
        nameOf(said.list),
        timed && action === 'add' ? time : undefined,
      );
    }
    const next = /^and (.+ list)$/i.exec(tail)?.[1];
    if (!next) continue;
    const more = planWithSameVerb(clause, action, bare(next));
    return more && [...listCalls(action, said.item ?? '', nameOf(said.list), undefined), ...more];
  }
  for (const [action, form] of listInMessage ? SHORT_FORMS : [['remove', BARE_REMOVAL] as const]) {
    const item = form.exec(clause)?.groups?.item;
    if (item && !ELSEWHERE.test(item) && !NOT_AN_ITEM.test(item))
      return listCalls(action, item, nameOf(listInMessage), undefined);
  }
  return undefined;
}

/** The second half of "add figs to my shopping list and socks to my packing list", which says its verb once. */
function planWithSameVerb(clause: string, action: Action, next: string): LocalCall[] | undefined {
  // In "remove figs from my shopping list and my packing list", the second list is not to be cleared.
  if (OWN_CLAUSE.test(next) || (action !== 'clear' && ONLY_A_LIST.test(next))) return undefined;
  return planListWrite(`${clause.slice(0, clause.indexOf(' '))} ${next}`, undefined);
}

export function listCalls(
  action: Action,
  words: string,
  list: string | undefined,
  time: { words: string; hasClock: boolean } | undefined,
): LocalCall[] {
  if (action === 'clear') {
    return [
      list
        ? call('reminders.clear_list', { list })
        : ask('ask_list_to_clear', 'list', [call('reminders.clear_list')]),
    ];
  }
  const items = splitItems(trimMarks(words), list);
  // "for today" says when it is wanted, not when to be told.
  const when = time && (time.hasClock || !/^today$/i.test(time.words)) ? time.words : undefined;
  const skillId = `reminders.${action}_item`;
  if (items.length === 0 || items.some((item) => isVague(item) || NOT_ONE_ITEM.test(item))) {
    const question = action === 'add' ? 'ask_item_to_add' : 'ask_which_item';
    return [ask(question, 'item', [call(skillId, { list, when })])];
  }
  return items.map((item) => call(skillId, { item, list, when }));
}

/** "eggs and milk" are two things to buy, but "wash and dry the car" is one thing to do. */
export function splitItems(words: string, list: string | undefined): string[] {
  if (
    unquote(words) !== words ||
    /^(?:to-do|reminders|chores?|errands?|bucket|reading|movie)$/.test(list ?? '')
  )
    return [unquote(words)];
  const whole = ONE_THING.exec(words);
  const items: string[] = [];
  let start = 0;
  for (const { 0: joint, index } of words.matchAll(/,? (?:and|&|plus) |, ?(?!\d{3})/gi)) {
    if (whole && index >= whole.index - 1 && index < whole.index + whole[0].length) continue;
    items.push(words.slice(start, index));
    start = index + joint.length;
  }
  return [...items, words.slice(start)].flatMap((item) =>
    eachEmoji(unquote(item.trim().replace(/^(?:(?:some|more) )+| (?:and|&)$/gi, ''))),
  );
}
