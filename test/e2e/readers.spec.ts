import { connect } from 'node:net';
import { Conversations } from '../../src/conversation/conversations';
import type { Page } from '../../src/conversation/log/log-feed';
import { ConversationStore } from '../../src/store/conversation-store';
import { Deployment } from '../support/deployment';
import { eventually } from '../support/eventually';
import { itOnSqlite } from '../support/postgres';
import { connectFor, openStream, readUntil } from '../support/raw-http';
import { useServers } from '../support/test-server';

const start = useServers();
const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, n) => make(n));

describe('readers of the log', () => {
  it('get pages of about 1 MB at most, counted in bytes, which leave nothing out', async () => {
    const server = await start();
    const texts = times(60, (index) => `${index} ${'語'.repeat(15_000)}`);
    for (const text of texts) await server.app.get(Conversations).overhear('long', 'Ana', text);

    for (const path of ['/v1/events?', '/v1/conversations/long/events?', '/v1/events?wait=0.01&']) {
      const got: string[] = [];
      for (let cursor = 0; ;) {
        const { body, text } = await server.request<Page>('GET', `${path}after=${cursor}`);
        if (body.events.length === 0) break;
        expect(Buffer.byteLength(text)).toBeLessThan(1_100_000);
        got.push(...body.events.flatMap((event) => (event.type === 'message' ? event.text : [])));
        ({ cursor } = body);
      }
      expect(got).toEqual(texts);
    }
    const streamed = await readUntil(await openStream(`${server.url}/v1/events`), '"text":"59 ');
    expect(streamed.match(/(?<="text":")\d+/g)?.map(Number)).toEqual(times(60, (index) => index));
  });

  it('get an event that is larger than a page', async () => {
    const server = await start();
    const text = 'a'.repeat(1_500_000);
    await server.app.get(Conversations).overhear('long', 'Ana', text);
    expect((await server.chat({}, { id: 'long' }).until('message')).text).toBe(text);
  });

  it('are refused past MAX_READERS until one leaves, while plain pages and posts still work', async () => {
    const server = await start({ env: { MAX_READERS: '2' } });
    const streams = await Promise.all(times(2, () => openStream(`${server.url}/v1/events`)));
    const refused = await server.request('GET', '/v1/events?wait=5');
    expect(refused).toMatchObject({ status: 503, text: expect.stringContaining('MAX_READERS') as string });
    expect(refused.headers.get('retry-after')).toBe('5');
    expect((await openStream(`${server.url}/v1/events`)).statusCode).toBe(503);
    expect((await server.request('GET', '/v1/events')).status).toBe(200);
    await server.chat().send('cancel');

    streams[0]!.destroy();
    await eventually(async () => (await server.request('GET', '/v1/events?wait=5')).status === 200);
  });

  it('give their places back when a connection closes with several of them pipelined', async () => {
    const server = await start({ env: { MAX_READERS: '3' } });
    const { hostname, port, host } = new URL(server.url);
    const socket = connect(Number(port), hostname);
    socket.write(`GET /v1/events HTTP/1.1\r\nHost: ${host}\r\nAccept: text/event-stream\r\n\r\n`.repeat(3));
    const readers = async () =>
      /^twospeed_readers (\d+)/m.exec((await server.request('GET', '/metrics')).text)?.[1];
    await eventually(async () => (await readers()) === '3');
    socket.destroy();
    await eventually(async () => (await readers()) === '0');
    expect((await openStream(`${server.url}/v1/events`)).statusCode).toBe(200);
  });

  it('share their reads: 500 of them, by default, cost a few for each commit', async () => {
    const server = await start();
    const streams = await Promise.all(times(500, () => openStream(`${server.url}/v1/events`)));
    const reads = jest.spyOn(server.app.get(ConversationStore), 'events');
    await server.app.get(Conversations).overhear('one', 'Ana', 'for everyone');
    await Promise.all(streams.map((stream) => readUntil(stream, 'for everyone')));
    expect(reads.mock.calls.length).toBeLessThan(10);
  });

  itOnSqlite(
    'that never read do not exhaust a heap of 256 MB, or hold up one that does',
    async () => {
      const deployment = await Deployment.create('sqlite', { NODE_OPTIONS: '--max-old-space-size=256' });
      try {
        const server = await deployment.start({ MAX_MESSAGES_PER_MINUTE: '1000', GROUP_REPLY: 'mention' });
        const chat = server.chat({ group: true }, { id: 'long' });
        for (let count = 0; count < 600; count++) await chat.say(`${count} ${'x'.repeat(15_000)}`);
        const url = `${server.url}/v1/events`;
        const stalled = await Promise.all([
          ...times(400, () => openStream(url)),
          ...times(50, () => connectFor(url)),
        ]);
        await chat.say('the last one');
        await readUntil(await openStream(url), 'the last one');
        expect((await server.request('GET', '/health')).status).toBe(200);
        for (const response of stalled) response.destroy();
      } finally {
        await deployment.close();
      }
    },
    180_000,
  );
});
