import { Allow } from 'class-validator';
import { validateDto } from '../edge/validation/dto.pipe';
import { Field, NAME, stringThat } from '../edge/validation/fields';
import { checkText } from '../edge/validation/limits';

/** The conversation that holds the VALAWAI dialogue and the reflections on it. */
export const DIALOGUE_ID = 'valawai:dialogue';

const VERSION = '0.0.1';
const WORDS = stringThat('a string that is not blank', (text) => text.trim() !== '');

export class Line {
  @Field(NAME) speaker!: string;
  @Field(WORDS) text!: string;
  /** Used only to detect redeliveries. Peers send local time with no zone, so order is by arrival. */
  @Allow() timestamp?: unknown;
}

export class Reflection {
  @Field(WORDS) text!: string;
}

/** @throws Problem naming the field. */
export function readBody<T extends Line | Reflection>(
  shape: new () => T,
  body: unknown,
  maxChars: number,
): T {
  const fields = validateDto(shape, body);
  checkText('text', fields.text, maxChars);
  return fields;
}

/** Python before 3.11 cannot read a `Z`, and no Python can print half a surrogate pair. */
export function writeBody({ text, at }: { text: string; at: string }, speaker?: string): object {
  return { version: VERSION, speaker, text: text.toWellFormed(), timestamp: at.replace(/Z$/, '+00:00') };
}
