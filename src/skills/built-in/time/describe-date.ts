import type { DateTime } from 'luxon';
import type { Sentences } from '../../../../config/sentences';

interface Extras {
  readonly weekday?: boolean;
  readonly year?: boolean;
}

/** Such as "Friday 5 February 2027", or "viernes, 5 de febrero de 2027". */
export function describeDate(day: DateTime, { locale }: Sentences, { weekday, year }: Extras = {}): string {
  const text = day.toLocaleString(
    { day: 'numeric', month: 'long', ...(weekday && { weekday: 'long' }), ...(year && { year: 'numeric' }) },
    { locale },
  );
  // In English, some versions of ICU put a comma after the weekday and some do not.
  return locale === 'en-GB' ? text.replace(',', '') : text;
}

export function describeTime(time: DateTime): string {
  return time.toFormat('HH:mm', { locale: 'en' });
}
