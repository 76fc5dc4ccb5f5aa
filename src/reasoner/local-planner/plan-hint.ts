import type { Wording } from '../../../config/sentences';
import { shownName } from '../../skills/built-in/lists/list-name';
import { LIST, OTHER_LIST, mentionedList, nameOf } from './list-phrases';
import { type LocalCall, ask, call } from './local-call';
import { anyOf, pattern } from './phrasing';
import { NOT_AN_ITEM, listCalls, splitItems } from './plan-list-write';
import { timePhrases } from './time-phrases';

const MAX_HINT_CHARS = 120;
const MAX_WORDS_IN_A_THING = 4;
const MAX_WORDS_IN_A_CHORE = 6;

const ADD = /^add (?<items>.+)$/i;
const NEEDED = pattern`^(?:
  (?:(?:i|we)(?:'?m|'?re| am| are|'?ve| have)? )?(?:just |all |almost |nearly )?
  (?:(?:run|ran|running) )?(?:out of|low on)|
  (?:(?:i|we) (?:have to|must|gotta) |need to )?(?:buy|pick up some|get (?:some )?more)|
  (?:don'?t|do not) forget (?:to (?:buy|get)|the)|need(?= more| some)|
  (?:we|i(?= need more)) need(?! (?:to|an?|the)\b)|
  (?:there(?:'?s| is| are)|(?:i|we) have) no(?: more)?
  ) (?<items>.+?)(?: again)?$`;
export const CHORE = pattern`^${anyOf(`
  call, ring, phone, e-?mail, pay, wash, clean, fix, mow, water, feed, walk, return, renew, post, pick up,
  take out, do the, tidy, vacuum`)}\b`;
const MUST_DO = /^(?:(?:(?:i|we) )?(?:need to|have to|must|gotta)|don'?t forget to) (?<items>.+)$/i;
const NEW_LIST = pattern`^(?:make|create|start|begin|set up|new) (?:me |us )?(?<list>${LIST})
  (?: (?:called|named|for) (?:my |the )?(?<name>"?[a-z]+(?: [a-z]+)?"?))?(?:(?: with|:) (?<items>.+))?$`;
const DICTATED = pattern`^(?:for )?(?<list>${LIST}):[ ,]*(?<items>.+)$`;
const USED_UP = pattern`^(?:(?:there(?:'?s| is| are) |(?:i|we)(?:'?ve| have)(?: got)? )?no(?: more)? (?<none>.+) left|
  (?:the )?(?<gone>.+?) (?:has|have) run out)$`;

/** These make words a sentence, a sum or a figure of speech, and not the name of a thing. */
const NOT_A_THING = pattern`(?:^| )${anyOf(`
  i, i'?m, we, you, your, he, she, they, it, it'?s, me, us, him, them, my, our, this, that, is, are, was, am,
  be, do, does, did, can, will, not, no, what, what'?s, who, why, how, when, where, which, to, from, on, in,
  into, at, as, for, with, up, if, so, then, there, here, list, tell, write, explain, translate, play, sing,
  show, give, help, time, luck, money, cash, ideas?, options, patience, energy, breath, work, town, office,
  control, order, touch, shape, sleep, space, advice, idea, clue, friends, info(?:rmation)?, details?, nothing, everything,
  something, anything, else, stuff, things?, items?, one, another, again, maybe, dunno, whatever, later, soon, yet, now`)}(?= |$)|
  (?<!\b(?:of|half)) (?:an?|the) |
  ^[\d\s.,+*/=-]+$|\?`;

/**
 * A message that points to a list without asking outright: "add milk", "we're out of milk". It gets a question.
 * @param lastList the list that the exchange just before was about.
 */
export function planHint(message: string, text: string, lastList: string | undefined): LocalCall[] {
  if (text.length > MAX_HINT_CHARS || OTHER_LIST.test(text) || NOT_AN_ITEM.test(text)) return [];
  const created = NEW_LIST.exec(text)?.groups;
  if (created) {
    const list = created.name?.replaceAll('"', '').toLowerCase() ?? nameOf(created.list);
    if (created.items && list) return listCalls('add', created.items, list, undefined);
    return [list ? askForItems(list) : ask('ask_list_name', 'name', [call('reminders.add_item')])];
  }
  if (mentionedList(text) || timePhrases(text).length > 0) return [];

  const added = ADD.exec(text)?.groups?.items?.replace(/ (?:to|on) (?:it|that|there)$/i, '');
  const chore = added ?? MUST_DO.exec(message)?.groups?.items;
  if (chore && CHORE.test(chore) && isChore(chore))
    return offerToAdd([chore], 'to-do', added !== undefined && lastList === 'to-do');
  // "Can you buy a laptop" asks for a purchase, not for a note of one.
  if (!added && /\b(?:you|help)\b/i.test(message)) return [];
  const usedUp = USED_UP.exec(text)?.groups;
  const items = thingsIn(added ?? usedUp?.none ?? usedUp?.gone ?? NEEDED.exec(text)?.groups?.items ?? '');
  if (items.length === 0) return [];
  if (!added) return offerToAdd(items, 'shopping', false);
  return offerToAdd(items, lastList ?? 'shopping', lastList === 'shopping' || lastList === 'grocery');
}

/** "Shopping list: rice, beans" is no request to read it. */
export function planDictated(clause: string): LocalCall[] | undefined {
  const said =
    clause.length > MAX_HINT_CHARS || OTHER_LIST.test(clause) ? undefined : DICTATED.exec(clause)?.groups;
  const [list, items] = [nameOf(said?.list), thingsIn(said?.items ?? '')];
  return list && items.length > 0 && mentionedList(said?.list ?? '')
    ? offerToAdd(items, list, false)
    : undefined;
}

export function askForItems(list: string): LocalCall {
  return ask(
    (sentences) => sentences.say('ask_items_for_list', { list: shownName(list, sentences) }),
    'item',
    [call('reminders.add_item', { list })],
  );
}

export function offerToAdd(items: readonly string[], list: string, sure: boolean): LocalCall[] {
  const calls = items.map((item) => call('reminders.add_item', { item, list }));
  const question: Wording = (sentences) =>
    sentences.say('ask_add_to_list', {
      items: sentences.list(items.map((item) => sentences.quote(item))),
      list: shownName(list, sentences),
    });
  return sure ? calls : [ask(question, 'list', calls)];
}

/** The items in words that name things and say nothing else. */
export function thingsIn(words: string): string[] {
  if (CHORE.test(words) && words.includes(' ') && isChore(words)) return [];
  const items = splitItems(words, undefined);
  const isThing = (item: string): boolean =>
    item.split(' ').length <= MAX_WORDS_IN_A_THING && !NOT_A_THING.test(item);
  return items.every(isThing) ? items : [];
}

function isChore(words: string): boolean {
  const { length } = words.split(' ');
  return length > 1 && length <= MAX_WORDS_IN_A_CHORE && !/[,.?!]|\b(?:i|you|it|how|what)\b/i.test(words);
}
