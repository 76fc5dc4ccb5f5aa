import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { StartError } from '../../config/settings';

const PATH = /^(?:\/?[\w~-][\w.~-]*(?=\/|$))*\/?$/;

/** Puts every route under `path`, and that under a host application's prefix. @throws StartError for a bad path. */
export function prefixRoutes(app: NestFastifyApplication, path: unknown = '', hostPrefix: string = ''): void {
  if (typeof path !== 'string' || !PATH.test(path))
    throw new StartError([`path must be like "agent" or "/support/agent", not ${JSON.stringify(path)}`]);
  const segments = `${hostPrefix}/${path}`.split('/').filter(Boolean);
  if (segments.length === 0) return;
  const prefix = `/${segments.join('/')}`;
  app.setGlobalPrefix(prefix);

  // The console's addresses are relative, so its own has to end with a slash.
  const fastify = app.getHttpAdapter().getInstance();
  fastify.get(prefix, ({ url }, reply) => reply.redirect(url.replace(/^[^?]*\/([^/?]+)/, './$1/')));
  fastify.addHook('onRoute', (route) => {
    if (route.url === prefix) route.url += '/';
  });
}
