import { type Type, applyDecorators } from '@nestjs/common';
import { ApiProperty, type ApiPropertyOptions, ApiSchema } from '@nestjs/swagger';
import {
  IsBoolean,
  IsIn,
  IsOptional,
  IsString,
  ValidateBy,
  type ValidationOptions,
  isObject,
} from 'class-validator';
import { A_NAME, MAX_NAME_CHARS, isName } from './limits';

// Each decorator here gives a DTO's property both its class-validator constraint and its OpenAPI schema.

/** An optional property may be left out or null. The other options go to `@ApiProperty`. */
type Options = ApiPropertyOptions & { readonly optional?: boolean };

type Constraint = (group: ValidationOptions) => PropertyDecorator;

export const FORBIDS_UNKNOWN_FIELDS = Symbol('forbids unknown fields');
export const ITEM_DTO = Symbol('item DTO');

/** Without this, a DTO ignores fields that it does not declare. */
export function ForbidUnknownFields(schemaName?: string): ClassDecorator {
  return (dto) => {
    const schema = { name: schemaName ?? dto.name.replace(/Dto$/, ''), additionalProperties: false };
    ApiSchema(schema)(dto);
    Reflect.defineMetadata(FORBIDS_UNKNOWN_FIELDS, true, dto);
  };
}

export function ValidateString(options?: Options): PropertyDecorator {
  return documented(IsString, { type: 'string' }, options);
}

export function ValidateBoolean(options?: Options): PropertyDecorator {
  return documented(
    (group) => IsBoolean({ ...group, message: mustBe('true or false') }),
    { type: 'boolean' },
    options,
  );
}

export function ValidateEnum(choices: readonly string[], options?: Options): PropertyDecorator {
  const message = mustBe(`one of ${choices.join(', ')}`);
  return documented(
    (group) => IsIn(choices, { ...group, message }),
    { type: 'string', enum: [...choices] },
    options,
  );
}

/** For an id, a speaker and the like. */
export function ValidateName(options?: Options): PropertyDecorator {
  return ValidateStringThat(A_NAME, isName, { minLength: 1, maxLength: MAX_NAME_CHARS, ...options });
}

/** @param allowed completes "must be …" in the error. */
export function ValidateStringThat(
  allowed: string,
  test: (text: string) => boolean,
  options?: Options,
): PropertyDecorator {
  const constraint = satisfies(allowed, (value) => typeof value === 'string' && test(value));
  return documented(constraint, { type: 'string' }, options);
}

/** @param allowed completes "must be …" in the error. */
export function ValidateThat(
  allowed: string,
  test: (value: unknown) => boolean,
  options: Options,
): PropertyDecorator {
  return documented(satisfies(allowed, test), {}, options);
}

/** The items are validated only once the list is known to be short enough. */
export function ValidateListOf(item: Type, maxItems: number, options?: Options): PropertyDecorator {
  const constraint = satisfies(
    `a list of at most ${maxItems} objects`,
    (value) => Array.isArray(value) && value.length <= maxItems && value.every(isObject),
  );
  return applyDecorators(
    Reflect.metadata(ITEM_DTO, item),
    documented(constraint, { type: [item], maxItems }, options),
  );
}

function documented(
  constraint: Constraint,
  schema: ApiPropertyOptions,
  { optional = false, ...docs }: Options = {},
): PropertyDecorator {
  const property = ApiProperty({ ...schema, ...docs, required: !optional } as ApiPropertyOptions);
  if (!optional) return applyDecorators(property, constraint({}));
  // In a group of its own name, so that `validateDto` spends no time on it when it is left out.
  return (target, name) => {
    const group = { groups: [String(name)] };
    applyDecorators(property, constraint(group), IsOptional(group))(target, name);
  };
}

function satisfies(allowed: string, validate: (value: unknown) => boolean): Constraint {
  return (group) =>
    ValidateBy({ name: 'satisfies', validator: { validate } }, { ...group, message: mustBe(allowed) });
}

function mustBe(allowed: string): string {
  return `$property must be ${allowed}`;
}
