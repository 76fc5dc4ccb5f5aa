import { ApiOkResponse, ApiServiceUnavailableResponse } from '@nestjs/swagger';

/** For the description of a route that is no part of the stable API. */
export const DIAGNOSTIC = 'Diagnostic: it may change in any release.';

export function ApiUnavailableResponse(): MethodDecorator {
  const description = 'The database failed, or the server is full or stopping. See Retry-After.';
  return ApiServiceUnavailableResponse({ description });
}

export function ApiTextResponse(description: string, ...mediaTypes: string[]): MethodDecorator {
  const content = Object.fromEntries(mediaTypes.map((type) => [type, { schema: { type: 'string' } }]));
  return ApiOkResponse({ description, content });
}

export function ApiObjectResponse(description: string): MethodDecorator {
  return ApiOkResponse({ description, schema: { type: 'object', additionalProperties: true } });
}
