import { anyOf, pattern, trimMarks } from './phrasing';

const SMALL = anyOf(`one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve,
  (?:thir|four|fif|six|seven|eigh|nine)teen`);
const NUMBER_WORDS = new RegExp(
  `\\b(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[ -]${SMALL})?|${SMALL})\\b`,
  'gi',
);
const ORDINAL_WORDS = new RegExp(
  `\\b(?:(?:twenty|thirty)[ -])?${anyOf(`
    first, (?<=ty.)second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth, eleventh, twelfth,
    [a-z]{3,5}teenth, twentieth, thirtieth`)}\\b`,
  'gi',
);

/**
 * Replaces each letter of a spelled-out number with ¤, and of an ordinal with §, so that offsets are kept. The patterns
 * below match those marks: with the words in every place, compiling them would block the event loop.
 */
function maskNumbers(text: string): string {
  return text
    .replace(ORDINAL_WORDS, (word) => '§'.repeat(word.length))
    .replace(NUMBER_WORDS, (word) => '¤'.repeat(word.length));
}

const NUMBER = '(?:\\d+(?:\\.\\d+)?|¤+)';
const ORDINAL = '(?:\\d\\d?(?:st|nd|rd|th)|§+|second)';
export const WEEKDAY = '(?:mon|tues|wednes|thurs|fri|satur|sun)day';
const SHORT_WEEKDAY = '(?:mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)';
const MONTH = anyOf(`jan(?:uary)?, feb(?:ruary)?, mar(?:ch)?, apr(?:il)?, may, june?, july?, aug(?:ust)?,
  sep(?:t|tember)?, oct(?:ober)?, nov(?:ember)?, dec(?:ember)?`);
const UNIT = '(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|fortnight|month|year)s?';
const PART = '(?:morning|afternoon|evening|night)';
const FRACTION = '(?:\\d+ (?:and )?|an? |\\d+(?=[½¼¾]))?(?:[1-3]/[2-4]|[½¼¾])(?: of)?(?: an?)?';
const AMOUNT = `(?:(?:${FRACTION}|${NUMBER}|half(?: an?)?|(?:a )?quarter of an|an?(?: half)?|(?:a )?(?:few|couple(?: of)?))(?: and a half)? ?${UNIT}(?: and a half)?|\\d+[smhd](?:\\d+m?)?)`;
const SPAN = `${AMOUNT}(?:(?: and)? ${NUMBER} ?${UNIT})*`;
const HOUR = `(?:(?:(?:a )?quarter|half|${NUMBER}(?: minutes)?) (?:past|to|after) )?(?:\\d\\d?[:.]\\d\\d(?::\\d\\d)?|${NUMBER}(?: (?:oh )?${NUMBER})?)`;
const MERIDIEM =
  "(?: ?[ap]\\.? ?m\\b\\.?|(?<=\\b(?:at|by|around) [\\d:.]{1,5}|\\d:\\d\\d)[ap]\\b| o'? ?clock)";
const ZONE = '(?: (?:utc|gmt|[ecmp][sd]t|cest|cet|bst|(?:new |los )?[a-z]+ time))?';
/** In "look at 3 flats" the number counts something. */
const NOT_A_COUNT = `(?=$|[,.;]| (?:to|that|about|of|and|on|in|at|for|so|i|this|next|every|each|today|tom|tonight|remind|please|${WEEKDAY}))`;
/** "two days in advance" does not count from now. */
const NOT_AHEAD = '(?!s? (?:prior|before|ahead|(?:in )?advance))';

const CLOCK = anyOf(`
  ${HOUR}(?:${MERIDIEM}${ZONE}| in the ${PART}), \\d\\d?[:h]\\d\\d${ZONE},
  (?<=\\b(?:at|by|around) |@ ?)${HOUR}(?:ish)?${NOT_A_COUNT}, (?:12 )?(?:noon|midday|midnight),
  lunch ?time, (?:in the|at|early|late) ${PART}, (?<=day |ow )${PART}s?, end of (?:the )?day`);
const DAY = anyOf(`
  (?:in|within|after) (?:about |around |like )?${SPAN}${NOT_AHEAD}(?:'?s? time| from (?:now|today))?,
  ${SPAN} (?:from now|later|from|after|before), (?<=^for )${SPAN}${NOT_AHEAD},
  (?:the )?day (?:after|before), today, toni(?:ght|te), tomm?orr?ow, tmrw?, 2morr?ow?, tomoz, yesterday, this ${PART},
  (?:every|each) (?:other |${NUMBER} )?(?:${UNIT}|${PART}|weekday|weekend|${ORDINAL}), everyday, daily,
  weekly, monthly, yearly, hourly, annually, once an? ${UNIT}, week(?:day|end)s,
  (?:(?:this|next|coming|every|each|other) ){0,2}${WEEKDAY}s?(?:(?:,|,? and| to| through|-) ?${WEEKDAY}s?){0,6},
  (?:(?<=\\bon )|(?:this|next|every) )${SHORT_WEEKDAY}(?:(?:[-/]|,? and |,? | to )${SHORT_WEEKDAY})*,
  (?:the )?end of (?:the|this|next) month,
  (?:the )?(?:(?:this|next|coming|upcoming) ){1,2}(?:week(?:end)?s?|month|year), the weekend,
  (?:the )?(?:next|coming) (?:(?:${NUMBER}|few|couple(?: of)?) )?days,
  (?:the )?(?:${ORDINAL}|\\d\\d?) (?:of )?${MONTH}(?:,? \\d{4})?,
  ${MONTH}\\.? (?:the )?(?:${ORDINAL}|${NUMBER})(?:,? \\d{4})?,
  (?:the )?${ORDINAL} of (?:the|this|next|every|each) month, the ${ORDINAL}${NOT_A_COUNT},
  \\d{4}-\\d\\d-\\d\\d, (?<=\\b(?:on|for|by) |^)\\d\\d?/\\d\\d?(?:/\\d\\d(?:\\d\\d)?)?,
  (?<=\\bon )(?:christmas|new year'?s)(?: eve| day)?`);

const LINK = '(?:(?:on|at|for|by|around|about|of|from|starting|during|over|in|later|until) |@ ?){0,2}';
const ATOM = new RegExp(`(?<![\\w¤§'/:-])${LINK}(?:(?<day>${DAY})|${CLOCK})(?![\\w¤§-])`, 'gi');
/** "at 8am and 8pm" and "daily except Sunday" are kept whole, for the skill to ask about: a part would be a guess. */
const BETWEEN_ATOMS = /^,? (?:(?:and|or|to|till|through|except|but not|apart from|excluding) )?$/i;
/** Extends a phrase for the same reason, in "at 8 or 9", "in 1 hour 30" and "every day for a week". */
const SEQUEL = new RegExp(
  pattern`(?: (?:and|or)|(?<=hours?)) \d\d?(?= to | that | about |$)|
  (?<=\b(?:every|each|daily|weekly)\b.*) for (?:an?|${NUMBER}) (?:day|week|month)s?\b`,
  'iy',
);

const LENGTH = new RegExp(`(?<![\\w¤/.])${SPAN}(?![\\w¤])`, 'i');
const ROUTINE = anyOf(`
  breakfast, brunch, lunch, dinner, supper, tea, (?:tea|dinner|bed|break) ?time, bed, work, school, class,
  sunrise, sunset, dawn, dusk, dark`);
/** Words that say when, though not in a way that gives a time: "at 6pp", "in a bit", "after dinner". */
const UNCLEAR = anyOf(`
  (?:at|by|around|@) (?:(?:half|quarter) \\S+|\\d[^\\s,]*(?: ?[ap]m?)?)(?: sharp| or so| ?-?ish)?,
  in (?:a (?:little )?(?:bit|while|sec|moment|few|jiffy)|[\\d/.]+(?: (?:m[imnu]|h[ro]|se|da|we)[a-z]{0,5})?),
  (?:after|before|around|by|at(?! work| school| class)) ${ROUTINE}, (?:on|next|this) (?!holiday|birthday)[a-z]+day, (?:after|before) (?:the|my|our) [a-z]+(?: [a-z]+)?, first thing, on the \\d+(?:st|nd|rd|th),
  when (?:i|we) (?:get|am|are|arrive|leave|wake)(?: \\w+){0,3}, later(?: on)?, soon, sometime`);
const UNCLEAR_AT_AN_END = pattern`^${UNCLEAR}(?= )|(?<= |^)${UNCLEAR}$|\b(?:at|by|around) \d\d?(?:[:.]\d+)?[ap][a-z]{1,2}\b`;
const BEGINS_A_TIME =
  /^(?:at|in|on|by|around|after|before|when|next|this|every|each|later|soon|first thing)\b|^(?:for )?[@\d]/i;

export interface TimePhrase {
  readonly words: string;
  readonly start: number;
  readonly end: number;
  readonly hasDay: boolean;
  readonly hasClock: boolean;
}

/** Finds where the words are about time. Working out which time they mean is left to the skills. */
export function timePhrases(text: string): TimePhrase[] {
  const phrases: TimePhrase[] = [];
  const masked = maskNumbers(text);
  for (const { 0: atom, index, groups } of masked.matchAll(ATOM)) {
    const joins = BETWEEN_ATOMS.test(text.slice(phrases.at(-1)?.end ?? index, index));
    const before = joins ? phrases.pop() : undefined;
    const start = before?.start ?? index;
    SEQUEL.lastIndex = index + atom.length;
    const end = index + atom.length + (SEQUEL.exec(masked)?.[0].length ?? 0);
    phrases.push({
      words: text.slice(start, end).replace(/^(?:for|of|about|during|over|later) /i, ''),
      start,
      end,
      hasDay: groups?.day !== undefined || before?.hasDay === true,
      hasClock: groups?.day === undefined || before?.hasClock === true,
    });
  }
  return phrases;
}

/** Each day and each time of day apart, where `timePhrases` would join them. */
export function timeParts(text: string): { words: string; isDay: boolean }[] {
  return [...maskNumbers(text).matchAll(ATOM)].map(({ 0: atom, index, groups }) => ({
    words: text.slice(index, index + atom.length),
    isDay: groups?.day !== undefined,
  }));
}

export function isAllTime(text: string): boolean {
  return text !== '' && withoutPhrases(text, timePhrases(text)) === '';
}

/** The first length of time in the text, such as "ten minutes". */
export function lengthIn(text: string): string | undefined {
  const found = LENGTH.exec(maskNumbers(text));
  return found ? text.slice(found.index, found.index + found[0].length) : undefined;
}

export function looksLikeTime(text: string): boolean {
  return BEGINS_A_TIME.test(text) || timePhrases(text)[0]?.start === 0;
}

/** Splits off words that say when but were not understood, from before the "to" of a task or, if allowed, from within it. */
export function takeUnclearTime(text: string, anywhere: boolean): { rest: string; unclear?: string } {
  const [, opening = '', task = ''] = /^(.{1,40}?) ((?:to|that|about) .+)$/i.exec(text) ?? [];
  if (BEGINS_A_TIME.test(opening) && !/^(?:on|in) my /i.test(opening))
    return { rest: task, unclear: opening };
  const unclear = anywhere ? UNCLEAR_AT_AN_END.exec(text)?.[0] : undefined;
  return unclear
    ? { rest: trimMarks(text.replace(unclear, '').replace(/ +/g, ' ')), unclear }
    : { rest: text };
}

export function withoutPhrases(text: string, phrases: readonly TimePhrase[]): string {
  const rest = phrases
    .toSorted((a, b) => b.start - a.start)
    .reduce((left, { start, end }) => `${left.slice(0, start)} ${left.slice(end).replace(/^'s/, '')}`, text);
  return trimMarks(rest.replace(/ +/g, ' '));
}
