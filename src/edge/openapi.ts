import { STATUS_CODES } from 'node:http';
import type { Type } from '@nestjs/common';
import {
  ApiOperation,
  ApiProperty,
  ApiResponse,
  type ApiResponseNoStatusOptions,
  getSchemaPath,
} from '@nestjs/swagger';

export const DIAGNOSTIC = 'Diagnostic: it may change in any release.';
export const UNAVAILABLE = 'The database failed, or the server is full or stopping. See Retry-After.';
/** Without `additionalProperties`, a generated client takes this for an object with no fields. */
export const ANY_OBJECT = { type: 'object', additionalProperties: true } as const;

interface RouteDocs {
  readonly description?: string;
  /** The DTO of the body, or what the status means, or the options of `@ApiResponse`. */
  readonly [status: number]: Type | string | ApiResponseNoStatusOptions;
}

/** Documents a route. The method's name is its operation id. `ApiDocument` adds 400, 401, 403, 413 and 415. */
export function ApiRoute(summary: string, { description, ...responses }: RouteDocs): MethodDecorator {
  return (target, name, method) => {
    ApiOperation({ operationId: String(name), summary, description })(target, name, method);
    for (const [status, given] of Object.entries(responses)) {
      const response = { status: Number(status), description: STATUS_CODES[status], ...optionsOf(given) };
      ApiResponse(response)(target, name, method);
    }
  };
}

function optionsOf(response: RouteDocs[number]): ApiResponseNoStatusOptions {
  if (typeof response === 'string') return { description: response };
  return typeof response === 'function' ? { type: response } : response;
}

export function textIn(...mediaTypes: string[]): ApiResponseNoStatusOptions {
  return { content: Object.fromEntries(mediaTypes.map((type) => [type, { schema: { type: 'string' } }])) };
}

export function jsonOrEventStream(dto: Type, description: string): ApiResponseNoStatusOptions {
  const content = {
    'application/json': { schema: { $ref: getSchemaPath(dto) } },
    'text/event-stream': { schema: { type: 'string' } },
  };
  return { description, content };
}

/** Lets a parameter's decorator document the route that uses it. */
export function onItsRoute(decorator: MethodDecorator): ParameterDecorator {
  return (target, name = '') =>
    void decorator(target, name, Object.getOwnPropertyDescriptor(target, name) ?? {});
}

interface PropertyDocs {
  readonly description?: string;
  readonly example?: unknown;
  readonly required?: boolean;
  readonly nullable?: boolean;
}

export function ApiCount(docs?: PropertyDocs): PropertyDecorator {
  return ApiProperty({ type: 'integer', minimum: 0, ...docs });
}

export function ApiTime(docs?: PropertyDocs): PropertyDecorator {
  return ApiProperty({ type: 'string', format: 'date-time', ...docs });
}

export function ApiAnyObject({ required = true, ...docs }: PropertyDocs = {}): PropertyDecorator {
  return ApiProperty({ ...ANY_OBJECT, selfRequired: required, ...docs });
}
