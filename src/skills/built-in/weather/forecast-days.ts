import type { DateTime } from 'luxon';
import type { Wording } from '../../../../config/sentences';
import { normaliseTimeWords } from '../time/normalise-time-words';
import { type DayReading, readDay } from '../time/read-day';
import { takeTimeOfDay } from '../time/time-of-day';

export type DayRange =
  | { readonly kind: 'days'; readonly first: DateTime; readonly last: DateTime }
  | { readonly kind: 'unclear'; readonly question?: Wording };

const days = (first: DateTime, last: DateTime): DayRange =>
  first.isValid && last.isValid ? { kind: 'days', first, last } : { kind: 'unclear' };

/** The days that the words cover, where `today` is the date in the place that is asked about. */
export function forecastDays(words: string, today: DateTime, language: string): DayRange {
  const text = normaliseTimeWords(words)
    .replace(/\d{7,}/g, '?')
    .replace(/\b(?:for|over|during|on|the|rest of|later|between|right|all)\b|^from |\bin (?=the )/g, ' ')
    .replace(/(?<=(?:this|next) week(?:end)?)s$/, '')
    .replace(/ +/g, ' ')
    .trim();
  const ahead = (count: number): DayRange => days(today, today.plus({ days: Math.max(0, count - 1) }));
  const sunday = today.plus({ days: 7 - today.weekday });

  if (/^(?:|now|currently|current|at moment|day|soon)$/.test(text)) return ahead(1);
  if (/^(?:this )?(?:coming |upcoming )?week(?: ahead)?$/.test(text)) return ahead(7);
  if (text === 'next week') return days(sunday.plus({ days: 1 }), sunday.plus({ days: 7 }));
  if (/^(?:at )?(?:this )?(?:coming )?weekend$/.test(text))
    return days(today.weekday === 7 ? today : sunday.minus({ days: 1 }), sunday);
  if (text === 'next weekend') return days(sunday.plus({ days: 6 }), sunday.plus({ days: 7 }));
  const span = /^(?:next |coming )?(?:(\d+) |(?:a )?few |(?<=coming ))(day|week)s?$/.exec(text);
  if (span) return ahead(Number(span[1] ?? 3) * (span[2] === 'week' ? 7 : 1));
  if (/^(?:in|next) (?:\d+|an?|few) (?:minute|hour)s?$/.test(text) && !/\d\d+ hour/.test(text))
    return ahead(1);

  const [from = '', to, ...more] = text.split(
    / (?:to|through|thru|until|till|and|or) |(?<=day) (?=[a-z]+day$)/,
  );
  if (more.length > 0) return { kind: 'unclear' };
  const day = (said: string, base: DateTime): DayReading =>
    readDay(takeTimeOfDay(said).rest || 'today', base, language);
  const first = day(from.replace(/^(?:until|till|through) .*|^now$/, 'today'), today);
  if (first.kind === 'unclear') return first;
  const end = to ?? /^(?:until|till|through) (.*)/.exec(from)?.[1];
  let last = end === undefined ? first : day(end, today);
  // Asked on a Sunday, "Friday to Sunday" ends on the Sunday after that Friday.
  if (end !== undefined && last.kind === 'day' && last.day < first.day) last = day(end, first.day);
  return last.kind === 'day' ? days(first.day, last.day) : last;
}
