import { DateTime, Info } from 'luxon';
import type { Sentences } from '../../../../config/sentences';
import { TEXT, among, listOf, optional, withFields } from '../../../runtime/shape';
import { MONTH, WEEKDAY, weekdayNumber, without } from './normalise-time-words';

const UNITS = ['minute', 'hour', 'day', 'week', 'month', 'year'] as const;
type Unit = (typeof UNITS)[number];

export interface Repeat {
  readonly every: number;
  readonly unit: Unit;
  /** For weeks: 1 is Monday. Without it, the weekday of the start. */
  readonly weekdays?: readonly number[];
}

/** Kept as a wall time and a zone, so that 16:30 stays 16:30 when the clocks change. */
export interface Recurrence extends Repeat {
  /** Such as `2027-02-05T16:30:00`. No occurrence comes before it. */
  readonly start: string;
  readonly zone: string;
}

const RECURRENCE = withFields({
  every: (value) => Number.isInteger(value) && Number(value) >= 1 && Number(value) <= 999,
  unit: among(...UNITS),
  weekdays: optional(listOf(among(1, 2, 3, 4, 5, 6, 7))),
  start: TEXT,
  zone: TEXT,
});

/** Whether stored data is something that `nextOccurrence` can follow. */
export function isRecurrence(value: unknown): value is Recurrence {
  if (!RECURRENCE(value)) return false;
  const { start, zone, weekdays } = value as Recurrence;
  return weekdays?.length !== 0 && DateTime.fromISO(start, { zone }).isValid;
}

const SYNONYMS: readonly (readonly [RegExp, string])[] = [
  [/\b(?:each|once (?:a|an|per|every))\b/g, 'every'],
  [/\b(?:daily|everyday)\b/, 'every day'],
  [/\b(hour|week|month|year|night)ly\b/, 'every $1'],
  [/\bannually\b/, 'every year'],
  [/\bquarterly\b/, 'every 3 months'],
  [/\b(?:fortnightly|every fortnight)\b/, 'every 2 weeks'],
  [/\bevery other\b/, 'every 2'],
  [/\b(?:every (?:week ?|work ?|working |business )day|weekdays?|workdays)\b/, 'mondays to fridays'],
  [/\b(?:every weekend|weekends)\b/, 'saturdays sundays'],
  [new RegExp(`(?<=${WEEKDAY}s? )(morning|afternoon|evening|night)s\\b`), 'every week $1'],
  [/\b(?:every (morning|afternoon|evening|night)|(morning|afternoon|evening|night)s)\b/, 'every day $1$2'],
  [new RegExp(`\\bevery (?=${MONTH} \\d|\\d\\d?(?:th)? (?:of )?${MONTH}\\b)`), 'every year '],
  [/\bevery (?=(?:the )?\d\d?th(?: of the month)?(?: at |$))(.*?th)(?: of the month)?/, 'every month $1'],
];
/** The search for an occurrence starts at most a few periods short of it. */
const MAX_PERIODS_SEARCHED = 8;

const INTERVAL = /\b(?:of )?every (?:([1-9]\d{0,2}) )?(minute|hour|day|week|month|year)s?\b/;
const WEEKDAYS = new RegExp(
  `\\b(?:every (?:([1-9]) )?)?(?:from )?${WEEKDAY}s?(?:(?: and| &| to| through| thru)?[ /]${WEEKDAY}s?)*\\b`,
);

/** Takes "every other week", "on Mondays and Fridays" and the like out of normalised words. */
export function takeRepeat(words: string): { repeat?: Repeat; rest: string } {
  const text = SYNONYMS.reduce((said, [pattern, plain]) => said.replace(pattern, plain), words);
  const interval = INTERVAL.exec(text);
  const unit = interval?.[2] as Unit | undefined;
  const rest = without(text, interval);
  const days = WEEKDAYS.exec(rest);
  const startsOnIt =
    days !== null && /(?:starting|beginning)(?: on| next| this)? $/.test(rest.slice(0, days.index));
  if (days && !startsOnIt && (unit === 'week' || /^every|days\b/.test(days[0]))) {
    if (unit !== undefined && unit !== 'week' && unit !== 'day') return { rest: words };
    const every = Number(days[1] ?? interval?.[1] ?? 1);
    return { repeat: { every, unit: 'week', weekdays: readWeekdays(days[0]) }, rest: without(rest, days) };
  }
  // "the first Monday of every month" is not a fixed date.
  if (days && !startsOnIt && (unit === 'month' || unit === 'year')) return { rest: words };
  return unit ? { repeat: { every: Number(interval?.[1] ?? 1), unit }, rest } : { rest: words };
}

function readWeekdays(text: string): number[] {
  const ranges = [...text.matchAll(new RegExp(`(${WEEKDAY})s?(?: (?:to|through|thru) (${WEEKDAY}))?`, 'g'))];
  return [1, 2, 3, 4, 5, 6, 7].filter((day) =>
    ranges.some(([, first = '', last = first]) => {
      const from = weekdayNumber(first);
      return (day - from + 7) % 7 <= (weekdayNumber(last) - from + 7) % 7;
    }),
  );
}

/** A wall time that happens twice is the first of the two; one that the clocks skip moves on with them. */
export function inZone(wall: DateTime, zone: string): DateTime {
  const time = wall.setZone(zone, { keepLocalTime: true });
  return DateTime.min(time, ...time.getPossibleOffsets());
}

/** The first occurrence later than `afterMs`. Missed ones are not counted through, so this takes a few steps. */
export function nextOccurrence({ every, unit, weekdays, start, zone }: Recurrence, afterMs: number): number {
  const first = DateTime.fromISO(start, { zone: 'utc' });
  if (unit === 'minute' || unit === 'hour') {
    const [firstMs, stepMs] = [
      inZone(first, zone).toMillis(),
      every * (unit === 'hour' ? 3_600_000 : 60_000),
    ];
    return firstMs + Math.max(0, Math.floor((afterMs - firstMs) / stepMs) + 1) * stepMs;
  }
  const elapsed = DateTime.fromMillis(afterMs).diff(first, unit).get(unit);
  const from = Math.max(0, Math.floor(elapsed / every) - 2);
  for (let period = from; period < from + MAX_PERIODS_SEARCHED; period++) {
    const base = first.plus({ [unit]: period * every });
    const next = (weekdays ?? [base.weekday])
      .map((weekday) => base.plus({ days: weekday - base.weekday }))
      .filter((wall) => wall >= first)
      .map((wall) => inZone(wall, zone).toMillis())
      .find((at) => at > afterMs);
    if (next !== undefined) return next;
  }
  throw new Error(`A recurrence from ${start} in ${zone} has no next occurrence`);
}

/** Such as "every weekday" or "every 2 weeks on Friday". */
export function describeRepeat({ every: count, unit, weekdays }: Repeat, sentences: Sentences): string {
  if (!weekdays) return sentences.say(`every_${unit}`, { count });
  if (weekdays.join('') === '12345') return sentences.say('every_weekday', { count });
  const names = Info.weekdays('long', { locale: sentences.locale }).filter((_, index) =>
    weekdays.includes(index + 1),
  );
  return sentences.say('every_named_day', { count, days: sentences.list(names) });
}
