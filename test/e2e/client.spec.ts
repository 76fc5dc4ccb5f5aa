import { once } from 'node:events';
import { type RequestListener, type Server, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { EdgeAgent, type LogEvent, TwospeedClient, TwospeedError } from '../../src/client';
import { CANCEL_WORDS } from '../../src/client/cancel-words';
import type { SkillView } from '../../src/client/wire';
import { PuppetSkill } from '../support/puppet-skill';
import { call, gate, say } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();
const standIns: Server[] = [];
afterEach(() => {
  for (const server of standIns.splice(0)) server.close().closeAllConnections();
});

async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  standIns.push(server);
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Reads up to such an event, and leaves the stream open. */
async function readUntil(events: AsyncIterator<LogEvent, unknown>, last: (event: LogEvent) => boolean) {
  const read: LogEvent[] = [];
  for (let next = await events.next(); !next.done; next = await events.next()) {
    read.push(next.value);
    if (last(next.value)) break;
  }
  return read;
}

const completed = (event: LogEvent) => event.type === 'turn' && event.state === 'completed';

describe('TwospeedClient', () => {
  it('takes a conversation from its first message, through an approval, to its erasure', async () => {
    const book = new PuppetSkill('table.book', { policy: 'confirm' });
    const server = await start({ skills: [book], env: { ADMIN_KEYS: 'admin-key' } });
    server.model.onPlan(call('table_book', { seats: 2 })).onAnswer(say('booked'));
    const client = new TwospeedClient({ url: `${server.url}/`, key: 'admin-key' });
    const id = 'a/b?c #é';

    const { cursor } = await client.post(id, { text: 'book a table', speaker: 'Ana' });
    const events = client.events(id, { after: cursor });
    await readUntil(events, ({ type }) => type === 'approval');
    const { approval_id } = (await client.view(id)).pending_approval!;
    const answer = { approve: true, speaker: 'Ana' };
    expect(await client.answerApproval(id, approval_id, answer)).toMatchObject({ state: 'granted' });
    expect(await readUntil(events, completed)).toContainEqual(expect.objectContaining({ text: 'booked' }));
    await events.return!();

    expect((await client.conversations({ limit: 5 })).conversations).toEqual([
      { id, busy: false, updated_at: expect.any(String) },
    ]);
    expect((await client.skills()).skills).toContainEqual({
      id: 'table.book',
      description: book.description,
      source: 'built_in',
      effect: 'write',
      policy: 'confirm',
      open_to_guests: expect.any(Boolean),
      includes_in_response_agent: true,
      parameters: book.parameters,
    } satisfies SkillView);
    expect((await client.audit({ conversation_id: id })).entries[0]).toMatchObject({ kind: 'grant' });
    expect(await client.verifyAudit()).toMatchObject({ valid: true });
    await client.erase(id);
    expect(await client.read(id, { waitMs: 10 })).toEqual({ events: [], cursor: 0 });
    expect(inspect(client, { depth: null })).not.toContain('admin-key');
  });

  it('turns a refusal into an error that holds the problem', async () => {
    const client = new TwospeedClient(await start({ env: { MAX_MESSAGES_PER_MINUTE: '1' } }));
    await expect(client.post('c', { text: 'hi', timezone: 'Mars' })).rejects.toMatchObject({
      name: 'TwospeedError',
      status: 400,
      message: expect.stringContaining('IANA'),
      problem: { errors: [{ field: 'timezone' }] },
    });
    await client.post('c', { text: 'hi', seq: 2, speaker: 'Ana' });
    await expect(client.post('c', { type: 'pause', seq: 1, speaker: 'Ana' })).rejects.toMatchObject({
      status: 409,
      problem: { receipt: { disposition: 'stale' } },
    });
    await expect(client.post('c', { text: 'and another thing' })).rejects.toMatchObject({
      status: 429,
      retryAfterMs: expect.any(Number),
    });
  });

  it('posts again when an answer is lost, and the message is still stored once', async () => {
    const server = await start();
    const statuses: number[] = [];
    const url = await listen((request, response) => {
      void text(request).then(async (body) => {
        const answer = await server.request('POST', request.url!.replace('/proxy', ''), body);
        if (statuses.push(answer.status) === 1) response.destroy();
        else response.end(answer.text);
      });
    });
    await new TwospeedClient({ url: `${url}/proxy` }).post('c', { text: 'hello' });
    expect(statuses).toEqual([202, 200]);
    expect((await server.chat({}, { id: 'c' }).sync()).of('message')).toHaveLength(1);
  });

  it("gives up at its deadline, even halfway through a body, or at the caller's signal", async () => {
    const client = new TwospeedClient({ url: await listen((_request, response) => response.write('{')) });
    await expect(client.view('c', { timeoutMs: 100 })).rejects.toThrow('within 100 ms');
    const caller = new AbortController();
    const viewing = client.view('c', { signal: caller.signal });
    caller.abort('enough');
    await expect(viewing).rejects.toBe('enough');
  });

  it('does not repeat an answer to an approval, or follow a redirect', async () => {
    const statuses = [503, 301, 200];
    const url = await listen((_request, response) =>
      response.writeHead(statuses.shift()!, { location: '/' }).end('<html>'),
    );
    const client = new TwospeedClient({ url });
    await expect(client.answerApproval('c', 'a', { approve: true })).rejects.toMatchObject({
      status: 503,
      problem: null,
    });
    await expect(client.post('c', { text: 'hi' })).rejects.toMatchObject({ status: 301 });
    await expect(client.view('c')).rejects.toThrow('not JSON');
  });

  it('refuses a URL, a key or an id that it cannot send as it is', async () => {
    const url = 'http://127.0.0.1:9';
    expect(() => new TwospeedClient({ url: 'localhost:3000' })).toThrow('must begin with http');
    expect(() => new TwospeedClient({ url, key: 'two\nlines' })).toThrow('printable ASCII');
    await expect(new TwospeedClient({ url }).read('..')).rejects.toThrow('An id cannot be');
  });

  it('follows all conversations through a restart, with nothing missed or repeated', async () => {
    const server = await start();
    const client = new TwospeedClient(server);
    const onDisconnect = jest.fn();
    const events = client.events(null, { onDisconnect });
    await client.post('ana', { text: 'hello' });
    const before = await readUntil(events, completed);

    await server.restart({ PORT: new URL(server.url).port });
    await client.post('bo', { text: 'hello' });
    const after = await readUntil(events, completed);
    await events.return!();
    expect([...before, ...after]).toEqual((await client.read(null)).events);
    expect(after.at(-1)?.conversation_id).toBe('bo');
    expect(onDisconnect).toHaveBeenCalledWith(expect.any(TwospeedError), expect.any(Number));
  });

  it.each([
    ['wrong', 401],
    ['button', 403],
  ])('stops following when the key "%s" gets %i', async (key, status) => {
    const { url } = await start({ env: { API_KEYS: 'right', REFLEX_KEYS: 'button' } });
    await expect(new TwospeedClient({ url, key }).events('c').next()).rejects.toMatchObject({ status });
  });
});

describe('EdgeAgent', () => {
  const REPLY = 'ooh nice\n\nfirst part\n\nsecond part';

  async function setUp(delayMs: string) {
    const delays = {
      MIN_BURST_DELAY_MS: delayMs,
      DEFAULT_BURST_DELAY_MS: delayMs,
      MAX_BURST_DELAY_MS: delayMs,
    };
    const server = await start({ env: { EDGE_SECRET: 'edge-secret', ADMIN_KEYS: 'admin-key', ...delays } });
    server.model.onAnswer(say(REPLY));
    const shown: string[] = [];
    const opened = gate();
    const agent = new EdgeAgent({
      url: server.url,
      key: 'edge-secret',
      agentId: 'mac',
      show: (bubble, { phase }) => {
        shown.push(`${phase}: ${bubble}`);
        opened.open();
      },
    });
    return {
      server,
      agent,
      shown,
      opened: opened.pass(),
      admin: new TwospeedClient({ url: server.url, key: 'admin-key' }),
    };
  }

  it("shows the server's reflex and burst", async () => {
    const { agent, shown, admin } = await setUp('10');
    await agent.receive({ thread: '+1555', sender: 'Ana', text: 'I went to Venice' });
    expect(shown).toEqual(['reflex: ooh nice', 'burst: first part', 'burst: second part']);
    expect((await admin.read('edge:mac:+1555')).events[0]).toMatchObject({
      speaker: 'Ana',
      text: 'I went to Venice',
    });
  });

  it('drops a burst that the server has already handed over', async () => {
    const { server, agent, shown, opened } = await setUp('20000');
    const first = agent.receive({ thread: 't', sender: 'Ana', text: 'I went to Venice' });
    await opened;
    server.model.onAnswer(say('sure'));
    await Promise.all([first, agent.receive({ thread: 't', sender: 'Ana', text: 'stop' })]);
    expect(shown).toEqual(['reflex: ooh nice', 'reply: sure']);
  });

  it('has only cancel words that the server also reads as a cancel', async () => {
    const client = new TwospeedClient(await start());
    for (const words of CANCEL_WORDS) {
      const reading = await client.request('POST', '/v1/explain/message', { text: words });
      expect({ words, reading }).toMatchObject({ words, reading: { control: 'cancel' } });
    }
  });
});
