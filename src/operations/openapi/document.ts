import { ADMIN_ROUTES } from './admin-routes';
import { CONVERSATION_ROUTES } from './conversation-routes';
import { EDGE_ROUTES } from './edge-routes';
import { type Answer, type Route, WHO_MAY_CALL, answersOf } from './route';
import { type Fields, STRING, type Schema, about, ref } from './schema';
import { SERVICE_ROUTES } from './service-routes';
import { NAME, SHAPES } from './shapes';

export const SECTIONS: Readonly<Record<string, readonly Route[]>> = {
  Conversations: CONVERSATION_ROUTES,
  Admin: ADMIN_ROUTES,
  'Edge agents': EDGE_ROUTES,
  Service: SERVICE_ROUTES,
};

export const INTRODUCTION = [
  'Post an event and the reflex lane answers at once. Then read the log for the reply.',
  'Keys go in `Authorization: Bearer`, and an admin key opens every route. With no key set, only this machine is served.',
  'Errors are `application/problem+json`. Clients must ignore event types, fields and values that they do not know.',
];

export const DIAGNOSTIC = 'Diagnostic: it may change in any release.';

export const PATH_PARAMETERS: Readonly<Record<string, { schema: Schema; example: string }>> = {
  id: {
    schema: about('Any text, URL-encoded. It comes into being with its first event.', NAME),
    example: 'ana',
  },
  approval_id: {
    schema: about('From the `approval` event.'),
    example: '6f1d2b7a-0c4e-4b8a-9d35-e27a91c04f58',
  },
  file: { schema: STRING, example: 'main.js' },
};

export function openApiDocument(): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [tag, routes] of Object.entries(SECTIONS)) {
    for (const route of routes)
      (paths[route.path] ??= {})[route.method.toLowerCase()] = operationOf(route, tag);
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'twospeed',
      version: '1',
      description: INTRODUCTION.join('\n\n'),
      license: { name: 'MIT', identifier: 'MIT' },
    },
    servers: [{ url: '/' }],
    tags: Object.keys(SECTIONS).map((name) => ({ name })),
    paths,
    components: { schemas: SHAPES, securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
  };
}

function operationOf(route: Route, tag: string): object {
  const { id, path, access, summary, description, diagnostic, query, headers, body } = route;
  const inPath = Object.entries(PATH_PARAMETERS).filter(([name]) => path.includes(`{${name}}`));
  return {
    operationId: id,
    tags: [tag],
    summary,
    description: [description, diagnostic && DIAGNOSTIC, WHO_MAY_CALL[access]].filter(Boolean).join(' '),
    security: access === 'none' ? [] : [{ key: [] }],
    parameters: [
      ...inPath.map(([name, parameter]) => ({ name, in: 'path', required: true, ...parameter })),
      ...parametersOf('query', query),
      ...parametersOf('header', headers),
    ],
    requestBody: body && { required: true, content: { 'application/json': body } },
    responses: Object.fromEntries(answersOf(route).map(([status, answer]) => [status, responseOf(answer)])),
  };
}

function parametersOf(place: string, fields: Fields = {}): object[] {
  return Object.entries(fields).map(([name, { description, ...schema }]) => ({
    name,
    in: place,
    description,
    schema,
  }));
}

function responseOf(answer: Answer | string): object {
  if (typeof answer === 'string')
    return { description: answer, content: { 'application/problem+json': { schema: ref('Problem') } } };
  const { description, json, text = {} } = answer;
  const content: [string, object][] = Object.entries(text).map(([type, example]) => [
    type,
    { schema: STRING, example: example || undefined },
  ]);
  if (json) content.unshift(['application/json', json]);
  return { description, content: content.length > 0 ? Object.fromEntries(content) : undefined };
}
