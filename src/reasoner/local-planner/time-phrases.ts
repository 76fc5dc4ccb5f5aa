import { anyOf, pattern, trimMarks } from './phrasing';

const SMALL = anyOf(`one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve,
  (?:thir|four|fif|six|seven|eigh|nine)teen`);
const NUMBER = `(?:\\d{1,4}(?:\\.\\d+)?|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[ -]${SMALL})?|${SMALL})`;
const ORDINAL = `(?:\\d\\d?(?:st|nd|rd|th)|(?:(?:twenty|thirty)[ -])?${anyOf(`first, second, third, fourth, fifth, sixth,
  seventh, eighth, ninth, tenth, eleventh, twelfth, [a-z]{3,5}teenth, twentieth, thirtieth`)})`;
const WEEKDAY = '(?:mon|tues|wednes|thurs|fri|satur|sun)day';
const SHORT_WEEKDAY = '(?:mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)';
const MONTH = anyOf(`jan(?:uary)?, feb(?:ruary)?, mar(?:ch)?, apr(?:il)?, may, june?, july?, aug(?:ust)?,
  sep(?:t|tember)?, oct(?:ober)?, nov(?:ember)?, dec(?:ember)?`);
const UNIT = '(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|fortnight|month|year)s?';
const PART = '(?:morning|afternoon|evening|night)';
const AMOUNT = `(?:(?:${NUMBER}|half an?|(?:a )?quarter of an|an?(?: half)?|(?:a )?(?:few|couple(?: of)?))(?: and a half)? ?${UNIT}(?: and a half)?|\\d+[smhd](?:\\d+m?)?)`;
const SPAN = `${AMOUNT}(?:(?: and)? ${AMOUNT}){0,2}`;
const HOUR = `(?:(?:(?:a )?quarter|half|${NUMBER}(?: minutes)?) (?:past|to|after) )?(?:\\d\\d?[:.]\\d\\d(?::\\d\\d)?|${NUMBER}(?: (?:oh )?${NUMBER})?)`;
const MERIDIEM = "(?: ?[ap]\\.? ?m\\b\\.?| o'? ?clock)";
const ZONE = '(?: (?:utc|gmt|[ecmp][sd]t|cest|cet|bst|(?:new |los )?[a-z]+ time))?';
/** In "look at 3 flats" the number counts something. */
const NOT_A_COUNT = `(?=$|[,.;]| (?:to|that|about|of|and|on|in|at|for|so|i|this|next|every|each|today|tom|tonight|remind|please|${WEEKDAY}))`;

const CLOCK = anyOf(`
  ${HOUR}${MERIDIEM}${ZONE}, \\d\\d?:\\d\\d${ZONE}, (?<=\\b(?:at|by|around) |@ ?)${HOUR}(?:ish)?${NOT_A_COUNT},
  (?:12 )?(?:noon|midday|midnight), lunch ?time, (?:in the|at|early|late) ${PART}, (?<=day |ow )${PART}s?, end of (?:the )?day`);
const DAY = anyOf(`
  (?:in|within|after) ${SPAN}(?:'?s? time| from (?:now|today))?, ${SPAN} (?:from now|later|from|after|before), (?<=^for )${SPAN},
  (?:the )?day (?:after|before), today, toni(?:ght|te), tomm?orr?ow, tmrw?, yesterday, this ${PART},
  (?:every|each) (?:other |${NUMBER} )?(?:${UNIT}|${PART}|weekday|weekend|${ORDINAL}), everyday, daily, weekly, monthly,
  yearly, hourly, annually, once an? ${UNIT}, week(?:day|end)s,
  (?:(?:this|next|coming|every|each|other) ){0,2}${WEEKDAY}s?(?:(?:,|,? and| to| through|-) ?${WEEKDAY}s?){0,6},
  (?<=\\b(?:on|next|every) )${SHORT_WEEKDAY}, (?:the )?(?:(?:this|next|coming|upcoming) ){1,2}(?:week(?:end)?|month|year),
  the weekend, (?:the )?(?:next|coming) (?:(?:${NUMBER}|few|couple(?: of)?) )?days,
  (?:the )?(?:${ORDINAL}|\\d\\d?) (?:of )?${MONTH}(?:,? \\d{4})?, ${MONTH}\\.? (?:the )?(?:${ORDINAL}|${NUMBER})(?:,? \\d{4})?,
  (?:the )?${ORDINAL} of (?:the|this|next|every|each) month, the ${ORDINAL}${NOT_A_COUNT}, \\d{4}-\\d\\d-\\d\\d,
  (?<=\\b(?:on|for|by) |^)\\d\\d?/\\d\\d?(?:/\\d\\d(?:\\d\\d)?)?, (?<=\\bon )(?:christmas|new year'?s)(?: eve| day)?`);

const LINK = '(?:(?:on|at|for|by|around|about|of|from|starting|during|over|in|later|until) |@ ?){0,2}';
const ATOM = `${LINK}(?:${DAY}|${CLOCK})(?![\\w-])`;
const PHRASE = new RegExp(`(?<![\\w'/:-])${ATOM}(?:,? ${ATOM}){0,5}`, 'gi');
const HAS_DAY = pattern`\b${DAY}(?!\w)`;
const HAS_CLOCK = pattern`\b${CLOCK}(?!\w)`;

export interface TimePhrase {
  readonly words: string;
  readonly start: number;
  readonly end: number;
  readonly hasDay: boolean;
  readonly hasClock: boolean;
}

/** Finds where the words are about time. Working out which time they mean is left to the skills. */
export function timePhrases(text: string): TimePhrase[] {
  return [...text.matchAll(PHRASE)].map(({ 0: phrase, index }) => ({
    words: phrase.replace(/^(?:for|of|about|during|over) /i, ''),
    start: index,
    end: index + phrase.length,
    hasDay: HAS_DAY.test(phrase),
    hasClock: HAS_CLOCK.test(phrase),
  }));
}

export function withoutPhrases(text: string, phrases: readonly TimePhrase[]): string {
  const rest = phrases
    .toSorted((a, b) => b.start - a.start)
    .reduce((left, { start, end }) => `${left.slice(0, start)} ${left.slice(end).replace(/^'s/, '')}`, text);
  return trimMarks(rest.replace(/ +/g, ' '));
}
