import type { ServerResponse } from 'node:http';

/** What `@Res()` gives: Express extends the response of `node:http`, and Fastify wraps it. */
export type PlatformResponse = ServerResponse | { readonly raw: ServerResponse };

export function nodeResponse(response: PlatformResponse): ServerResponse {
  return 'raw' in response ? response.raw : response;
}
