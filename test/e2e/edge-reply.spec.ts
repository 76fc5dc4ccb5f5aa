import { Relay, SENDER, SILENT, THREAD } from '../support/relay';
import { call, httpError, say } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();

const TRIP = [
  'ooh how was it?',
  'I have always wanted to see the canals',
  'did you get to ride in a gondola too?',
];
const CITIES = ['absolutely! what cities are you thinking?', 'Rome is lovely', 'so is Turin'];
const VENICE = ['Venice is busy in June.', 'Try September.'];
const ROUGH = 'ugh that sounds rough 💙';

const burst = (bubbles: string[], burst_delay_ms: number) => ({
  should_respond: true,
  reflex_message: bubbles[0],
  burst_messages: bubbles.slice(1),
  burst_delay_ms,
  reply_bubbles: bubbles,
});
const opened = (rest: string[], delayMs: number) =>
  [['wow', ...rest], burst(['wow', ...rest], delayMs)] as const;

const TABLE = [
  [TRIP, burst(TRIP, 1500)],
  [[ROUGH], { should_respond: true, reply_text: ROUGH }],
  [CITIES, { should_respond: true, reply_bubbles: CITIES }],
  [VENICE, { should_respond: true, reply_bubbles: VENICE }],
  opened(['x'.repeat(100)], 2000),
  opened(['x'.repeat(301)], 3000),
  opened(['a', 'b', 'c', 'd'], 2000),
] as const;

describe('the shape of a reply', () => {
  it('is explained for bubbles and for text', async () => {
    const server = await start();
    for (const [bubbles, response] of [...TABLE, [[], SILENT] as const]) {
      for (const body of [{ bubbles }, { text: bubbles.join('\n\n') }]) {
        const explained = await server.request('POST', '/v1/explain/reply', body);
        expect(explained.body).toEqual({ ...response, reason: expect.stringMatching(/\w/) });
      }
    }
    for (const body of [{}, { bubbles: [1] }, { bubbles: [], text: '' }, { text: '', more: 1 }])
      expect((await server.request('POST', '/v1/explain/reply', body)).status).toBe(400);
  });

  it('is not explained past MAX_TEXT_CHARS, which counts all the bubbles together', async () => {
    const server = await start({ env: { MAX_TEXT_CHARS: '10' } });
    const explain = (body: object) => server.request('POST', '/v1/explain/reply', body);
    expect((await explain({ bubbles: ['12345', '67890'] })).status).toBe(200);
    for (const [field, value] of Object.entries({ bubbles: ['12345', '678901'], text: '12345678901' }))
      expect(await explain({ [field]: value })).toMatchObject({ status: 400, body: { errors: [{ field }] } });
  });

  it.each(['oldest', 'older', 'newest'] as const)(
    'is the same in the response to the %s agents',
    async (age) => {
      const server = await start();
      const relay = new Relay(server, age);
      for (const [bubbles, response] of TABLE) {
        server.model.onAnswer(say(bubbles.join('\n\n')));
        expect(await relay.say('tell me about Italy')).toEqual(response);
        expect(await relay.ask('tell me again')).toEqual(bubbles);
      }
    },
  );

  it('has a lone opener as a reflex too, where that is asked for', async () => {
    const server = await start({ env: { REFLEX_SINGLE_BUBBLE: 'true' } });
    server.model.onAnswer(say(ROUGH));
    expect(await new Relay(server).say('my train was cancelled')).toEqual({
      should_respond: true,
      reflex_message: ROUGH,
      burst_messages: [],
      burst_delay_ms: null,
      reply_text: ROUGH,
    });
  });

  it('is logged and counted, with the reason at debug level', async () => {
    const server = await start();
    server.model.onAnswer(say(TRIP.join('\n\n')));
    await new Relay(server).say('I went to Venice');
    expect(server.logs.filter(({ path }) => path === 'burst')).toMatchObject([
      { level: 30 },
      { level: 20, reason: expect.stringContaining('"ooh"') },
    ]);
    const { text } = await server.request('GET', '/metrics');
    expect(text).toContain('replies_total{via="edge_request",path="burst"} 1');
    expect(text).toContain('replies_total{via="edge_request",path="single"} 0');
  });
});

describe('a message', () => {
  it('puts figs on a list that outlasts a restart, with no model', async () => {
    const server = await start({ model: false });
    const post = (text: string) => server.request('POST', '/edge/message', { chat_guid: 'me', text });
    await post('put figs on my shopping list');
    await server.restart();
    expect((await post("what's on my shopping list?")).body.reply_text).toContain('figs');
    expect((await server.chat({}, { id: 'edge:default:me' }).sync()).of('message')).toHaveLength(2);
  });

  it('runs its skill and gets one answer, with no instant reaction', async () => {
    const server = await start();
    const relay = new Relay(server, 'older');
    server.model.onPlan(call('reminders_add_item', { item: 'figs' })).onAnswer(say('nice\n\nfigs are on it'));
    expect(await relay.ask('add figs to my shopping list')).toEqual(['nice', 'figs are on it']);
    const chat = await relay.chat().sync();
    expect(chat.of('message')).toMatchObject([{ speaker: SENDER }]);
    expect(chat.of('skill')).toMatchObject([{ status: 'success' }]);
    expect(chat.texts('reflex')).toEqual([]);
  });

  it('starts nothing when it has no text', async () => {
    const relay = new Relay(await start());
    expect(await relay.say('')).toEqual(SILENT);
    expect(await relay.say(' \n')).toEqual(SILENT);
    expect((await relay.chat().sync()).events).toEqual([]);
  });

  it('gets an apology with status 200 when the model fails', async () => {
    const server = await start();
    server.model.onRequest(() => httpError(401));
    expect(await new Relay(server).ask('write me a poem')).toEqual([expect.stringMatching(/model|Sorry/)]);
  });

  it('is refused by the name of its bad field', async () => {
    const relay = new Relay(await start());
    for (const [body, field] of [
      [{ text: 'hi' }, 'chat_guid'],
      [{ thread_id: THREAD }, 'text'],
      [{ chat_guid: 'x'.repeat(195), text: 'hi' }, 'chat_guid'],
      [{ chat_guid: 'a\0b', text: 'hi' }, 'chat_guid'],
      [{ chat_guid: THREAD, text: 7 }, 'text'],
      [[], 'body'],
    ] as const)
      expect(await relay.post(body)).toMatchObject({ status: 400, body: { errors: [{ field }] } });
  });
});
