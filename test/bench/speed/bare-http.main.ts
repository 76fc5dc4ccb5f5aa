import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { serveParent } from '../serve-parent.cjs';
import { bareAnswer } from './bare-answer';

/** As long as Fastify's, so that neither side has to reconnect after a wait. */
const KEEP_ALIVE_MS = 72_000;

const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
  let body = '';
  request.setEncoding('utf8').on('data', (chunk: string) => (body += chunk));
  request.on('end', () => {
    response.statusCode = 202;
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify(bareAnswer((JSON.parse(body) as { type: string }).type)));
  });
});
const listening = once(server.listen(0, '127.0.0.1'), 'listening');

serveParent({
  url: () => listening.then(() => `http://127.0.0.1:${(server.address() as AddressInfo).port}`),
});
