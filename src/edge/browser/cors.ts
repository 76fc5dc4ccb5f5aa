import type { IncomingMessage, ServerResponse } from 'node:http';
import type { ServerSettings } from '../../../config/settings/server';

export function corsAllows({ corsOrigins = [] }: ServerSettings, origin: string): boolean {
  return corsOrigins.includes(origin) || corsOrigins.includes('*');
}

/**
 * Call it before the body is read, so that errors have its headers too. Cookies are never allowed.
 * @returns whether the request was a preflight, and has been answered.
 */
export function applyCors(
  settings: ServerSettings,
  { method, headers }: IncomingMessage,
  response: ServerResponse,
): boolean {
  const { origin, 'access-control-request-method': askedMethod } = headers;
  response.appendHeader('vary', 'Origin');
  if (origin === undefined || !corsAllows(settings, origin)) return false;
  response.setHeader('access-control-allow-origin', origin);
  response.setHeader('access-control-expose-headers', 'retry-after');
  if (method !== 'OPTIONS' || askedMethod === undefined) return false;
  response.writeHead(204, {
    'access-control-allow-methods': 'GET, POST, PUT, DELETE',
    // Allow whichever it asks for, because SDKs add headers of their own.
    'access-control-allow-headers': headers['access-control-request-headers'] ?? '',
    'access-control-max-age': '600',
  });
  response.end();
  return true;
}
