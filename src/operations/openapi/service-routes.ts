import type { Answer, Route } from './route';
import { ANY_OBJECT, about, object, oneOf } from './schema';

const OPEN = { method: 'GET', access: 'none' } as const;
const PAGE: Answer = { description: 'A page with no outside assets.', text: { 'text/html': '' } };

export const SERVICE_ROUTES: readonly Route[] = [
  {
    ...OPEN,
    id: 'health',
    path: '/health',
    summary: 'Is it alive?',
    answers: {
      200: {
        description: 'It is.',
        json: { schema: object({ status: oneOf('ok') }), example: { status: 'ok' } },
      },
    },
  },
  {
    ...OPEN,
    id: 'ready',
    path: '/ready',
    summary: 'Is it ready?',
    description: 'Only the database makes it unready. The log has the cause of whatever is down.',
    answers: {
      200: {
        description: 'It is.',
        json: {
          schema: object(
            {
              status: oneOf('ready'),
              database: oneOf('up'),
              model: about(
                'How the last call went. `rejected` is a wrong key or model name, or no quota.',
                oneOf('off', 'untried', 'up', 'unreachable', 'rejected', 'broken'),
              ),
              broker: about('`off`, or the state of the connection.'),
              mcp: about('By server.', {
                ...ANY_OBJECT,
                additionalProperties: oneOf('connecting', 'up', 'down'),
              }),
            },
            { reflections: oneOf('on', 'no_model') },
          ),
          example: { status: 'ready', database: 'up', model: 'up', broker: 'off', mcp: { files: 'up' } },
        },
      },
      503: 'The database cannot be reached or written to.',
    },
  },
  {
    id: 'metrics',
    method: 'GET',
    path: '/metrics',
    access: 'admin',
    summary: 'Scrape metrics',
    answers: {
      200: {
        description: "In Prometheus's text format, for this instance.",
        text: { 'text/plain': 'twospeed_receipts_total{disposition="accepted"} 12\n' },
      },
    },
  },
  {
    ...OPEN,
    id: 'console',
    path: '/',
    summary: 'The console',
    description: 'Its data needs a key.',
    answers: { 200: PAGE },
  },
  {
    ...OPEN,
    id: 'consoleFile',
    path: '/console/{file}',
    summary: "The console's files",
    answers: {
      200: { description: 'The file.', text: { 'text/javascript': '', 'text/css': '', 'image/svg+xml': '' } },
      404: 'There is no such file.',
    },
  },
  { ...OPEN, id: 'docs', path: '/docs', summary: 'This reference, as a page', answers: { 200: PAGE } },
  {
    ...OPEN,
    id: 'openapi',
    path: '/openapi.json',
    summary: 'This reference, as OpenAPI',
    answers: {
      200: { description: 'OpenAPI 3.1.', json: { schema: ANY_OBJECT, example: { openapi: '3.1.0' } } },
    },
  },
];
