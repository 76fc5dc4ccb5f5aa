import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { RequestMethod, type Type } from '@nestjs/common';
import { GUARDS_METADATA, METHOD_METADATA, PATH_METADATA } from '@nestjs/common/constants';
import { type ApplicationConfig, MetadataScanner, ModulesContainer } from '@nestjs/core';
import { PATTERN_METADATA } from '@nestjs/microservices/constants';
import type { FastifyInstance } from 'fastify';
import { Gate, type GateRule } from '../../src/authority/gate-rule';
import { ReflexPathGuard } from '../../src/authority/reflex-path.guard';
import { KeyGuard } from '../../src/edge/keys/key.guard';
import { KEYS } from '../support/authority';
import { type TestServer, useServers } from '../support/test-server';

const start = useServers();
const HANDLER_MARKS = [METHOD_METADATA, PATTERN_METADATA, 'websockets:message_mapping'];

/** The public contract, said a second time, so that a handler cannot pass by declaring less. */
const CONTRACT: [RegExp, GateRule['access']][] = [
  [/\/trace$/, 'admin'],
  [/^POST \/v1\/conversations\/:id\/events$/, 'reflex'],
  [/ \/v1\/(conversations\/|people\/|events$|models$|chat\/completions$)/, 'client'],
  [/ \/(v1\/|metrics$)/, 'admin'],
  [/^POST \/edge\/register$/, 'none'],
  [/ \/(edge|photo)\//, 'edge'],
  [/^GET /, 'none'],
];

const ADMITTED = {
  none: ['no', 'wrong', 'reflex', 'edge', 'client', 'admin'],
  // With a body that is no control event.
  reflex: ['client', 'admin'],
  edge: ['edge', 'client', 'admin'],
  client: ['client', 'admin'],
  admin: ['admin'],
  broker: [] as string[],
};

const metadata = (key: string, target: object): unknown => Reflect.getMetadata(key, target);

/** Of every transport, in controllers and providers alike. */
function handlersOf({ app }: TestServer) {
  const wrappers = [...app.get(ModulesContainer).values()].flatMap((module) => [
    ...module.controllers.values(),
    ...module.providers.values(),
  ]);
  return wrappers.flatMap(({ metatype }) => {
    const prototype = (metatype as Type | null)?.prototype as Record<string, object> | undefined;
    if (!metatype || !prototype) return [];
    return new MetadataScanner().getAllMethodNames(prototype).flatMap((name) => {
      const handler = prototype[name]!;
      if (!HANDLER_MARKS.some((mark) => Reflect.hasMetadata(mark, handler))) return [];
      const rule = metadata(Gate.KEY, handler) as GateRule | undefined;
      const guards = metadata(GUARDS_METADATA, metatype);
      return { name: `${metatype.name}.${name}`, handler, rule, guards, routes: routesOf(metatype, handler) };
    });
  });
}

function routesOf(controller: object, handler: object) {
  const method = metadata(METHOD_METADATA, handler) as RequestMethod | undefined;
  if (method === undefined) return [];
  const paths = (target: object) => [metadata(PATH_METADATA, target) as string | string[]].flat();
  const join = (...parts: string[]) => parts.join('/').split('/').filter(Boolean).join('/');
  return paths(controller).flatMap((prefix) =>
    paths(handler).map((path) => `${RequestMethod[method]} /${join(prefix, path)}`),
  );
}

it('finds a lane and an access rule on every handler, and no route that is not a handler', async () => {
  const served = new Set<string>();
  const listen = (message: unknown) =>
    (message as { fastify: FastifyInstance }).fastify.addHook('onRoute', ({ method, url }) => {
      for (const one of [method].flat()) served.add(`${one === 'HEAD' ? 'GET' : one} ${url}`);
    });
  subscribe('fastify.initialization', listen);
  const handlers = handlersOf(await start().finally(() => unsubscribe('fastify.initialization', listen)));

  expect(served).toContain('GET /v1/audit/verify');
  expect(handlers.flatMap(({ routes }) => routes).sort()).toEqual([...served].sort());
  expect(
    handlers.filter(({ rule }) => !rule?.lane || !(rule.access in ADMITTED)).map(({ name }) => name),
  ).toEqual([]);
  const openToAll = handlers.filter(({ routes, rule }) => routes.length === 0 && rule?.access === 'none');
  expect(openToAll).toEqual([]);
});

it('has both guards on every handler of every transport, and no global guard or pipe', async () => {
  const server = await start();
  for (const { name, guards } of handlersOf(server))
    expect([name, guards]).toEqual([name, [KeyGuard, ReflexPathGuard]]);
  const config = Reflect.get(server.app, 'config') as ApplicationConfig;
  expect([...config.getGlobalGuards(), ...config.getGlobalPipes()]).toEqual([]);
});

it('holds every HTTP route to the contract, with each kind of key', async () => {
  const server = await start({ env: KEYS });
  const [seen, expected]: [string[], string[]] = [[], []];
  for (const route of handlersOf(server).flatMap(({ routes }) => routes)) {
    const [method, path] = route.replace(/:\w+|\*/g, 'x').split(' ') as [string, string];
    const access = CONTRACT.find(([pattern]) => pattern.test(route))?.[1] ?? 'admin';
    for (const kind of ADMITTED.none) {
      const key = kind === 'no' ? undefined : `${kind}-key`;
      const { status } = await server.request(method, path, method === 'POST' ? {} : undefined, { key });
      const refusal = kind === 'no' || kind === 'wrong' ? 401 : 403;
      seen.push(`${route} with ${kind} key: ${[401, 403, 500].includes(status) ? status : 'let in'}`);
      expected.push(`${route} with ${kind} key: ${ADMITTED[access].includes(kind) ? 'let in' : refusal}`);
    }
  }
  expect(seen).toEqual(expected);
});

it('lets a browser token use four routes of its own conversation, and no other that needs a key', async () => {
  const server = await start({ env: KEYS });
  const made = await server.request(
    'POST',
    '/v1/conversations/own/tokens',
    { speaker: 'Ana' },
    { key: 'admin-key' },
  );
  const letIn: string[] = [];
  for (const route of handlersOf(server).flatMap(({ routes, rule }) =>
    rule?.access === 'none' ? [] : routes,
  )) {
    for (const id of ['own', 'other']) {
      const [method, path] = route.replace(/:\w+|\*/g, id).split(' ') as [string, string];
      const options = { key: String(made.body.token) };
      const { status } = await server.request(method, path, method === 'POST' ? {} : undefined, options);
      if (status !== 403) letIn.push(`${method} ${path} ${status}`);
    }
  }
  expect(letIn.sort()).toEqual([
    'GET /v1/conversations/own 200',
    'GET /v1/conversations/own/events 200',
    'POST /v1/conversations/own/approvals/own 400',
    'POST /v1/conversations/own/events 400',
  ]);
});

it('lets a reflex key post control events, and nothing that reaches the deliberative lane', async () => {
  const server = await start({ env: KEYS });
  const chat = server.chat({}, { key: 'client-key' });
  const status = async (body: Record<string, unknown>) =>
    (await chat.post(body, { key: 'reflex-key' })).status;
  for (const type of ['interrupt', 'backchannel', 'pause', 'resume', 'cancel']) {
    expect(await status({ type })).toBe(202);
  }
  for (const type of [undefined, null, 'message', 'delivered', ['cancel'], 'CANCEL']) {
    expect(await status({ type, text: 'stop', bubble_id: 'b_1' })).toBe(403);
  }
  expect((await chat.sync()).of('message')).toEqual([]);
});

it('refuses even an admin at a handler that declares no lane', async () => {
  const server = await start({ env: KEYS });
  const { handler, rule } = handlersOf(server).find(({ routes }) => routes.includes('GET /v1/skills'))!;
  Reflect.deleteMetadata(Gate.KEY, handler);
  try {
    expect((await server.request('GET', '/v1/skills', undefined, { key: 'admin-key' })).status).toBe(403);
  } finally {
    Reflect.defineMetadata(Gate.KEY, rule, handler);
  }
});
