import { mustBe } from '../problem';

export const MAX_NAME_CHARS = 200;
/** Completes "must be …". */
export const A_NAME = `a string of 1 to ${MAX_NAME_CHARS} characters`;

export function isName(text: string): boolean {
  return text !== '' && !longerThan(text, MAX_NAME_CHARS);
}

/** MAX_TEXT_CHARS is a setting, so a decorator cannot hold it. @throws Problem naming the field. */
export function checkText(field: string, text: string, maxChars: number): void {
  if (longerThan(text, maxChars)) throw mustBe(field, `at most ${maxChars} characters (MAX_TEXT_CHARS)`);
}

/** In code points, as JSON Schema and most languages count. */
export function longerThan(text: string, maxChars: number): boolean {
  return text.length > maxChars && (text.length > 2 * maxChars || Array.from(text).length > maxChars);
}
