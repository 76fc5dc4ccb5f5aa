import { type FieldError, invalid } from './problem';

const MAX_ERRORS_LISTED = 10;
export const MAX_NAME_CHARS = 200;

export interface Rule {
  /** Completes "must be …". */
  readonly allowed: string;
  readonly valid: (value: unknown) => boolean;
}

const shapes = new Map<unknown, Map<string, Rule & { readonly required: boolean }>>();

/** A field of a request. Null counts as left out. */
export function Field(rule: Rule, presence: 'required' | 'optional' = 'optional'): PropertyDecorator {
  return ({ constructor: shape }, name) => {
    shapes.set(
      shape,
      new Map(shapes.get(shape)).set(String(name), { ...rule, required: presence === 'required' }),
    );
  };
}

/** In code points, as JSON Schema and most languages count. */
function longerThan(text: string, maxChars: number): boolean {
  return text.length > maxChars && (text.length > 2 * maxChars || Array.from(text).length > maxChars);
}

export function stringThat(allowed: string, valid: (text: string) => boolean): Rule {
  return { allowed, valid: (value) => typeof value === 'string' && valid(value) };
}

export function oneOf(choices: readonly string[]): Rule {
  return stringThat(`one of ${choices.join(', ')}`, (text) => choices.includes(text));
}

export const STRING = stringThat('a string', () => true);
export const BOOLEAN: Rule = { allowed: 'true or false', valid: (value) => typeof value === 'boolean' };
export const NAME = stringThat(
  `a string of 1 to ${MAX_NAME_CHARS} characters`,
  (text) => text !== '' && !longerThan(text, MAX_NAME_CHARS),
);

/**
 * Checks a body or a query against a class of `Field`s. Values are taken as they are, never walked or coerced.
 * @throws Problem naming every bad field.
 */
export function readFields<T extends object>(
  shape: new () => T,
  given: unknown,
  unknown: 'refuse' | 'ignore',
): T {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) {
    throw invalid({ field: 'body', detail: 'The body must be a JSON object' });
  }
  const rules = shapes.get(shape);
  const fields = new shape();
  const errors: FieldError[] = [];
  for (const [field, value] of Object.entries(given) as [string, unknown][]) {
    const rule = rules?.get(field);
    if (rule && value !== null) {
      if (!rule.valid(value)) errors.push({ field, detail: `${field} must be ${rule.allowed}` });
      Object.assign(fields, { [field]: value });
    } else if (!rule && unknown === 'refuse') {
      const name = field.slice(0, MAX_NAME_CHARS);
      errors.push({ field: name, detail: `${JSON.stringify(name)} is not a known field` });
    }
  }
  for (const [field, { required, allowed }] of rules ?? []) {
    if (required && fields[field as keyof T] === undefined)
      errors.push({ field, detail: `${field} is required, and must be ${allowed}` });
  }
  if (errors.length > 0) throw invalid(...errors.slice(0, MAX_ERRORS_LISTED));
  return fields;
}

export function checkText(field: string, text: string, maxChars: number): void {
  if (longerThan(text, maxChars)) {
    throw invalid({ field, detail: `${field} must be at most ${maxChars} characters (MAX_TEXT_CHARS)` });
  }
}
