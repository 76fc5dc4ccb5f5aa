import { once } from 'node:events';
import { type IncomingMessage, get } from 'node:http';
import { StartError } from '../../config/settings';
import { ChannelDirectory } from '../../src/conversation/delivery/channel-directory';
import { KEYS } from '../support/authority';
import { type TestServer, useServers } from '../support/test-server';

const start = useServers();

/** `fetch` does not let a caller choose `Host`. The connection is to the test's server all the same. */
async function statusWith(server: TestServer, headers: Record<string, string>) {
  const request = get(`${server.url}/v1/config`, { headers, agent: false });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  return response.resume().statusCode;
}

describe('with no keys, on loopback', () => {
  it('is open to a local Host and Origin, and to no other', async () => {
    const server = await start();
    const cases: [Record<string, string>, number][] = [
      [{}, 200],
      [{ host: 'LOCALHOST:3000', origin: 'http://localhost:5173' }, 200],
      [{ host: '[::1]:3000', origin: 'http://127.0.0.1:3000' }, 200],
      [{ host: 'example.test' }, 403],
      [{ host: 'localhost.example.test' }, 403],
      [{ host: '127.0.0.1.example.test' }, 403],
      [{ host: 'example.test', 'x-forwarded-host': 'localhost' }, 403],
      [{ origin: 'https://example.test' }, 403],
      [{ origin: 'http://localhost.example.test' }, 403],
      [{ origin: 'null' }, 403],
    ];
    const seen = await Promise.all(
      cases.map(async ([headers]) => [headers, await statusWith(server, headers)]),
    );
    expect(seen).toEqual(cases);
  });

  it.each(Object.keys(KEYS))('closes as soon as %s is set', async (name) => {
    const server = await start({ env: { [name]: 'some-key' } });
    const { status, headers, body } = await server.request('GET', '/v1/events');
    expect([status, headers.get('www-authenticate')]).toEqual([401, 'Bearer']);
    expect(body.detail).toContain('API_KEYS');
  });
});

describe('with keys', () => {
  it('takes only a whole key, as a bearer token, from any Host', async () => {
    const server = await start({ env: KEYS });
    expect(await statusWith(server, { authorization: 'bearer admin-key', host: 'example.test' })).toBe(200);
    for (const authorization of [
      'Bearer admin-ke',
      'Bearer admin-key2',
      'Bearer ADMIN-KEY',
      'Bearer',
      'admin-key',
    ]) {
      expect(await statusWith(server, { authorization })).toBe(401);
    }
  });

  it('shows none of them in the settings or the log', async () => {
    const server = await start({ env: { ...KEYS, OPENAI_API_KEY: 'model-key', WEATHER_API_KEY: 'sky-key' } });
    const { text, body } = await server.request('GET', '/v1/config', undefined, { key: 'admin-key' });
    expect(body).toMatchObject({ ADMIN_KEYS: '********', MAX_PLAN_STEPS: 8 });
    expect(text + JSON.stringify(server.logs)).not.toMatch(/(admin|client|reflex|edge|model|sky)-key/);
  });

  it('does not start if a reflex key is also a stronger one', async () => {
    await expect(start({ env: { ...KEYS, REFLEX_KEYS: 'client-key' } })).rejects.toThrow(StartError);
  });

  it("warns of a key that is both a client's and an admin's, without showing it", async () => {
    const warnings = ({ logs }: TestServer) =>
      logs.filter(({ msg }) => msg.includes('both API_KEYS and ADMIN_KEYS'));
    const server = await start({ env: KEYS });
    expect(warnings(server)).toEqual([]);
    await server.restart({ ADMIN_KEYS: 'admin-key,client-key' });
    expect(warnings(server)).toMatchObject([{ level: 40 }]);
    expect(JSON.stringify(server.logs)).not.toContain('client-key');
  });

  it('lets a reflex key change nothing that the conversation remembers', async () => {
    const chat = (await start({ env: KEYS })).chat({}, { key: 'client-key' });
    const event = { type: 'pause', id: 'm1', timezone: 'Asia/Tokyo', group: true, text: 'pay Bo' };
    expect((await chat.post(event, { key: 'reflex-key' })).status).toBe(202);
    expect(await chat.view()).toMatchObject({ state: 'idle', timezone: 'UTC', group: false });
    expect((await chat.post({ id: 'm1', text: 'hello' })).status).toBe(202);
  });

  it.each(['edge:+15555550123', 'valawai:room'])('lets only an admin speak or approve in %s', async (id) => {
    const server = await start({ env: KEYS });
    const chat = server.chat({}, { id });
    const statuses = async (key: string) => [
      (await chat.post({ text: 'hello' }, { key })).status,
      (await server.request('POST', `${chat.path}/approvals/x`, { approve: true }, { key })).status,
      (await chat.post({ type: 'cancel' }, { key })).status,
    ];
    expect(await statuses('client-key')).toEqual([403, 403, 202]);
    expect(await statuses('admin-key')).toEqual([202, 404, 202]);
  });

  it("reserves another channel's ids only while it is on, and never those of openai", async () => {
    const server = await start({ env: KEYS });
    const status = async (id: string) =>
      (await server.chat({}, { id }).post({ text: 'hello' }, { key: 'client-key' })).status;
    expect(await status('pager:1')).toBe(202);
    server.app.get(ChannelDirectory).add({ name: 'pager', traits: {} });
    expect(await Promise.all(['pager:2', 'pager', 'openai:1'].map(status))).toEqual([403, 202, 202]);
  });
});
