import type { LoggedEvent } from '../../src/conversation/log/log-events';
import type { Page } from '../../src/conversation/log/log-feed';
import { stall } from '../support/scripted-model';
import { TestServer, useServers } from '../support/test-server';

const start = useServers();

/** Reads an event stream until a turn ends. */
async function streamed(response: Response) {
  let text = '';
  for await (const chunk of response.body!.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.includes('"completed"') && text.endsWith('\n\n')) break;
  }
  const frames = [...text.matchAll(/^id: (\d+)\ndata: (.*)\n\n/gm)];
  return frames.map(([, id, data]) => ({ id: Number(id), event: JSON.parse(data!) as LoggedEvent }));
}

describe('bad requests', () => {
  let server: TestServer;
  beforeAll(
    async () => (server = await TestServer.start({ env: { MAX_TEXT_CHARS: '10', MAX_BODY_BYTES: '1000' } })),
  );
  afterAll(() => server.close());
  const events = '/v1/conversations/c/events';

  it.each<[string, unknown, RegExp]>([
    ['text', {}, /text is required/],
    ['text', { text: ' ' }, /must not be blank/],
    ['text', { text: 7 }, /text must be a string/],
    ['text', { text: 'x'.repeat(11) }, /at most 10 characters \(MAX_TEXT_CHARS\)/],
    ['type', { type: 'shout' }, /one of message, interrupt/],
    ['seq', { text: 'hi', seq: 0 }, /positive integer/],
    ['timezone', { text: 'hi', timezone: 'Oslo' }, /IANA/],
    ['language', { text: 'hi', language: 'en_GB' }, /BCP 47/],
    ['pace', { text: 'hi', pace: 'fast' }, /timed, none/],
    ['speaker', { text: 'hi', speaker: { name: 'Ana' } }, /1 to 200 characters/],
    ['bubble_id', { type: 'delivered' }, /required/],
    ['txet', { txet: 'hi' }, /"txet" is not a known field/],
    ['__proto__', '{"text":"hi","__proto__":{}}', /not a known field/],
    ['body', [], /JSON object/],
    ['body', '', /JSON object/],
  ])('names %s in %j', async (field, body, detail) => {
    const answer = await server.request('POST', events, body);
    expect(answer.headers.get('content-type')).toContain('application/problem+json');
    expect(answer.body).toMatchObject({
      status: 400,
      detail: expect.stringMatching(detail),
      errors: [{ field }],
    });
  });

  it.each<[number, RegExp, Parameters<TestServer['request']>]>([
    [400, /not valid JSON/, ['POST', events, '{"text": ']],
    [413, /1000 bytes \(MAX_BODY_BYTES\)/, ['POST', events, { text: 'x'.repeat(1000) }]],
    [415, /application\/json/, ['POST', events, 'text=hi', { headers: { 'content-type': 'text/plain' } }]],
    [400, /1 to 200 characters/, ['GET', `/v1/conversations/${'x'.repeat(201)}/events`]],
    [400, /URL-encoded/, ['GET', '/v1/conversations/%E0%A4%A/events']],
    [400, /after must be a cursor/, ['GET', `${events}?after=-1`]],
    [400, /wait must be/, ['GET', `${events}?wait=soon`]],
    [404, /nowhere/, ['GET', '/nowhere']],
  ])('answers %d, %s', async (status, detail, request) => {
    const answer = await server.request(...request);
    expect(answer.headers.get('content-type')).toContain('application/problem+json');
    expect(answer).toMatchObject({ status, body: { status, detail: expect.stringMatching(detail) } });
  });

  it('stores nothing for any of them', async () => {
    expect((await server.request('GET', events)).body).toEqual({ events: [], cursor: 0 });
  });

  it('takes null for a field left out, a byte-order mark, and ten emoji as ten characters', async () => {
    const body = `\ufeff${JSON.stringify({ text: '🍐'.repeat(10), speaker: null })}`;
    expect((await server.request('POST', '/v1/conversations/d/events', body)).status).toBe(202);
  });
});

describe('reading', () => {
  it('keeps any id and any text as it was given', async () => {
    const [id, text] = ["a/b?c#'%;\0🍐".padEnd(150, 'é'), 'nul \0, half a pair \ud83d, "quotes"\r\ndata: x'];
    const server = await start();
    const chat = server.chat({ speaker: '__proto__' }, { id });
    await chat.ask(text);
    expect(chat.of('message')).toMatchObject([{ speaker: '__proto__', text }]);
    expect((await server.request<Page>('GET', '/v1/events')).body.events[0]!.conversation_id).toBe(id);
  });

  it('waits for an event, and gives an empty page if none comes', async () => {
    const server = await start();
    const chat = server.chat();
    expect((await server.request('GET', `${chat.path}/events?after=3&wait=0.05`)).body).toEqual({
      events: [],
      cursor: 3,
    });
    const poll = server.request<Page>('GET', `${chat.path}/events?wait=20`);
    await server.chat().say('someone else');
    await chat.say('hello');
    expect((await poll).body.events[0]).toMatchObject({ text: 'hello' });
  });

  it('pages a long log with nothing skipped', async () => {
    const server = await start();
    const chat = server.chat();
    await Promise.all(Array.from({ length: 230 }, () => chat.send('backchannel')));
    expect((await server.request<Page>('GET', `${chat.path}/events`)).body.events).toHaveLength(200);
    const sequences = (await chat.sync()).of('receipt').map(({ receipt }) => receipt.sequence);
    expect(sequences).toEqual(Array.from({ length: 230 }, (_, index) => index + 1));
  });

  it('streams with cursors as ids, and resumes from Last-Event-ID', async () => {
    const server = await start();
    const chat = server.chat();
    const open = (headers = {}) =>
      fetch(`${server.url}${chat.path}/events?after=0`, {
        headers: { accept: 'text/event-stream', ...headers },
      });
    const response = await open();
    expect(response.headers.get('x-accel-buffering')).toBe('no');
    await chat.ask('hello');
    const frames = chat.events.map((event) => ({ id: event.cursor, event }));
    expect(await streamed(response)).toEqual(frames);
    expect(await streamed(await open({ 'last-event-id': String(frames[1]!.id) }))).toEqual(frames.slice(2));
  });

  it('serves every conversation in one feed', async () => {
    const server = await start();
    const chats = [server.chat(), server.chat()];
    await Promise.all(chats.map((chat) => chat.ask('hello')));
    const all = chats.flatMap(({ id, events }) => events.map((event) => ({ ...event, conversation_id: id })));
    expect((await server.request<Page>('GET', '/v1/events')).body.events).toEqual(
      all.sort((a, b) => a.cursor - b.cursor),
    );
  });
});

describe('posting', () => {
  it('answers a repeated id as it did the first time, at once and after a restart', async () => {
    const server = await start();
    const chat = server.chat();
    const post = () => chat.post({ id: 'm1', text: 'what time is it?' });
    const [first, second] = await Promise.all([post(), post()]);
    await chat.ended();
    await server.restart();
    const third = await post();
    expect([first.status, second.status, third.status].sort()).toEqual([200, 200, 202]);
    expect([second.body, third.body]).toEqual([first.body, first.body]);
    expect((await chat.sync()).of('message')).toHaveLength(1);
  });

  it('refuses a stale event with its receipt', async () => {
    const chat = (await start()).chat();
    await chat.say('hello', { seq: 5 });
    const stale = await chat.post({ text: 'older', seq: 5, timezone: 'Asia/Tokyo' });
    expect(stale).toMatchObject({ status: 409, body: { receipt: { disposition: 'stale', actions: [] } } });
    expect((await chat.sync()).of('message')).toHaveLength(1);
    expect((await chat.view()).timezone).toBe('UTC');
  });

  it('remembers the time zone and the language', async () => {
    const server = await start();
    const chat = server.chat();
    await chat.ask('hello', { timezone: 'Pacific/Auckland', language: 'xx' });
    await server.restart();
    expect(await chat.say('hold on')).toMatchObject({ receipt: { read_as: 'pause' }, reflex: null });
    await chat.ask('hello');
    expect(server.model.plans[1]!.notes).toContain('Pacific/Auckland');
  });

  it('limits messages and turns, but never stopping', async () => {
    const server = await start({ env: { MAX_MESSAGES_PER_MINUTE: '2', MAX_ACTIVE_TURNS: '1' } });
    server.model.onRequest(() => stall());
    const [chat, other] = [server.chat(), server.chat()];
    await chat.say('one');
    await chat.say('two');
    const limited = await chat.post({ text: 'three' });
    expect(limited).toMatchObject({
      status: 429,
      body: { detail: expect.stringContaining('MAX_MESSAGES_PER_MINUTE') },
    });
    expect(Number(limited.headers.get('retry-after'))).toBeGreaterThan(0);
    expect(await other.post({ text: 'me too' })).toMatchObject({
      status: 503,
      body: { detail: expect.stringContaining('MAX_ACTIVE_TURNS') },
    });
    await chat.ended((await chat.say('stop')).turn_id);
    expect((await other.post({ text: 'me too' })).status).toBe(202);
  });
});

it('explains how a text would be read, with no effect', async () => {
  const server = await start();
  expect(
    (await server.request('POST', '/v1/explain/message', { text: 'put figs on my shopping list' })).body,
  ).toMatchObject({
    control: 'message',
    tone: 'request',
    approval: 'other',
    local_plan: [{ skill_id: 'reminders.add_item', arguments: { item: 'figs' } }],
  });
  expect((await server.request('GET', '/v1/events')).body.events).toEqual([]);
});
