import { en } from 'chrono-node';
import { DateTime, type DurationLikeObject } from 'luxon';
import type { Wording } from '../../../../config/sentences';
import { describeDate } from './describe-date';
import { MONTH, WEEKDAY, weekdayNumber, without } from './normalise-time-words';

/** Days are calendar dates, held as midnight UTC so that no clock change disturbs their arithmetic. */
export type DayReading =
  | {
      readonly kind: 'day';
      readonly day: DateTime;
      /** Meant instead, if the time has passed. */
      readonly orElse?: DateTime;
    }
  | { readonly kind: 'unclear'; readonly question?: Wording };

const UNCLEAR: DayReading = { kind: 'unclear' };
const on = (day: DateTime | undefined): DayReading => (day?.isValid ? { kind: 'day', day } : UNCLEAR);

const DAYS_FROM_TODAY = new Map([
  ['today', 0],
  ['tomorrow', 1],
  ['next day', 1],
  ['following day', 1],
  ['yesterday', -1],
]);
const HOLIDAYS: readonly (readonly [RegExp, string])[] = [
  [/\b(?:christmas|xmas) eve\b/, 'december 24'],
  [/\b(?:christmas|xmas)(?: day)?\b/, 'december 25'],
  [/\bnew years? eve\b/, 'december 31'],
  [/\bnew years?(?: day)?\b/, 'january 1'],
  [/\b(?:(?:saint|st) )?valentines?(?: day)?\b/, 'february 14'],
  [/\b(?:saint|st) patricks?(?: day)?\b/, 'march 17'],
  [/\bhalloween\b/, 'october 31'],
];
const SPAN = '(?:\\d+(?:\\.\\d+)? (?:second|minute|hour|day|week|month|year)s?(?: and)? ?)+';
const SPAN_FROM_NOW = new RegExp(`^(?:(?:in|after|within|for) )?(${SPAN})(?:time|later|from now)?$`);
const SPAN_FROM_DAY = new RegExp(`^(?:in )?(${SPAN}|(?:day|week) )(from|after|before) (.+)$`);
const A_WEEKDAY = new RegExp(`\\b${WEEKDAY}\\b`);
const NTH_WEEKDAY = new RegExp(`^(?:([1-4])th|last) (${WEEKDAY}) (?:in )?(.+)$`);
const NAMES_A_MONTH = new RegExp(`\\b${MONTH}\\b|^\\d{4}[-/]`);
/** Long enough for any date of the month to fall on any weekday, the 31st aside. */
const MAX_MONTHS_SEARCHED = 15;

export function calendarDay(time: DateTime): DateTime {
  return DateTime.utc(time.year, time.month, time.day);
}

/** Reads "in 2 hours 30 minutes" and the like. */
export function readSpanFromNow(text: string): DurationLikeObject | undefined {
  const span = SPAN_FROM_NOW.exec(text)?.[1];
  return span === undefined ? undefined : readSpan(span);
}

function readSpan(text: string): DurationLikeObject {
  const parts = [...text.matchAll(/(?:([\d.]+) )?(second|minute|hour|day|week|month|year)/g)];
  return Object.fromEntries(parts.map(([, count = '1', unit = '']) => [`${unit}s`, Number(count)]));
}

/** Reads normalised words that name one day, looking forward from `today`. Every word must be understood. */
export function readDay(words: string, today: DateTime, language: string): DayReading {
  const text = HOLIDAYS.reduce((said, [name, date]) => said.replace(name, date), words)
    .replace(/\b(?:on|the|of|at|for|starting|beginning)\b|(?<=th) day\b|^from\b/g, ' ')
    .replace(/ +/g, ' ')
    .trim();

  const offset = DAYS_FROM_TODAY.get(text);
  if (offset !== undefined) return on(today.plus({ days: offset }));
  const span = readSpanFromNow(text);
  if (span) return on(today.plus(span).startOf('day'));

  const [, distance, direction, anchor] = SPAN_FROM_DAY.exec(text) ?? [];
  if (distance && anchor) {
    const from = readDay(anchor, today, language);
    if (from.kind !== 'day') return from;
    return on(from.day[direction === 'before' ? 'minus' : 'plus'](readSpan(distance)).startOf('day'));
  }

  const [, nth, name, monthWords] = NTH_WEEKDAY.exec(text) ?? [];
  if (name && monthWords) return on(nthWeekday(nth, weekdayNumber(name), readMonth(monthWords, today)));

  // "the first Monday" is not Monday the 1st.
  if (new RegExp(`^[1-5]th ${WEEKDAY}`).test(text)) return UNCLEAR;

  const weekday = A_WEEKDAY.exec(text);
  if (weekday) return readWeekday(weekdayNumber(weekday[0]), without(text, weekday), today, language);
  if (/^(?:(?:this|next|coming) )*weekend$/.test(text)) {
    if (today.weekday === 7 && !text.includes('next')) return on(today);
    return readWeekday(6, text.replace(/ ?weekend/, ''), today, language);
  }
  if (text === 'next week') return on(today.plus({ weeks: 1 }).startOf('week'));
  if (text === 'next month') return on(today.plus({ months: 1 }).startOf('month'));
  return readDate(text, today, language, undefined);
}

function readWeekday(weekday: number, rest: string, today: DateTime, language: string): DayReading {
  const coming = today.plus({ days: (weekday - today.weekday + 7) % 7 });
  const inWeekOf = (day: DateTime): DayReading => on(day.plus({ days: weekday - day.weekday }));
  if (rest === '' || rest === 'this') return { kind: 'day', day: coming, orElse: coming.plus({ weeks: 1 }) };
  if (/^(?:this )?(?:up)?coming$/.test(rest)) return on(coming.plus({ weeks: coming.equals(today) ? 1 : 0 }));
  if (/^(?:next|following)(?: week)?$/.test(rest)) return inWeekOf(today.plus({ weeks: 1 }));
  if (rest === 'this week') return inWeekOf(today);
  const span = readSpanFromNow(rest);
  if (span?.weeks) return inWeekOf(today.plus(span).startOf('day'));

  const date = rest.replace(/^(?:this|next) (?=\d)/, '');
  if (A_WEEKDAY.test(date)) return UNCLEAR;
  const dated = readDate(date, today, language, weekday);
  const reading = dated.kind === 'day' || dated.question ? dated : readDay(date, today, language);
  if (reading.kind !== 'day' || reading.day.weekday === weekday) return reading;
  const { day } = reading;
  return {
    kind: 'unclear',
    question: (sentences) =>
      sentences.say('day_other_weekday', {
        date: describeDate(day, sentences, { year: true }),
        weekday: day.toFormat('cccc', { locale: sentences.locale }),
      }),
  };
}

function readDate(text: string, today: DateTime, language: string, weekday: number | undefined): DayReading {
  const fits = (day: DateTime): boolean => day.isValid && (weekday === undefined || day.weekday === weekday);

  const [, date, monthWords] =
    /^(\d\d?(?=th|$)|last day|end)(?:th)?(?: ((?:this |next )?month))?$/.exec(text) ?? [];
  if (date) {
    const first = monthWords ? readMonth(monthWords, today) : today;
    if (!first || (!monthWords && !/\d/.test(date))) return UNCLEAR;
    const [day, orElse] = Array.from({ length: monthWords ? 1 : MAX_MONTHS_SEARCHED }, (_, months) =>
      first.plus({ months }),
    )
      .map((month) => DateTime.utc(month.year, month.month, Number(date) || month.endOf('month').day))
      .filter((candidate) => fits(candidate) && (monthWords !== undefined || candidate >= today));
    return day ? { kind: 'day', day, orElse } : UNCLEAR;
  }

  const numbers = /^(\d\d?)[/.-](\d\d?)(?:[/.-](\d\d|\d{4}))?$/.exec(text);
  if (!numbers) return on(readNamedDate(text, today));
  const [a, b] = [Number(numbers[1]), Number(numbers[2])];
  const year = numbers[3] === undefined ? undefined : Number(numbers[3].padStart(4, '20'));
  const [monthFirst, dayFirst] = [nextDate(a, b, year, today), nextDate(b, a, year, today)];
  if (!monthFirst || !dayFirst || a === b) return on(monthFirst ?? dayFirst);
  const order = dateOrder(language);
  if (order) return on(order === 'month' ? monthFirst : dayFirst);
  if (fits(monthFirst) !== fits(dayFirst)) return on([monthFirst, dayFirst].find(fits));
  return {
    kind: 'unclear',
    question: (sentences) =>
      sentences.say('day_which', {
        first: describeDate(monthFirst, sentences),
        second: describeDate(dayFirst, sentences),
      }),
  };
}

/** chrono skips what it cannot read and guesses what is missing, so only a whole and certain reading counts. */
function readNamedDate(words: string, today: DateTime): DateTime | undefined {
  if (!NAMES_A_MONTH.test(words)) return undefined;
  const text = words.replace(/^(?:this|next) /, '');
  const [result] = en.GB.parse(text.replace(new RegExp(`^(${MONTH}) (\\d\\d?(?:th)?)\\b`), '$2 $1'), {
    instant: DateTime.utc(2028, 6, 1).toJSDate(), // A leap year, so that 29 February can be read.
    timezone: 0,
  });
  if (result?.text.length !== text.length || result.end || !result.start.isCertain('day')) return undefined;
  const { start } = result;
  if (start.isCertain('hour') || (start.isCertain('year') && !/\d{4}/.test(text))) return undefined;
  const year = start.isCertain('year') ? Number(start.get('year')) : undefined;
  return nextDate(Number(start.get('month')), Number(start.get('day')), year, today);
}

function nextDate(
  month: number,
  day: number,
  year: number | undefined,
  today: DateTime,
): DateTime | undefined {
  const years = year === undefined ? [0, 1, 2, 3, 4].map((ahead) => today.year + ahead) : [year];
  return years
    .map((candidate) => DateTime.utc(candidate, month, day))
    .find((date) => date.isValid && (year !== undefined || date >= today));
}

function readMonth(text: string, today: DateTime): DateTime | undefined {
  if (/^(?:this |next )?month$/.test(text))
    return today.startOf('month').plus({ months: text.startsWith('next') ? 1 : 0 });
  return readNamedDate(`1 ${text}`, today.startOf('month'));
}

function nthWeekday(
  nth: string | undefined,
  weekday: number,
  month: DateTime | undefined,
): DateTime | undefined {
  const from = nth ? month?.plus({ weeks: Number(nth) - 1 }) : month?.plus({ months: 1 }).minus({ weeks: 1 });
  return from?.plus({ days: (weekday - from.weekday + 7) % 7 });
}

/** Which comes first in 03/04. English is written both ways, so it takes a region to tell, and Canada has both. */
function dateOrder(language: string): 'day' | 'month' | undefined {
  const locale = new Intl.Locale(language);
  if (locale.language === 'en' && (locale.region ?? 'CA') === 'CA') return undefined;
  if (Intl.DateTimeFormat.supportedLocalesOf(language).length === 0) return undefined;
  const parts = new Intl.DateTimeFormat(language, { day: 'numeric', month: 'numeric' }).formatToParts(0);
  return parts.find(({ type }) => type === 'day' || type === 'month')?.type === 'day' ? 'day' : 'month';
}
