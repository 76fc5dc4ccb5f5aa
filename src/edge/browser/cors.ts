import type { IncomingMessage, ServerResponse } from 'node:http';
import { Injectable, type NestMiddleware } from '@nestjs/common';
import { ServerSettings } from '../../../config/settings/server';

export function corsAllows({ corsOrigins = [] }: ServerSettings, origin: string): boolean {
  return corsOrigins.includes(origin) || corsOrigins.includes('*');
}

/** It runs before the body is read, so errors have its headers too. Cookies are never allowed. */
@Injectable()
export class Cors implements NestMiddleware {
  constructor(private readonly settings: ServerSettings) {}

  use({ method, headers }: IncomingMessage, response: ServerResponse, next: () => void): void {
    const { origin, 'access-control-request-method': askedMethod } = headers;
    response.appendHeader('vary', 'Origin');
    if (origin === undefined || !corsAllows(this.settings, origin)) return next();
    response.setHeader('access-control-allow-origin', origin);
    response.setHeader('access-control-expose-headers', 'retry-after');
    if (method !== 'OPTIONS' || askedMethod === undefined) return next();
    response.writeHead(204, {
      'access-control-allow-methods': 'GET, POST, PUT, DELETE',
      // Whichever it asks for: SDKs add headers of their own.
      'access-control-allow-headers': headers['access-control-request-headers'] ?? '',
      'access-control-max-age': '600',
    });
    response.end();
  }
}
