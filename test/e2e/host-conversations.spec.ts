import { Inject, Injectable } from '@nestjs/common';
import { Conversations, type LogEvent, type NewEvent, TwospeedError } from '../../src';
import { moduleWith, useHosts } from '../support/host';
import { useServers } from '../support/test-server';

const [start, host] = [useServers(), useHosts()];

async function collect(events: AsyncIterable<LogEvent>) {
  const all: LogEvent[] = [];
  for await (const event of events) all.push(event);
  return all;
}

it('gives what the routes give', async () => {
  const server = await start();
  const [conversations, chat] = [server.app.get(Conversations), server.chat()];
  const event = { id: 'm1', text: 'tell me a joke', speaker: undefined };
  const answer = await conversations.post(chat.id, event);
  await chat.ended();
  expect(answer).toEqual((await chat.post(event)).body);
  const after = chat.events[1]!.cursor;
  const page = await conversations.events(chat.id, { after });
  expect(page).toEqual((await server.request('GET', `${chat.path}/events?after=${after}`)).body);
  expect(page.events.at(-1)).toMatchObject({ state: 'completed' });
});

it('refuses what the routes refuse, in the same words', async () => {
  const server = await start({ env: { MAX_TEXT_CHARS: '20' } });
  const [conversations, chat] = [server.app.get(Conversations), server.chat()];
  await chat.send('pause', { seq: 2 });
  const bad = [
    {},
    { text: 'x'.repeat(21) },
    { text: 'hi', profile: 'none' },
    { text: 'hi', tapback: 'yes' },
    { type: 'pause', seq: 1 },
  ];
  for (const event of bad) {
    const error = (await conversations
      .post(chat.id, event as NewEvent)
      .catch((e: unknown) => e)) as TwospeedError;
    const { status, body } = await server.request('POST', `${chat.path}/events`, event);
    expect(error).toBeInstanceOf(TwospeedError);
    expect(error).toMatchObject({ status, message: body.detail });
    expect(error.problem?.errors).toEqual(body.errors);
  }
  for (const refused of [
    () => conversations.post('', { text: 'hi' }),
    () => conversations.post('a', undefined as never),
    () => conversations.events(null as never),
    () => collect(conversations.events('a', { after: -1 })),
  ])
    await expect(refused()).rejects.toMatchObject({ status: 400 });
  expect((await chat.sync()).of('message')).toEqual([]);
});

it('follows a log until its signal aborts, or the application closes', async () => {
  const { app, conversations, ask } = await host();
  const leave = new AbortController();
  const [first, second] = [leave.signal, undefined].map((signal) =>
    collect(conversations.events('ana', { signal })),
  );
  await ask('tell me a joke');
  leave.abort();
  const before = await first!;
  await ask('tell me another');
  const { events } = await conversations.events('ana');
  await app.close();
  expect(before.filter(({ type }) => type === 'message')).toHaveLength(1);
  expect(await second).toEqual(events);
  await expect(conversations.events('ana')).rejects.toMatchObject({ status: 503 });
});

it('can be injected in any module, and takes a post from the bootstrap on', async () => {
  @Injectable()
  class Greeter {
    readonly results: unknown[] = [];
    constructor(@Inject(Conversations) private readonly conversations: Conversations) {}
    onModuleInit = () => this.greet();
    onApplicationBootstrap = () => this.greet();
    private async greet() {
      this.results.push(
        await this.conversations.events('ana').catch((error: unknown) => error),
        await this.conversations.post('ana', { text: 'hi' }).catch((error: unknown) => error),
      );
    }
  }
  const { app } = await host({}, [moduleWith({ providers: [Greeter] })]);
  expect(app.get(Greeter).results).toMatchObject([
    { status: 503 },
    { status: 503 },
    { events: [] },
    { turn_id: 't_1' },
  ]);
});
