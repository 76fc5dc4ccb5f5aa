import type { SkillRequest } from '../../skills/skill';
import { call } from './local-call';
import { anyOf, pattern } from './phrasing';
import { placeIn } from './place-phrase';
import { WEEKDAY, timePhrases, withoutPhrases } from './time-phrases';

const TOPIC = /\b(?:time|date|day|month|year|hour|clock)\b|\bhow late\b/i;
const ABOUT_TODAY = pattern`^(?:tell me |know )?what(?:(?:'?s| is| was) (?:today|tomorrow|yesterday)|
  (?: today| tomorrow) is)$|
  ^is (?:it|today|tomorrow) (?:the \d\w+|${WEEKDAY})(?: or [a-z]+day)?
  (?: today| tomorrow)?$`;
/** "time" in "do I have time" and "day" in "how is the day going" are not the clock's. */
const NOT_THE_CLOCK = pattern`\b(?:have|got|need|want|a|any|my|this|that|for) (?:time|day|date)\b
  (?! zone| it| is| of the)|
  ^how(?:'?s| is) (?:the|my) day|^it(?:'?s| is)\b|\b(?:and|or) what time$|
  \bwhat time (?:do|does|will|are|can|would) (?:i|we|you)\b(?! have| got)`;
/** These ask for the clock whatever other words come with them. */
const SURELY_THE_CLOCK = pattern`\b(?:what|which) (?:time|day|date|month|year)
  (?: of the \w+| of day)? (?:is it|it is|is today|are we in)\b
  (?! (?:that|when|due|open|going|supposed|arriving|coming|scheduled))|
  \b(?:current|present|local|today'?s?|tomorrow'?s) (?:time|date)\b(?! (?:off|limit|of))|
  \bwhat(?:'?s| is)? the (?:date|time)$`;
/** Days that `timePhrases`, which is made for reminders, does not find: past ones, and holidays with no "on". */
const OTHER_DAY = pattern`\b(?:\w+ (?:minute|hour|day|week|month|year)s? ago|(?<!the )last ${WEEKDAY}|
  (?:christmas|new year'?s)(?: eve| day)?|halloween|valentine'?s(?: day)?)\b`;
const PLACE_BESIDE = [
  pattern`\b(?:the|current|me|is|what'?s) (?!the |current |local |exact |present |what )
    ([a-z]+(?: (?!current|local)[a-z]+)?)(?:'s(?: current| local)?)? time$`,
  pattern`^(?:current |local )?time (?!is|now|right|please|check|zone|and|out|up|to|for|off)
    ([a-z]+(?: [a-z]+)?)$`,
  pattern`\b([ecmp][sd]t|gmt|utc|cet|bst)\b`,
];

/** A question about the time has no other subject, as "what time does the bank open" has. */
const CLOCK_WORD = pattern`^${anyOf(`
  time, date, day, month, year, week, clock, watch, hour, minutes?, late, zone, timezone, what, what'?s,
  which, how, is, it, it'?s, the, a, of, and, or, in, at, on, for, over, there, here, now, right, current,
  currently, present, presently, exact, exactly, precise, correct, local, full, actual, moment, today'?s?,
  tomorrow'?s?, this, that, tell, telling, give, giving, show, say, read, report, check, get, find, look,
  up, out, let, display, provide, state, share, inform, information, alert, me, us, i, we, you, my, your,
  to, do, does, know, have, got, need, want, like, see, would, will, be, going, gonna, are, can, could,
  may, please, again, about, wonder, wondering, curious, am, i'?m, happen, falls?, lands?, comes?, from,
  calendar, standard, idea, next, after, before, was, name, has, come, set, as, per, any, number, remind,
  where, city, location, area, supposed`)}$`;

export function planClock(clause: string): SkillRequest[] | undefined {
  if (ABOUT_TODAY.test(clause))
    return [call('clock.now', { when: /\b(?:tomorrow|yesterday)\b/i.exec(clause)?.[0] })];
  const sure = SURELY_THE_CLOCK.test(clause);
  const other = OTHER_DAY.exec(clause)?.[0];
  const text = other ? clause.replace(other, ' ') : clause;
  const phrases = timePhrases(text);
  const rest = withoutPhrases(text, phrases);
  const days = phrases.map(({ words }) =>
    words.replace(
      /^(?:on )?(?:today|tonight|this (?:morning|afternoon|evening))$| (?:on |of )?this year$/i,
      '',
    ),
  );
  const when = [other, ...days].filter(Boolean).join(' ');
  // "what time is it there at 5pm" is a conversion.
  if (!TOPIC.test(rest) || (!sure && NOT_THE_CLOCK.test(rest)) || phrases.some(({ hasClock }) => hasClock))
    return undefined;

  const zone = /\b(?:for|on) the ((?:\w+ ){1,2}(?:time ?zone|coast))\b/i.exec(rest)?.[1];
  // "the time for dinner" names no place.
  const named = placeIn(rest.replace(/\b(?:for|of|(?<!time (?:is it )?)at) /gi, '')) ?? zone;
  const beside = /\b(?:current|local|now)\b|\b(?:[ecmp][sd]t|gmt|utc)\b/i.test(rest) ? PLACE_BESIDE : [];
  const location =
    named ?? beside.map((form) => form.exec(rest.replace(/ (?:right )?now$/i, ''))?.[1]).find(Boolean);
  const words = rest.replace(location ?? '', ' ').split(/[ ,.?!:]+/);
  return sure || words.every((word) => /^(?:'s)?$/.test(word) || CLOCK_WORD.test(word))
    ? [call('clock.now', { location, when })]
    : undefined;
}
