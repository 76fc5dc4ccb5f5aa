import type { Type } from '@nestjs/common';
import { ApiProperty, type ApiPropertyOptions, ApiSchema } from '@nestjs/swagger';
import { ValidateBy, isBoolean, isObject, isString } from 'class-validator';
import { A_NAME, MAX_NAME_CHARS, isName } from './limits';

/** What a field of a request may hold: one rule gives both its class-validator constraint and its OpenAPI schema. */
export interface Rule {
  /** Completes "must be …" in the error. */
  readonly allowed: string;
  readonly valid: (value: unknown) => boolean;
  readonly schema: ApiPropertyOptions;
  /** For a list of DTOs. Its items are validated only once the list itself has passed. */
  readonly itemDto?: Type<object>;
}

/** A description alone, or with an example. */
type Docs = string | { readonly description?: string; readonly example: unknown };

export const FORBIDS_UNKNOWN_FIELDS = Symbol('forbids unknown fields');

/** Without this, a DTO ignores fields that it does not declare. */
export function ForbidUnknownFields(schemaName?: string): ClassDecorator {
  return (dto) => {
    const schema = { name: schemaName ?? dto.name.replace(/Dto$/, ''), additionalProperties: false };
    ApiSchema(schema)(dto);
    Reflect.defineMetadata(FORBIDS_UNKNOWN_FIELDS, true, dto);
  };
}

export function Field(rule: Rule, docs?: Docs, required: boolean = true): PropertyDecorator {
  const notes = typeof docs === 'string' ? { description: docs } : docs;
  const validate = (value: unknown): boolean => (value === undefined ? !required : rule.valid(value));
  const message = `$property must be ${rule.allowed}`;
  return (target, name) => {
    // An optional field is in a group of its own name, so that `validateDto` spends no time on it when it is left out.
    const groups = required ? [] : [String(name)];
    ApiProperty({ ...rule.schema, ...notes, required } as ApiPropertyOptions)(target, name);
    ValidateBy({ name: 'field', validator: { validate } }, { message, groups, context: rule })(target, name);
  };
}

/** It may be left out or null. */
export function OptionalField(rule: Rule, docs?: Docs): PropertyDecorator {
  return Field(rule, docs, false);
}

export function stringThat(
  allowed: string,
  test: (text: string) => boolean,
  schema?: ApiPropertyOptions,
): Rule {
  return { allowed, valid: (value) => isString(value) && test(value), schema: schema ?? { type: 'string' } };
}

export function oneOf(choices: readonly string[]): Rule {
  return stringThat(`one of ${choices.join(', ')}`, (text) => choices.includes(text), {
    type: 'string',
    enum: [...choices],
  });
}

export function listOf(itemDto: Type<object>, maxItems: number): Rule {
  return {
    allowed: `a list of at most ${maxItems} objects`,
    valid: (value) => Array.isArray(value) && value.length <= maxItems && value.every(isObject),
    schema: { type: [itemDto], maxItems },
    itemDto,
  };
}

export const STRING: Rule = { allowed: 'a string', valid: isString, schema: { type: 'string' } };
export const BOOLEAN: Rule = { allowed: 'true or false', valid: isBoolean, schema: { type: 'boolean' } };
/** For an id, a speaker and the like. */
export const NAME = stringThat(A_NAME, isName, { type: 'string', minLength: 1, maxLength: MAX_NAME_CHARS });
export const CURSOR = stringThat('a cursor: a whole number, 0 or more', (text) => /^\d{1,15}$/.test(text), {
  type: 'integer',
  minimum: 0,
});
