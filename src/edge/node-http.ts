import type { ServerResponse } from 'node:http';

/** The last two keep a proxy from compressing or buffering the stream. */
export const EVENT_STREAM_HEADERS = {
  'content-type': 'text/event-stream; charset=utf-8',
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
};

/** What `@Res()` gives: Express extends the response of `node:http`, and Fastify wraps it. */
export type PlatformResponse = ServerResponse | { readonly raw: ServerResponse };

export function nodeResponse(response: PlatformResponse): ServerResponse {
  return 'raw' in response ? response.raw : response;
}
