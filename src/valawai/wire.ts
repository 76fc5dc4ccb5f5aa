import { Field, NAME, checkText, readFields, stringThat } from '../edge/fields';

/** The conversation that holds the VALAWAI dialogue and the reflections on it. */
export const DIALOGUE_ID = 'valawai:dialogue';

const VERSION = '0.0.1';
const WORDS = stringThat('a string that is not blank', (text) => text.trim() !== '');
const ANYTHING = { allowed: 'anything', valid: () => true };

export class Line {
  @Field(NAME, 'required') speaker!: string;
  @Field(WORDS, 'required') text!: string;
  /** It only tells one line from another. Peers send local time with no zone, so order is by arrival. */
  @Field(ANYTHING) timestamp?: unknown;
}

export class Reflection {
  @Field(WORDS, 'required') text!: string;
}

/** @throws Problem naming the field. */
export function readBody<T extends Line | Reflection>(
  shape: new () => T,
  body: unknown,
  maxChars: number,
): T {
  const fields = readFields(shape, body, 'ignore');
  checkText('text', fields.text, maxChars);
  return fields;
}

/** Python before 3.11 cannot read a `Z`, and no Python can print half a surrogate pair. */
export function writeBody({ text, at }: { text: string; at: string }, speaker?: string): object {
  return { version: VERSION, speaker, text: text.toWellFormed(), timestamp: at.replace(/Z$/, '+00:00') };
}
