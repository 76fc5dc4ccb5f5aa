import { Conversations } from '../../src/conversation/conversations';
import { until } from '../support/peer';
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

    // A steer may call a bubble back that is already in the log, but nothing calls back a turn's last answer.
    const lastAnswers: string[] = [];
    for (const chat of threads.map((thread) => relay.chat(thread))) {
      const last = (await chat.sync()).of('message').at(-1)!;
      await chat.until('turn', (turn) => turn.state === 'completed' && turn.message_ids.includes(last.id));
      for (const { turn_id } of chat.of('turn').filter(({ state }) => state === 'completed'))
        lastAnswers.push(
          ...chat
            .of('bubble')
            .flatMap((bubble) => (bubble.turn_id === turn_id ? bubble.text : []))
            .slice(-2),
        );
    }
    const handedOver = () => [...shown, ...socket.texts].filter((text) => String(text).startsWith('#'));
    await until(() => lastAnswers.every((text) => handedOver().includes(text)));
    expect(handedOver()).toEqual([...new Set(handedOver())]);
    expect(socket.texts).not.toEqual([]);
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
