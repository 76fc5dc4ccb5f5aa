import { IANAZone } from 'luxon';

export function isTimeZone(text: string): boolean {
  return IANAZone.isValidZone(text);
}

export function isLanguageTag(text: string): boolean {
  try {
    return Intl.getCanonicalLocales(text).length === 1;
  } catch {
    return false;
  }
}
