import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { Conversations } from '../../src/conversation/conversations';
import { EDGE_SECRET, Relay, SILENT, signToken } from '../support/relay';
import { RelaySocket } from '../support/relay-socket';
import { useServers } from '../support/test-server';

const start = useServers();
const env = { EDGE_SECRET, API_KEYS: 'client', ADMIN_KEYS: 'admin', REFLEX_KEYS: 'button' };
const DAY_S = 86_400;
const nowS = () => Math.floor(Date.now() / 1000);

describe('an edge agent', () => {
  it('is let in by the secret, a token or a client key, with either body, on HTTP and on the socket', async () => {
    const server = await start({ env });
    const bodies = [new Relay(server, 'oldest'), new Relay(server, 'newest')];
    for (const key of [EDGE_SECRET, signToken('mac'), signToken('mac', nowS() - DAY_S), 'client']) {
      const headers = { authorization: `Bearer ${key}`, 'x-edge-agent-id': 'mac' };
      const post = async (body: object) =>
        (await server.request('POST', '/edge/message', body, { headers })).body;
      for (const relay of bodies) expect(await post(relay.body('hi'))).toMatchObject({ reply_text: 'ok' });
      const socket = await RelaySocket.open(`${server.url}/edge/ws?edge_agent_id=mac`, { headers });
      expect(await post(bodies[0]!.body('hi'))).toEqual(SILENT);
      expect(await socket.showing(1)).toEqual(['ok']);
      await socket.close();
    }
  });

  it('is kept out, on every route, with no key, a wrong or old one, or a reflex key', async () => {
    const server = await start({ env });
    const unknown = [
      undefined,
      'wrong',
      signToken('mac', nowS(), 'wrong'),
      signToken('mac', nowS() - 3 * DAY_S),
    ];
    for (const key of [...unknown, 'button']) {
      const status = key === 'button' ? 403 : 401;
      for (const path of ['/edge/message', '/edge/sync', '/edge/command/ack'])
        expect((await server.request('POST', path, {}, { key })).status).toBe(status);
      const headers = key ? { authorization: `Bearer ${key}` } : undefined;
      await expect(RelaySocket.open(`${server.url}/edge/ws`, { headers })).rejects.toThrow(String(status));
    }
    for (const key of [EDGE_SECRET, 'client'])
      expect((await server.request('POST', '/v1/explain/reply', { text: 'a' }, { key })).status).toBe(403);
  });

  it('cannot be a web page, on a server with no keys', async () => {
    const { url } = await start();
    const headers = { origin: 'https://example.com' };
    await expect(RelaySocket.open(`${url}/edge/ws`, { headers })).rejects.toThrow('403');
  });

  it("with a token is that token's agent, whatever else it says", async () => {
    const server = await start({ env });
    await server.app.get(Conversations).notify('edge:other:t', 'not for mac');
    const headers = { authorization: `Bearer ${signToken('mac')}`, 'x-edge-agent-id': 'other' };
    const synced = await server.request('POST', '/edge/sync', { edge_agent_id: 'other' }, { headers });
    expect(synced.body.commands).toEqual([]);
    const socket = await RelaySocket.open(`${server.url}/edge/ws?edge_agent_id=other`, { headers });
    await server.request('POST', '/edge/message', { chat_guid: 't', text: 'hi' }, { headers });
    expect(await socket.showing(1)).toEqual(['ok']);
    expect((await new Relay(server).chat('t', 'admin').sync()).of('message')).toHaveLength(1);
    expect((await new Relay(server, 'newest', 'other').sync()).commands).toHaveLength(1);
  });

  it('shares no conversation with another through a colon, and gets its thread id back whole', async () => {
    const server = await start({ env });
    const threads = { 'a:b': 'c', a: 'b:c', 'a%3Ab': 'c' };
    for (const [agent, thread] of Object.entries(threads)) {
      const relay = new Relay(server, 'newest', agent);
      const socket = await relay.connect();
      await relay.say('hi', { thread });
      await socket.showing(1);
      expect(socket.shown).toMatchObject([{ payload: { thread_id: thread } }]);
    }
    const { text } = await server.request('GET', '/v1/conversations', undefined, { key: 'admin' });
    expect(text.match(/(?<="id":")[^"]+/g)?.sort()).toEqual(['edge:a%253Ab:c', 'edge:a%3Ab:c', 'edge:a:b:c']);
  });
});

describe('an older agent', () => {
  it('registers with no key, and always gets the same id for its phone', async () => {
    const server = await start({ env });
    const register = async (user_phone: string) =>
      (await server.request('POST', '/edge/register', { user_phone, version: '2.0' })).body.edge_agent_id;
    const id = await register('+1 (555) 555:0100');
    expect(id).toMatch(/^[\w-]+$/);
    await server.restart();
    expect(await register('+1 (555) 555:0100')).toBe(id);
    expect(await register('+15555550101')).not.toBe(id);
    expect((await server.request('POST', '/edge/sync', {}, { key: String(id) })).status).toBe(401);
  });

  it('always gets both lists from a sync, and may ack any command', async () => {
    const server = await start({ env });
    const relay = new Relay(server, 'oldest');
    expect(await relay.sync()).toEqual({ commands: [], ack_events: [] });
    const pending_events = [{ event_id: 'e1', event_type: 'message_sent' }, null, { event_id: 'e2' }];
    expect(await relay.sync({ pending_events })).toEqual({ commands: [], ack_events: ['e1', 'e2'] });
    const ack = { command_id: 'c1', success: false, error: 'no such chat' };
    expect((await server.request('POST', '/edge/command/ack', ack, relay)).status).toBe(200);
  });
});

describe('an upgrade', () => {
  it('is asked for by the socket route', async () => {
    expect((await (await start()).request('GET', '/edge/ws')).status).toBe(426);
  });

  it('that is offered with an ordinary request is passed over, and the body still read', async () => {
    const { url } = await start({ env: { MAX_TEXT_CHARS: '200000' } });
    const headers = { 'content-type': 'application/json', connection: 'Upgrade', upgrade: 'h2c' };
    for (const text of ['short', 'long '.repeat(30_000).trim()]) {
      const body = await new Promise((resolve, reject) =>
        request(`${url}/v1/explain/reply`, { method: 'POST', headers }, (response) => resolve(json(response)))
          .on('error', reject)
          .end(JSON.stringify({ bubbles: [text] })),
      );
      expect(body).toMatchObject({ reply_text: text });
    }
  });
});
