import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import Ajv from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import type { FastifyInstance } from 'fastify';
import { Conversations } from '../../src/conversation/conversations';
import { PuppetSkill } from '../support/puppet-skill';
import { call, say } from '../support/scripted-model';
import { TestServer } from '../support/test-server';

type Content = Record<string, { schema: object; example?: unknown } | undefined>;
interface Operation {
  operationId: string;
  'x-access': string;
  security: object[];
  parameters: { name: string; in: string; schema: { example?: string } }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content } | undefined>;
}

const ADMIN = { key: 'admin' };
const EVENTS = 'POST /v1/conversations/{id}/events';
const APPROVAL = 'POST /v1/conversations/{id}/approvals/{approval_id}';

let server: TestServer;
let components: { schemas: Record<string, { properties?: Record<string, object> }> };
const operations = new Map<string, Operation>();
const served = new Set<string>();
const ajv = addFormats(new Ajv({ strict: true, allErrors: true })).addVocabulary(['components', 'example']);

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
    components: typeof components;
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
      given.path?.[name] ?? parameters.find((parameter) => parameter.name === name)!.schema.example!,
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

  it('keeps its operation ids, which are the names of methods here and in generated clients', () => {
    const ids = `answerApproval completeChat console consoleAudit consoleConversations consoleFile consoleInbox
      consoleSettings createToken docs docsFile edgeAck edgeMessage edgePhoto
      edgeRegister edgeSocket edgeSync eraseConversation eraseMemories explainMessage explainReply handOver health
      listApprovals listConversations listMemories listModels listSkills metrics openapi postBubble postEvent readAllEvents readAudit readConfig
      readEvents readTrace ready verifyAudit viewConversation`;
    expect([...operations.values()].map(({ operationId }) => operationId).sort()).toEqual(ids.split(/\s+/));
  });

  it('has an example of each request body, and every example fits its schema', () => {
    const bodies = [...operations.values()].flatMap(
      ({ requestBody }) => requestBody?.content['application/json'] ?? [],
    );
    const fields = Object.values(components.schemas)
      .flatMap(({ properties = {} }) => Object.values(properties))
      .flatMap((schema) => ('example' in schema ? { schema, example: schema.example } : []));
    expect(Math.min(bodies.length, fields.length)).toBeGreaterThan(5);
    expect([...bodies, ...fields].flatMap(({ schema, example }) => faultsOf(schema, example))).toEqual([]);
  });

  it('leaves every object with no declared fields open, so that a generated client can read it', () => {
    const shut: unknown[] = [];
    JSON.stringify([components, [...operations.values()]], (key, value: Record<string, unknown> | null) => {
      if (value?.type === 'object' && !value.properties && !value.additionalProperties && !value.allOf)
        shut.push(key);
      return value;
    });
    expect(shut).toEqual([]);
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
    expect((await checked('GET /v1/approvals')).body.approvals).toHaveLength(1);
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
    await checked('PUT /v1/conversations/{id}/handover', { path, body: { to: 'staff' } });
    await checked('POST /v1/conversations/{id}/bubbles', { path, body: { text: 'Hi', author: 'Sam' } });

    const { body } = await checked('GET /v1/conversations/{id}/events', { path });
    expect(new Set((body.events as { type: string }[]).map(({ type }) => type)).size).toBe(8);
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
    for (const [route, { 'x-access': access, security }] of operations) {
      const statusWith = async (key: string) => (await checked(route, { key })).status;
      const shut = [(await statusWith('wrong')) === 401, (await statusWith('client')) === 403];
      expect([route, shut]).toEqual([route, [security.length > 0, access === 'admin']]);
    }
  });

  it('describes the answers to bad bodies', async () => {
    expect((await checked(EVENTS, { body: { txet: 'hi' } })).status).toBe(400);
    expect((await checked(EVENTS, { body: { text: 'x'.repeat(2000) } })).status).toBe(413);
  });
});
