import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, isIPv6 } from 'node:net';
import type { INestApplication } from '@nestjs/common';
import { readSettings } from '../../config/read-settings';
import type { Settings } from '../../config/settings';
import { TwospeedClient } from '../client';
import { SystemClock } from '../runtime/clock';
import { causeOf, createLog } from '../runtime/log';
import { startServer } from '../start-server';
import type { Report } from './local-server';

const LOOPBACK = '127.0.0.1';
const PROBE_TIMEOUT_MS = 2000;
const NO_MODEL =
  'No model is set (OPENAI_API_KEY or OPENAI_BASE_URL). Try: remind me to stretch in 10 seconds';

/** The child process of `LocalServer`. It exits when its IPC channel to the chat closes. */
async function main(): Promise<void> {
  const chatEnded = process.connected ? once(process, 'disconnect') : Promise.resolve();
  // Once the chat is killed, writes to this pipe fail, and that must not interrupt the shutdown.
  process.stderr.on('error', () => undefined);
  let app: INestApplication | undefined;
  try {
    const settings = readSettings();
    const { host, port } = settings.server;
    const taken = await isTaken(host, port);
    const url = urlOf(host, port);
    if (taken && (await isTwospeed(url))) {
      send({ kind: 'found', url, key: keyOf(settings) });
    } else {
      app = await start(settings, taken ? 0 : port);
      send({ kind: 'started', url: await app.getUrl(), key: keyOf(settings) });
    }
  } catch (error) {
    send({ kind: 'failed', cause: causeOf(error) });
  }
  await chatEnded;
  await app?.close();
  process.exit();
}

async function start(settings: Settings, port: number): Promise<INestApplication> {
  Object.assign(settings.server, { host: LOOPBACK, port });
  // A server with keys would refuse a chat that has none.
  if (!keyOf(settings) && (settings.keys.edgeSecret ?? settings.keys.reflex)) {
    Object.assign(settings.keys, { client: [randomUUID()] });
  }
  const log = createLog('warn', { write: (line) => console.error(formatLogLine(line)) });
  const app = await startServer({ settings, log, clock: new SystemClock() });
  if (!settings.model.apiKey && !settings.model.baseUrl) console.error(NO_MODEL);
  return app;
}

function send(report: Report): void {
  process.send?.(report, undefined, undefined, () => undefined);
}

function keyOf({ keys }: Settings): string | undefined {
  return keys.client?.[0] ?? keys.admin?.[0];
}

function urlOf(host: string, port: number): string {
  const address = { '0.0.0.0': LOOPBACK, '::': '::1' }[host] ?? host;
  return `http://${isIPv6(address) ? `[${address}]` : address}:${port}`;
}

async function isTaken(host: string, port: number): Promise<boolean> {
  const probe = createServer().listen(port, host);
  try {
    await once(probe, 'listening');
    await once(probe.close(), 'close');
    return false;
  } catch {
    return true;
  }
}

/** Sends no key, because another program may be listening on the port. */
async function isTwospeed(url: string): Promise<boolean> {
  const client = new TwospeedClient({ url, timeoutMs: PROBE_TIMEOUT_MS });
  const answer = await client.request('GET', '/ready').catch(() => null);
  return answer instanceof Object && 'database' in answer && 'model' in answer;
}

function formatLogLine(line: string): string {
  const { level, time, msg, ...fields } = JSON.parse(line) as { level: number; time: number; msg: string };
  return `server: ${msg} ${Object.keys(fields).length > 0 ? JSON.stringify(fields) : ''}`.trim();
}

void main();
