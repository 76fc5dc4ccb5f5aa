import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ServerProcess, compileServer } from '../support/server-process';
import type { Env } from '../support/test-server';

jest.setTimeout(120_000);

const NOWHERE = 'http://127.0.0.1:9/';
const BASE = { PORT: '0', DATABASE_URL: 'sqlite::memory:', WEATHER_URL: NOWHERE, GEOCODING_URL: NOWHERE };
const FILE = [
  'export ADMIN_KEYS=sesame#1',
  "AGENT_NAME = 'Zoë'  # her name",
  'PERSONA="Dry, and brief"',
  'VALUES="- No screens at dinner',
  '- Say so when you don\'t know"',
  'DEFAULT_LOCATION=Oslo',
  '',
].join('\r\n');

const folder = mkdtempSync(join(tmpdir(), 'twospeed-'));
let main: string;
let server: ServerProcess;

beforeAll(() => void (main = compileServer(folder)));
afterEach(() => server.kill());
afterAll(() => rmSync(folder, { recursive: true }));

function start(file: string | Buffer, env: Env = {}) {
  writeFileSync(join(dirname(main), '.env'), file);
  return (server = new ServerProcess(main, { ...BASE, ...env })).listening;
}

it.each([
  ['Notepad', Buffer.from(`\uFEFF${FILE}`)],
  ['PowerShell', Buffer.from(`\uFEFF${FILE}`, 'utf16le')],
])('reads a .env saved by %s, under an environment whose empty values hide nothing', async (_, bytes) => {
  await start(bytes, { AGENT_NAME: '', ADMIN_KEYS: ' ', DEFAULT_LOCATION: 'Bergen' });
  expect((await server.request('GET', '/v1/config')).status).toBe(401);
  expect((await server.request('GET', '/v1/config', undefined, { key: 'sesame#1' })).body).toMatchObject({
    AGENT_NAME: 'Zoë',
    PERSONA: 'Dry, and brief',
    VALUES: ['No screens at dinner', "Say so when you don't know"],
    DEFAULT_LOCATION: 'Bergen',
  });
});

it.each([
  ['VALUES=- Be kind\n- Be brief', /^twospeed cannot start:\n {2}- \.env, line 2: expected NAME=value.*\n$/],
  ['LOG_LEVEL=loud\nAPI_KEYS=two words', /LOG_LEVEL must be one of .*"loud"\n {2}- API_KEYS must be [^"]*$/],
])('stops at %j, and says what to change', async (file, complaint) => {
  await expect(start(file)).rejects.toThrow('exited (1)');
  expect(server.stderr).toMatch(complaint);
});

it('says once, in words, that its port is taken', async () => {
  const other = createServer().listen(0, '127.0.0.1');
  await once(other, 'listening');
  const PORT = String((other.address() as AddressInfo).port);
  await expect(start('', { PORT }).finally(() => other.close())).rejects.toThrow('exited (1)');
  expect(server.stderr).toContain(`HOST and PORT: cannot listen on 127.0.0.1:${PORT}`);
  expect(JSON.stringify(server.logs)).not.toContain('EADDRINUSE');
});

it('sums up what it is connected to, with no secret', async () => {
  const peer = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(peer, 'listening');
  const host = `127.0.0.1:${(peer.address() as AddressInfo).port}`;
  try {
    await start('', {
      OPENAI_BASE_URL: `http://${host}/v1`,
      OPENAI_API_KEY: 'sk-sesame',
      MODEL_NAME: 'small',
      RMQ_URL: `amqp://robot:sesame@${host}/home?token=sesame`,
    });
  } finally {
    await server.kill();
    peer.close();
  }
  expect(server.logs.find(({ url }) => url === server.url)).toMatchObject({
    model: `small at http://${host}/v1`,
    database: ':memory:',
    broker: `amqp://${host}/home`,
    skills: expect.stringContaining('reminders (5)'),
  });
  expect(JSON.stringify(server.logs)).not.toContain('sesame');
});
