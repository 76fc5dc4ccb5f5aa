import type { DateTime } from 'luxon';
import type { Wording } from '../../../../config/sentences';
import { WEEKDAY, normaliseTimeWords, weekdayNumber } from './normalise-time-words';
import { calendarDay, readDay, readSpanFromNow } from './read-day';

export type OtherTime =
  | { readonly kind: 'now' | 'day' | 'instant'; readonly time: DateTime }
  | { readonly kind: 'unclear'; readonly question?: Wording };

const NOW = /^(?:(?:right )?now|today|current(?:ly)?|)$/;
const LAST_WEEKDAY = new RegExp(`^last (${WEEKDAY})$`);

/** The day or the moment that words name, in the past too: "tomorrow", "3 days ago", "in 2 hours". */
export function otherTime(words: string, now: DateTime, language: string): OtherTime {
  const said = normaliseTimeWords(words).replace(/\d{6,}(?<!\.\d+)/g, '?');
  if (NOW.test(said)) return { kind: 'now', time: now };
  const span = readSpanFromNow(said.replace(/ ago$/, ''));
  if (span) {
    const time = said.endsWith(' ago') ? now.minus(span) : now.plus(span);
    if (!time.isValid) return { kind: 'unclear' };
    return { kind: (span.hours ?? span.minutes ?? span.seconds) ? 'instant' : 'day', time };
  }
  const weekday = LAST_WEEKDAY.exec(said)?.[1];
  if (weekday)
    return { kind: 'day', time: now.minus({ days: (now.weekday - weekdayNumber(weekday) + 7) % 7 || 7 }) };
  const reading = readDay(said, calendarDay(now), language);
  return reading.kind === 'day' ? { kind: 'day', time: reading.day } : reading;
}
