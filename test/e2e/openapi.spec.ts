import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import Ajv from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import type { FastifyInstance } from 'fastify';
import { Conversations } from '../../src/conversation/conversations';
import { SECTIONS } from '../../src/operations/openapi/document';
import { PuppetSkill } from '../support/puppet-skill';
import { call, say } from '../support/scripted-model';
import { TestServer } from '../support/test-server';

type Content = Record<string, { schema: object; example?: unknown } | undefined>;
interface Operation {
  parameters: { name: string; in: string; example?: string }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content } | undefined>;
}

const ADMIN = { key: 'admin' };
const EVENTS = 'POST /v1/conversations/{id}/events';
const APPROVAL = 'POST /v1/conversations/{id}/approvals/{approval_id}';

let server: TestServer;
let components: object;
const operations = new Map<string, Operation>();
const served = new Set<string>();
const ajv = addFormats(new Ajv({ strict: true, allErrors: true })).addKeyword('components');

beforeAll(async () => {
  const listen = (message: unknown) =>
    (message as { fastify: FastifyInstance }).fastify.addHook('onRoute', ({ method, url }) => {
      for (const one of [method].flat())
        if (one !== 'HEAD') served.add(`${one} ${url.replace(/:(\w+)/g, '{$1}')}`);
    });
  subscribe('fastify.initialization', listen);
  server = await TestServer.start({
    env: { ADMIN_KEYS: 'admin', API_KEYS: 'client', MAX_BODY_BYTES: '2000', MIN_BURST_DELAY_MS: '0' },
    skills: [new PuppetSkill('bank.pay', { policy: 'confirm' })],
  });
  unsubscribe('fastify.initialization', listen);

  // Published, the schemas leave room for new fields. Here they do not, so that an undocumented one fails.
  const closed = (_key: string, value: { required?: unknown } | null) =>
    Array.isArray(value?.required) ? { additionalProperties: false, ...value } : value;
  const document = JSON.parse((await server.request('GET', '/openapi.json')).text, closed) as {
    paths: Record<string, Record<string, Operation>>;
    components: object;
  };
  components = document.components;
  for (const [path, methods] of Object.entries(document.paths))
    for (const [method, operation] of Object.entries(methods))
      operations.set(`${method.toUpperCase()} ${path}`, operation);
});
afterAll(() => server.close());

function faultsOf(schema: object, value: unknown) {
  return ajv.validate({ ...schema, components }, value) ? [] : [ajv.errorsText(), value];
}

/** Calls a route, by default with its examples, and holds the answer to what the document says of its status. */
async function checked(
  route: string,
  given: { body?: unknown; key?: string; path?: Record<string, string> } = {},
) {
  const { parameters, requestBody, responses } = operations.get(route)!;
  const [method, template] = route.split(' ') as [string, string];
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) =>
    encodeURIComponent(
      given.path?.[name] ?? parameters.find((parameter) => parameter.name === name)!.example!,
    ),
  );
  const body = given.body ?? requestBody?.content['application/json']?.example;
  const answer = await server.request(method, path, body, { key: given.key ?? ADMIN.key });

  expect([route, Object.keys(responses)]).toEqual([route, expect.arrayContaining([String(answer.status)])]);
  const type = answer.headers.get('content-type')?.split(';')[0];
  const { content = {} } = responses[answer.status]!;
  if (type)
    expect([
      route,
      faultsOf(content[type]!.schema, type.includes('json') ? answer.body : answer.text),
    ]).toEqual([route, []]);
  else expect(content).toEqual({});
  return answer;
}

describe('the OpenAPI document', () => {
  it('has every route that is served, and no other', () => {
    expect([...operations.keys()].sort()).toEqual([...served].sort());
  });

  it('has an example of each JSON body, which fits its schema', () => {
    const bodies = [...operations.values()].flatMap(({ requestBody, responses }) =>
      [requestBody, ...Object.values(responses)].flatMap((part) => part?.content?.['application/json'] ?? []),
    );
    expect(bodies.length).toBeGreaterThan(operations.size);
    expect(bodies.flatMap(({ schema, example }) => faultsOf(schema, example))).toEqual([]);
  });

  it('describes every kind of event and entry that real turns leave, and the answers on the way', async () => {
    const chat = server.chat({ speaker: 'Ana', speaker_name: 'Annie' }, { ...ADMIN, id: 'full' });
    const path = { id: chat.id };
    server.model.onPlan(
      call('reminders_add_item', { item: 'figs' }),
      call('bank_pay'),
      call('bank_pay', { n: 2 }),
    );
    await chat.say('add figs and pay');
    const { approval_id } = await chat.until('approval');
    expect((await checked('GET /v1/conversations/{id}', { path })).body.pending_approval).not.toBeNull();
    const answer = async (body?: object) =>
      (await checked(APPROVAL, { body, path: { ...path, approval_id } })).status;
    expect([await answer(), await answer()]).toEqual([200, 409]);
    await chat.until('approval', ({ state }) => state === 'pending', 1);

    const post = async (body: object) =>
      (await checked(EVENTS, { body: { speaker: 'Ana', ...body }, path })).status;
    const cancel = { type: 'cancel', id: 'once', seq: 5 };
    expect([await post(cancel), await post(cancel), await post({ text: 'late', seq: 1 })]).toEqual([
      202, 200, 409,
    ]);
    await chat.ended();
    await server.app.get(Conversations).addReflection(chat.id, 'Be kind.');

    const { body } = await checked('GET /v1/conversations/{id}/events', { path });
    expect(new Set((body.events as { type: string }[]).map(({ type }) => type)).size).toBe(7);
    await checked('GET /v1/conversations/{id}/trace', { path });
    await checked('GET /v1/events');
    await checked('DELETE /v1/conversations/{id}', { path });
    const { entries } = (await checked('GET /v1/audit')).body as { entries: { kind: string }[] };
    expect(new Set(entries.map(({ kind }) => kind))).toEqual(
      new Set(['grant', 'outcome', 'refusal', 'erasure']),
    );
  });

  it('gives example requests that work', async () => {
    server.model.onAnswer(say('wow, congrats!\n\nWhen do you start?'));
    const refused: Record<string, number> = {};
    for (const route of operations.keys()) {
      const { status } = await checked(route);
      if (status >= 300) refused[route] = status;
    }
    expect(refused).toEqual({ [APPROVAL]: 404, 'GET /edge/ws': 426 });
  });

  it('says which key each route needs', async () => {
    for (const { method, path, access } of Object.values(SECTIONS).flat()) {
      const statusWith = async (key: string) => (await checked(`${method} ${path}`, { key })).status;
      const shut = [(await statusWith('wrong')) === 401, (await statusWith('client')) === 403];
      expect([path, shut]).toEqual([path, [access !== 'none', access === 'admin']]);
    }
  });

  it('describes the answers to bad bodies', async () => {
    expect((await checked(EVENTS, { body: { txet: 'hi' } })).status).toBe(400);
    expect((await checked(EVENTS, { body: { text: 'x'.repeat(2000) } })).status).toBe(413);
  });
});

it('has a page with every route, whose links all lead somewhere on this server', async () => {
  const { text, headers } = await server.request('GET', '/docs');
  for (const route of operations.keys()) expect(text).toContain(`<h3><code>${route}</code>`);
  const links = [...text.matchAll(/(?:href|src)="([^"]*)"/g)].map(([, link]) => link!);
  expect(links.filter((link) => !text.includes(`id="${link.slice(1)}"`))).toEqual(['openapi.json', './']);
  expect(headers.get('content-security-policy')).toContain("default-src 'none'");
});
