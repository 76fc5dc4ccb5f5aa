import { STATUS_CODES } from 'node:http';
import { type INestApplication, Injectable } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule, refs } from '@nestjs/swagger';
import type { GateRule } from '../authority/gate-rule';
import { EventPageDto, LOG_EVENT_DTOS } from '../edge/log-events.dto';
import { OpenAiErrorDto } from '../edge/openai/openai.dto';
import { ProblemDto } from '../edge/problem.dto';
import { API_TAGS } from '../edge/twospeed-controller';

type Access = Exclude<GateRule['access'], 'broker'>;
type Operation = NonNullable<OpenAPIObject['paths'][string]['get']> & {
  'x-access': Access;
  'x-browser-token'?: true;
};
type Schemas = Record<string, { properties?: Record<string, { example?: unknown }> } | undefined>;

const INTRODUCTION = [
  'Post an event and the reflex lane answers at once. Then read the log for the reply.',
  'Keys go in `Authorization: Bearer`, and an admin key opens every route. With no key set, only this machine is served.',
  'Errors are `application/problem+json`, except on the OpenAI front. Clients must ignore event types, fields and values that they do not know.',
].join('\n\n');

const WHO_MAY_CALL: Record<Access, string> = {
  none: 'Needs no key.',
  reflex: 'Needs a client key, or a reflex key for control events.',
  edge: 'Needs EDGE_SECRET, a token signed with it, or a client key.',
  client: 'Needs a client key.',
  admin: 'Needs an admin key.',
};

/** The OpenAPI document, made from the controllers' decorators when it is first asked for. */
@Injectable()
export class ApiDocument {
  private app: INestApplication | undefined;
  private text: string | undefined;

  /** `SwaggerModule` needs the application, which Nest cannot inject. */
  describe(app: INestApplication): void {
    this.app = app;
  }

  json(): string {
    if (!this.app) throw new Error('The API document was given no application to describe');
    // The suffix of a class is no part of its schema's name.
    return (this.text ??= JSON.stringify(documentOf(this.app), nullableAsUnion).replaceAll('Dto"', '"'));
  }
}

function documentOf(app: INestApplication): OpenAPIObject {
  const config = new DocumentBuilder()
    .setOpenAPIVersion('3.1.0')
    .setTitle('twospeed')
    .setVersion('1')
    .setDescription(INTRODUCTION)
    .setLicense('MIT', 'https://opensource.org/license/mit')
    .addServer('/')
    .addSecurity('key', { type: 'http', scheme: 'bearer' });
  for (const tag of API_TAGS) config.addTag(tag);
  const options = { extraModels: [ProblemDto, EventPageDto, ...LOG_EVENT_DTOS], autoTagControllers: false };
  const document = SwaggerModule.createDocument(app, config.build(), options);

  const schemas = document.components?.schemas ?? {};
  schemas.LogEvent = { anyOf: refs(...LOG_EVENT_DTOS) };
  const operations = Object.values(document.paths).flatMap((path) => Object.values(path) as Operation[]);
  for (const operation of operations) {
    addAccessAndErrors(operation);
    addExampleBody(operation, schemas as Schemas);
  }
  return document;
}

/** Adds what follows from the handler's `@Gate`, parameters and body, so that no handler has to repeat it. */
function addAccessAndErrors(operation: Operation): void {
  const { 'x-access': access, description, parameters, requestBody, responses } = operation;
  const token = operation['x-browser-token'] && "The conversation's browser token works too.";
  operation.description = [description, WHO_MAY_CALL[access], token].filter(Boolean).join(' ');
  operation.security = access === 'none' ? [] : [{ key: [] }];
  const implied = {
    ...((requestBody ?? parameters?.length) && { 400: 'A bad field, named in `errors`.' }),
    ...(access !== 'none' && { 401: 'No key, or an unknown one.', 403: 'The key does not allow this.' }),
    ...(requestBody && { 413: 'The body is over MAX_BODY_BYTES.', 415: 'The body is not application/json.' }),
  };
  for (const [status, meaning] of Object.entries(implied)) responses[status] ??= { description: meaning };
  for (const [code, response] of Object.entries(responses)) {
    const status = Number(code);
    if (!response || status < 400) continue;
    const example = { type: 'about:blank', title: STATUS_CODES[status], status, detail: '…' };
    const content = operation.tags?.includes('OpenAI front')
      ? { 'application/json': { schema: refs(OpenAiErrorDto)[0] } }
      : { 'application/problem+json': { schema: refs(ProblemDto)[0], example } };
    Object.assign(response, { content });
  }
}

/** Only the fields that have an example. Swagger UI would fill in all the others with values that are refused. */
function addExampleBody({ requestBody }: Operation, schemas: Schemas): void {
  const json = requestBody && 'content' in requestBody ? requestBody.content['application/json'] : undefined;
  if (!json?.schema || !('$ref' in json.schema)) return;
  const { properties = {} } = schemas[json.schema.$ref.replace(/.*\//, '')] ?? {};
  json.example = Object.fromEntries(Object.entries(properties).map(([name, { example }]) => [name, example]));
}

/** `@nestjs/swagger` writes OpenAPI 3.0's `nullable`, which 3.1 does not have. */
function nullableAsUnion(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || !('nullable' in value)) return value;
  const { nullable, description, ...schema } = value as Record<string, unknown>;
  return { description, anyOf: [schema, { type: 'null' }] };
}
