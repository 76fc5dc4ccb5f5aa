import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';

// `@ApiProperty` for the kinds of value that TypeScript's reflection cannot tell it about.

interface Docs {
  readonly description?: string;
  readonly example?: unknown;
  readonly required?: boolean;
  readonly nullable?: boolean;
}

export function ApiCount(docs?: Docs): PropertyDecorator {
  return ApiProperty({ type: 'integer', minimum: 0, ...docs });
}

export function ApiTime(docs?: Docs): PropertyDecorator {
  return ApiProperty({ type: 'string', format: 'date-time', ...docs });
}

/** Without `additionalProperties`, a generated client takes this for an object with no fields. */
export function ApiAnyObject({ required = true, ...docs }: Docs = {}): PropertyDecorator {
  const schema: ApiPropertyOptions = { type: 'object', additionalProperties: true, selfRequired: required };
  return ApiProperty({ ...schema, ...docs });
}
