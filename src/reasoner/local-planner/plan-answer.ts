import type { Answer } from '../../authority/read-answer';
import { matchFacts } from '../../skills/built-in/memory/match-facts';
import type { SkillRequest } from '../../skills/skill';
import { followUp } from './follow-up';
import { LIST, nameOf } from './list-phrases';
import { type Awaited, type LocalCall, ask, call } from './local-call';
import { anyOf, bare, isVague, pattern, unquote } from './phrasing';
import { CHORE, askForItems, offerToAdd, thingsIn } from './plan-hint';
import { planReminder } from './plan-reminder';
import { alarmAt } from './plan-timer';
import { isAllTime, lengthIn, looksLikeTime, timeParts } from './time-phrases';

const MAX_ANSWER_CHARS = 200;
const MAX_WORDS_IN_A_TASK = 12;
const LEAD_IN = /^(?:(?:no|nope|sure|yep|yup|maybe|make it|let'?s say|say|how about|i mean|i meant)[ ,]+)+/i;
const A_LIST = pattern`^(?:(?:put|add) (?:it|them|that) )?(?:(?:on|to|in|onto) )?(?:(?<list>${LIST})|
  (?:the |my |our )?(?<known>shopping|grocery|groceries|to[ -]?do|packing|wish)(?: one)?)(?: instead)?$`;
/** A question, another request or a remark, which is no answer to "what?". */
const NEW_SUBJECT = pattern`^${anyOf(`
  what, what'?s, who, why, how, when, where, which, is, are, do (?:i|you|we), does, did, can, could, will,
  would, (?:tell|write|give|show|sing) (?:me|us), write an?, explain, translate, play, you, you'?re, it, it'?s,
  i(?! (?:need|have) to), i'?m, we(?! (?:need|have) to), nothing, not, no, don'?t, dunno, idk, whatever`)}\b`;
const ADDITION = /^(?:(?:yes|yeah|ok|okay|oh)[ ,]+)?(?:and|also|plus)\b|\b(?:too|as well)[ .!]*$/i;

/** What the previous message led to: a call that can be followed up, or a question that is still open. */
export interface LastExchange {
  readonly last?: SkillRequest | undefined;
  readonly awaited?: Awaited | undefined;
}

export interface Utterance {
  readonly text: string;
  readonly answer: Answer;
  /** It is small talk, so its words are not the name of anything. */
  readonly social: boolean;
}

/** The calls for a message that makes sense only after the one before: "yes", "at 6", "and eggs too". */
export function planAnswer({ last, awaited }: LastExchange, reply: Utterance): LocalCall[] {
  if (reply.text.length > MAX_ANSWER_CHARS) return [];
  if (awaited) return complete(awaited, reply);
  if (!last || reply.social) return [];
  if (last.skillId !== 'reminders.add_item') return followUp(last, reply.text, false);
  const { item, list, when } = textArguments(last);
  const words = bare(reply.text);
  if (when) return [];
  if (list === 'reminders') return isAllTime(words) ? [call(last.skillId, { item, when: words })] : [];
  if (!ADDITION.test(reply.text) || !namesSomething(reply, words)) return [];
  // Almost any request reads as a chore, so ask first unless it begins with "add" or a common chore's verb.
  const [task] = list === 'to-do' ? itemsIn(words, last) : [];
  if (task) return offerToAdd([task], 'to-do', CHORE.test(task) || /^add /i.test(words));
  return itemsIn(words, last).map((more) => call(last.skillId, { item: more, list }));
}

function complete({ missing, calls }: Awaited, reply: Utterance): LocalCall[] {
  const [first] = calls;
  if (!first) return [];
  const words = bare(bare(reply.text).replace(LEAD_IN, ''));
  const known = textArguments(first);
  const withAll = (values: Record<string, string>): LocalCall[] =>
    calls.map((each) => call(each.skillId, { ...textArguments(each), ...values }));
  const names = namesSomething(reply, words);

  switch (missing) {
    case 'list': {
      if (known.list && reply.answer === 'yes') return [...calls];
      const said = A_LIST.exec(words)?.groups;
      const bareName = !known.list && names ? nameIn(words) : undefined;
      const list = said ? nameOf(said.list ?? said.known) : bareName;
      if (list) return withAll({ list });
      const more = names && ADDITION.test(reply.text) ? itemsIn(words, first) : [];
      if (!known.list || more.length === 0) return [];
      const items = [...calls.flatMap((each) => textArguments(each).item ?? []), ...more];
      return offerToAdd(items, known.list, /^(?:yes|yeah|ok)/i.test(reply.text));
    }
    case 'name': {
      const list = names ? nameIn(words.replace(/^call it /i, '')) : undefined;
      return list ? [askForItems(list)] : [];
    }
    case 'item':
      return names ? itemsIn(words, first).flatMap((item) => withAll({ item })) : [];
    case 'fact':
      return chosenFact(calls, words, reply);
    case 'subject':
      return names ? reminderFrom(words, known.when) : [];
    case 'location':
      return reply.social ? [] : followUp(first, reply.text, true);
    case 'length': {
      const length = /^\d+$/.test(words) ? `${words} minutes` : lengthIn(words);
      return length &&
        isAllTime(`in ${length}`) &&
        words.replace(/^(?:for|in|about) /i, '').length <= length.length
        ? withAll({ when: `in ${length}` })
        : [];
    }
    case 'half': {
      const half = /^(?:in the |at |\d\S* ?)?(?:(a\.?m|morning)|p\.?m|afternoon|evening|night)$/i.exec(words);
      if (half && !/^\d/.test(words))
        return withAll({ when: `${known.when ?? ''} in the ${half[1] ? 'morning' : 'evening'}` });
      return complete({ missing: 'alarm', calls }, reply);
    }
    case 'alarm':
    case 'when': {
      const when = timeFrom(words, known.when);
      if (!when) return [];
      return missing === 'alarm'
        ? alarmAt(known.item ?? '', when, known.item === 'wake up')
        : withAll({ when });
    }
  }
}

/** The one offered fact that the answer picks. */
function chosenFact(
  offered: readonly SkillRequest[],
  words: string,
  { text, answer }: Utterance,
): LocalCall[] {
  if (answer === 'yes') return offered.length === 1 ? [...offered] : [];
  if (answer === 'no' || text.includes('?')) return [];
  const choices = offered.flatMap((each) => textArguments(each).fact ?? []);
  const { facts, sure } = matchFacts(words.replace(/^the (.+) one$/i, '$1'), choices, '');
  return sure && facts.length === 1 ? offered.filter((each) => textArguments(each).fact === facts[0]) : [];
}

function namesSomething({ social, text }: Utterance, words: string): boolean {
  return !social && !text.includes('?') && !NEW_SUBJECT.test(words) && !isVague(words);
}

function textArguments({ arguments: args }: SkillRequest): Partial<Record<string, string>> {
  return Object.fromEntries(
    Object.entries(args).filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
  );
}

function nameIn(words: string): string | undefined {
  const name = nameOf(unquote(words).replace(/ one$/i, ''));
  return name && name.split(' ').length <= 2 && thingsIn(`${name} x`).length === 1 ? name : undefined;
}

function itemsIn(words: string, request: SkillRequest): string[] {
  const said = words.replace(/^(?:plus )?(?:add |put )?/i, '').replace(/^the (.+) one$/i, '$1');
  // A chore may be a whole phrase. So may an item to remove or tick off, since the skill matches it to the list.
  const phrase = request.skillId !== 'reminders.add_item' || textArguments(request).list === 'to-do';
  if (!phrase) return thingsIn(said.replace(/^(?:buy|get) /i, ''));
  return said.split(' ').length <= MAX_WORDS_IN_A_TASK && !/\b(?:i|you|not|don'?t)\b/i.test(said)
    ? [unquote(said)]
    : [];
}

/** The answer to "what, and when?" may give either, or both. */
function reminderFrom(words: string, when: string | undefined): LocalCall[] {
  const add = (args: Record<string, string | undefined>): LocalCall[] => [call('reminders.add_item', args)];
  if (isAllTime(words)) return [ask('ask_reminder_subject', 'subject', add({ when: words }))];
  if (words.split(' ').length > MAX_WORDS_IN_A_TASK) return [];
  const lead = /^(?:to|about|that) /i.test(words) || looksLikeTime(words) ? '' : 'to ';
  const [planned] = planReminder(`set a reminder ${lead}${words}`) ?? [];
  if (planned?.skillId !== 'reminders.add_item') return planned ? [planned] : [];
  const { item, when: time = when } = textArguments(planned);
  return time ? add({ item, when: time }) : [ask('ask_reminder_time', 'when', add({ item }))];
}

/** "6pm" after "tomorrow at 6pp" is still tomorrow, and "4 March" after "03/04 at 5pm" is still at five. */
function timeFrom(words: string, earlier: string | undefined): string | undefined {
  const forms = [words, `at ${words}`, `in ${words}`, `in the ${words}`];
  const when = forms.find(isAllTime);
  if (!when) return looksLikeTime(words) ? words : undefined;
  if (lengthIn(when)) return when;
  const said = timeParts(when);
  const kept = timeParts(earlier ?? '').filter(
    ({ isDay, words: old }) =>
      said.every((part) => part.isDay !== isDay) &&
      !/\b(?:yesterday|today)\b/i.test(old) &&
      !/(?:sec|min|h(?:ou)?r)/i.test(lengthIn(old) ?? ''),
  );
  return kept.length === 1 ? `${kept[0]?.words ?? ''} ${when}` : when;
}
