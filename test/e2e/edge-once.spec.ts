import { Conversations } from '../../src/conversation/conversations';
import { Relay } from '../support/relay';
import { say } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();

describe('each bubble is handed over once', () => {
  it('with steers, time-outs, syncs and a socket all competing for it', async () => {
    const server = await start({ env: { EDGE_REPLY_TIMEOUT_MS: '150', REFLEX_REACTIONS: 'off' } });
    const relay = new Relay(server);
    let answers = 0;
    server.model.onAnswer(() => say([`#${++answers}a\n\n#`, (answers % 4) * 40, `${answers}b`]));
    const threads = ['a', 'b', 'c', 'd'];
    const shown: unknown[] = [];
    const talk = async (thread: string) => {
      for (let n = 0; n < 4; n += 1) {
        shown.push(...(await relay.ask('what about Rome', { thread })));
        shown.push(...(await relay.sync()).commands.map(({ payload }) => payload.message_text));
      }
    };
    const talks = [...threads, ...threads].map(talk);
    await Promise.race(talks);
    const socket = await relay.connect();
    await Promise.all([...talks, ...threads.map(talk)]);

    const logged: string[] = [];
    for (const chat of threads.map((thread) => relay.chat(thread))) {
      const last = (await chat.sync()).of('message').at(-1)!;
      await chat.until('turn', (turn) => turn.state === 'completed' && turn.message_ids.includes(last.id));
      logged.push(...chat.texts('reply'));
    }
    const overHttp = shown.filter((text) => String(text).startsWith('#'));
    const overSocket = await socket.showing(logged.length - overHttp.length);
    expect([...overHttp, ...overSocket].sort()).toEqual(logged.sort());
    expect(overSocket).not.toEqual([]);
  });

  it('when two syncs reach for it in the same moment', async () => {
    const server = await start();
    const relay = new Relay(server);
    for (const text of ['first', 'second']) {
      await server.app.get(Conversations).notify(relay.chat().id, text);
      const syncs = await Promise.all([relay.sync(), relay.sync()]);
      expect(syncs.flatMap(({ commands }) => commands)).toMatchObject([{ payload: { message_text: text } }]);
    }
  });
});
