import { AsyncResource } from 'node:async_hooks';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { Readable } from 'node:stream';
import type { AbstractHttpAdapter } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { decline, isHandshake } from '../edge/agents/upgrades';

interface ExpressLayer {
  readonly route?: { readonly methods: Partial<Record<string, boolean>> };
  match(path: string): boolean;
}

interface ExpressApplication {
  readonly router: { readonly stack: readonly ExpressLayer[] };
  use(middleware: (request: IncomingMessage, response: ServerResponse, next: () => void) => void): void;
}

/**
 * Passes requests for twospeed's routes from the host's server to `twospeed`. A route of the host's own comes first.
 * @param hasPath twospeed has a path to itself, so a wildcard such as a single-page app's is not meant for its routes.
 */
export function mount(twospeed: FastifyInstance, host: AbstractHttpAdapter<Server>, hasPath: boolean): void {
  if (host.getType() === 'fastify') mountOnFastify(twospeed, host.getInstance<FastifyInstance>(), hasPath);
  else mountOnExpress(twospeed, host, hasPath);
  shareUpgrades(twospeed, host.getHttpServer());
}

function serves(twospeed: FastifyInstance, { method = '', url = '', headers }: IncomingMessage): boolean {
  const asked = method === 'OPTIONS' ? (headers['access-control-request-method'] ?? method) : method;
  const route: unknown = twospeed.findRoute({ method: asked, url });
  // For a path that cannot be decoded, Fastify always finds a route: its error.
  return route !== null && decodes(pathOf(url));
}

/**
 * Drops what the host's middleware keeps in an `AsyncLocalStorage`, such as the user or a transaction. A turn
 * serves later requests too, and would otherwise run the host's skills for them as the first request's user.
 */
function routerOf(twospeed: FastifyInstance): (request: IncomingMessage, response: ServerResponse) => void {
  return AsyncResource.bind((request, response) => twospeed.routing(request, response));
}

function mountOnFastify(twospeed: FastifyInstance, host: FastifyInstance, hasPath: boolean): void {
  const route = routerOf(twospeed);
  // After the host's own hooks, and before it reads the body.
  host.addHook('onRequest', (request, reply, next) => {
    const unclaimed = request.is404 || (hasPath && request.routeOptions.url?.endsWith('*'));
    if (!unclaimed || !serves(twospeed, request.raw)) return next();
    for (const [name, value] of Object.entries(reply.getHeaders()))
      if (value !== undefined) reply.raw.setHeader(name, value);
    route(request.raw, reply.hijack().raw);
  });
}

function mountOnExpress(
  twospeed: FastifyInstance,
  adapter: AbstractHttpAdapter<Server>,
  hasPath: boolean,
): void {
  const host = adapter.getInstance<ExpressApplication>();
  const { stack } = host.router;
  const place = stack.length;
  const route = routerOf(twospeed);
  const takes = (request: IncomingMessage, fromLayer: number): boolean =>
    serves(twospeed, request) && (hasPath || !hasRoute(stack.slice(fromLayer), request));

  // The host's body parsers run before any route. They skip a request with no Content-Type, so it is held back.
  const contentTypes = new WeakMap<IncomingMessage, string>();
  adapter.getHttpServer().prependListener('request', (request) => {
    const type = request.headers['content-type'];
    if (!type || !takes(request, 0)) return;
    contentTypes.set(request, type);
    delete request.headers['content-type'];
  });
  host.use((request, response, next) => {
    // Other modules add routes after this, as they start.
    if (!takes(request, place)) return next();
    request.headers['content-type'] ??= contentTypes.get(request);
    route(request, response);
  });
  twospeed.addHook('preParsing', ({ raw }, _reply, payload, done) =>
    done(null, raw.readableEnded ? replayBody(raw) : payload),
  );
}

function hasRoute(layers: readonly ExpressLayer[], { method = '', url = '' }: IncomingMessage): boolean {
  return layers.some((layer) => layer.route?.methods[method.toLowerCase()] && layer.match(pathOf(url)));
}

/** Rebuilds a body that the host's middleware has already consumed. */
function replayBody({ body = '', headers }: IncomingMessage & { body?: unknown }): Readable {
  const bytes = Buffer.from(Buffer.isBuffer(body) || typeof body === 'string' ? body : JSON.stringify(body));
  return Object.assign(Readable.from([bytes]), { receivedEncodedLength: Number(headers['content-length']) });
}

/** A gateway closes a handshake for a path that it does not know, so no listener of the host's may see ours. */
function shareUpgrades(twospeed: FastifyInstance, server: Server): void {
  const emit = server.emit.bind(server);
  server.emit = (event: string, ...args: unknown[]): boolean => {
    const request = args[0] as IncomingMessage;
    const ours = event === 'upgrade' && isHandshake(request) && serves(twospeed, request);
    return ours ? twospeed.server.emit(event, ...args) : emit(event, ...args);
  };
  // Node emits the event only if it has a listener.
  server.on('upgrade', (request, socket: Socket, head) => {
    if (server.listenerCount('upgrade') === 1) decline(server, request, socket, head);
  });
}

function pathOf(url: string): string {
  return url.replace(/\?.*/s, '');
}

function decodes(path: string): boolean {
  try {
    decodeURIComponent(path);
    return true;
  } catch {
    return false;
  }
}
