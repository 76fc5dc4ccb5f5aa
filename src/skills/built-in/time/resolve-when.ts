import { DateTime } from 'luxon';
import { ENGLISH, type Sentences } from '../../../../config/sentences';
import { describeDate, describeTime } from './describe-date';
import { normaliseTimeWords } from './normalise-time-words';
import { calendarDay, readDay, readSpanFromNow } from './read-day';
import {
  type Recurrence,
  type Repeat,
  describeRepeat,
  inZone,
  nextOccurrence,
  takeRepeat,
} from './recurrence';
import { DAY_S, HOUR_S, type TimeOfDay, takeTimeOfDay } from './time-of-day';
import { zoneNamed } from './zone-named';

export interface Due {
  readonly at: number;
  readonly recurrence?: Recurrence;
}

export type When =
  ({ readonly kind: 'due' } & Due) | { readonly kind: 'question'; readonly question: string };

interface Moment {
  readonly nowMs: number;
  readonly timezone: string;
  readonly language: string;
  /** For what the person is told. */
  readonly sentences?: Sentences;
}

export const MAX_WHEN_CHARS = 120;
/** For a day that is named with no time. */
const USUAL_TIME: TimeOfDay = { seconds: 9 * HOUR_S };
/** On a later day, "at 6" is in the evening and "at 7" in the morning. */
const EARLIEST_UNMARKED_S = 7 * HOUR_S;
const MAX_YEARS_AHEAD = 100;
const ISO_WITH_OFFSET = /^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:?\d\d)$/i;

const ask = (question: string): When => ({ kind: 'question', question });

/** Turns a person's words into a future time. Words that are not all understood give a question instead. */
export function resolveWhen(words: string, moment: Moment): When {
  const { sentences = ENGLISH } = moment;
  const when = read(words.trim(), moment) ?? ask(sentences.say('time_unclear', { words }));
  if (when.kind === 'question') return when;
  if (when.at <= moment.nowMs) return ask(sentences.say('time_passed', { due: describeDue(when, moment) }));
  const limit = DateTime.fromMillis(moment.nowMs).plus({ years: MAX_YEARS_AHEAD }).toMillis();
  return when.at <= limit ? when : ask(sentences.say('time_too_far', { limit: MAX_YEARS_AHEAD }));
}

/** In the person's own zone, such as "Friday 5 February at 16:30, then every weekday". */
export function describeDue(
  { at, recurrence }: Due,
  { nowMs, timezone, sentences = ENGLISH }: Omit<Moment, 'language'>,
): string {
  const time = DateTime.fromMillis(at, { zone: timezone });
  const year = time.year !== DateTime.fromMillis(nowMs, { zone: timezone }).year;
  const due = sentences.say('due', {
    date: describeDate(time, sentences, { weekday: true, year }),
    time: describeTime(time),
  });
  return recurrence
    ? sentences.say('due_repeating', { due, repeat: describeRepeat(recurrence, sentences) })
    : due;
}

function read(words: string, { nowMs, timezone, language, sentences = ENGLISH }: Moment): When | undefined {
  if (ISO_WITH_OFFSET.test(words)) {
    const instant = DateTime.fromISO(words);
    return instant.isValid ? { kind: 'due', at: instant.toMillis() } : undefined;
  }
  const { zone = timezone, text } = takeZone(words.replace(/(?<=\d)T(\d\d:\d\d)(:\d\d)?(?:\.\d+)?/, ' $1$2'));
  const now = DateTime.fromMillis(nowMs, { zone });
  const said = normaliseTimeWords(text).replace(/\d{7,}/g, '?');
  const span = readSpanFromNow(said);
  if (span) return { kind: 'due', at: Math.ceil(now.plus(span).toMillis()) };

  const { repeat, rest: once } = takeRepeat(said);
  // "every day for a week" says when it ends, not when it starts.
  if (repeat && /\bfor [\d.]+ (?:day|week|month|year)/.test(once)) return undefined;
  const { time: saidTime, rest } = takeTimeOfDay(once);
  const time = saidTime && /\dT\d/.test(words) ? { ...saidTime, ambiguous: false } : saidTime;
  const today = calendarDay(now);
  const namesDay = !/^(?:on|at|in|the| )*$/.test(rest);
  if (!namesDay && !time && !repeat) return undefined;
  // "in 3 hours at 5" names two times.
  if (/\b(?:second|minute|hour)s?\b/.test(rest)) return undefined;

  const reading = namesDay
    ? readDay(rest, today, language)
    : ({ kind: 'day', day: today, orElse: today.plus({ days: 1 }) } as const);
  if (reading.kind === 'unclear') return reading.question ? ask(reading.question(sentences)) : undefined;
  if (Math.abs(reading.day.year - today.year) > MAX_YEARS_AHEAD) return undefined;
  if (repeat) return recurring(repeat, reading.day, time, now, namesDay);

  const walls = wallTimes(reading.day, time ?? USUAL_TIME, today, namesDay && rest !== 'today');
  if (reading.orElse) walls.push(reading.orElse.plus({ seconds: likelier(time ?? USUAL_TIME) }));
  const wall = walls.find((candidate) => inZone(candidate, zone) > now) ?? walls.at(-1);
  if (!wall?.isValid) return undefined;
  const due = inZone(wall, zone);
  if (!time && due <= now && reading.day.equals(today)) return ask(sentences.say('time_today'));
  if (due.hour === wall.hour && due.minute === wall.minute) return { kind: 'due', at: due.toMillis() };
  const date = describeDate(wall, sentences, { weekday: true, year: true });
  return ask(sentences.say('time_skipped', { time: describeTime(wall), date, zone }));
}

/** What the time may mean on that day, earliest first. */
function wallTimes(day: DateTime, time: TimeOfDay, today: DateTime, dated: boolean): DateTime[] {
  const at = (seconds: number): DateTime => day.plus({ seconds });
  if (!day.equals(today) || (dated && !time.ambiguous)) return [at(likelier(time))];
  if (time.ambiguous) return [at(time.seconds), at(time.seconds + DAY_S / 2)];
  // Said just after midnight, "tonight at 2" is the night that has already begun.
  return time.seconds > DAY_S ? [at(time.seconds - DAY_S), at(time.seconds)] : [at(time.seconds)];
}

function likelier({ seconds, ambiguous }: TimeOfDay): number {
  return ambiguous && seconds < EARLIEST_UNMARKED_S ? seconds + DAY_S / 2 : seconds;
}

function recurring(
  repeat: Repeat,
  day: DateTime,
  time: TimeOfDay | undefined,
  now: DateTime,
  namesDay: boolean,
): When {
  const zone = now.zoneName ?? 'UTC';
  const seconds = likelier(time ?? USUAL_TIME);
  const fromNow = (repeat.unit === 'minute' || repeat.unit === 'hour') && !time && !namesDay;
  const wall = fromNow ? now : day.plus({ seconds });
  // Friday's midnight is on Saturday.
  const weekdays = repeat.weekdays?.map((weekday) => (seconds >= DAY_S ? (weekday % 7) + 1 : weekday)).sort();
  const from = (start: DateTime, every: number): Recurrence => ({
    ...repeat,
    ...(weekdays && { weekdays }),
    every,
    start: start.toISO({ includeOffset: false, suppressMilliseconds: true }) ?? '',
    zone,
  });
  // "Every other Friday" counts from the first Friday to come, which may be in next week.
  const first = DateTime.fromMillis(nextOccurrence(from(wall, 1), now.toMillis()), { zone });
  const recurrence = from(
    weekdays ? wall.set({ year: first.year, month: first.month, day: first.day }) : wall,
    repeat.every,
  );
  return { kind: 'due', at: nextOccurrence(recurrence, now.toMillis()), recurrence };
}

/** Takes a closing "EST", "Oslo time" or "in Los Angeles" off the words. */
function takeZone(text: string): { zone?: string; text: string } {
  const words = text.split(/\s+/);
  for (let start = Math.max(1, words.length - 4); start < words.length; start++) {
    const zone = zoneNamed(words.slice(start).join(' ').replace(/^in /i, ''));
    if (zone) return { zone, text: words.slice(0, start).join(' ') };
  }
  return { text };
}
