import { Conversations } from '../../src/conversation/conversations';
import { SocketPresence } from '../../src/edge/agents/socket-presence';
import { itOnSqlite } from '../support/postgres';
import { PuppetSkill } from '../support/puppet-skill';
import { EDGE_SECRET, type Generation, Relay, SILENT, THREAD } from '../support/relay';
import type { SocketOptions } from '../support/relay-socket';
import { call, gate, say, stall } from '../support/scripted-model';
import { type Env, useServers } from '../support/test-server';

const start = useServers();
const STOPPING = expect.stringContaining('stopping');
const IMPATIENT = { DELIVERY_TIMEOUT_MS: '100' };
const REQUEST = 'add figs to my shopping list';

/** No deadline is near, so whatever would wait for one fails its test. */
async function setUp(options: SocketOptions & { env?: Env; generation?: Generation } = {}) {
  const door = new PuppetSkill('door.open', { policy: 'confirm' });
  const far = { EDGE_REPLY_TIMEOUT_MS: '600000', EDGE_ACK_TIMEOUT_MS: '600000' };
  const env = { EDGE_SECRET, API_KEYS: 'key', MIN_BURST_DELAY_MS: '20', ...far, ...options.env };
  const server = await start({ env, skills: [door] });
  const relay = new Relay(server, options.generation);
  const chat = relay.chat(THREAD, 'key');
  const notify = (text: string) => server.app.get(Conversations).notify(chat.id, text);
  return { server, model: server.model, relay, chat, door, notify, socket: await relay.connect(options) };
}

describe('over a socket', () => {
  it('the reflex arrives before the model has answered, and every bubble by that way alone', async () => {
    const { model, relay, socket } = await setUp();
    const slow = gate();
    model.onPlan(say('done').after(slow)).onAnswer(say('ooh figs\n\nthey are on it\n\nenjoy'));
    const body = relay.body(REQUEST);
    expect((await relay.post(body)).body).toEqual(SILENT);
    await socket.showing(1);
    expect(socket.frames).toEqual([
      {
        type: 'command',
        data: {
          command_id: expect.stringMatching(/^[0-9a-f-]{36}$/),
          command_type: 'send_message_now',
          priority: 'immediate',
          payload: { thread_id: THREAD, text: 'one sec', bubble_type: 'reflex' },
        },
      },
    ]);
    slow.open();
    expect(await socket.showing(4)).toEqual(['one sec', 'ooh figs', 'they are on it', 'enjoy']);
    model.onAnswer(say('first\n\nsecond'));
    await relay.say('hi');
    await socket.showing(6);
    const types = socket.shown.map(({ payload }) => payload.bubble_type);
    expect(types).toEqual(['reflex', 'reflex', 'burst', 'burst', 'normal', 'normal']);

    await socket.close();
    expect((await relay.post(body)).body).toEqual(SILENT);
    expect((await relay.sync()).commands).toEqual([]);
    expect(await relay.ask('hi')).toEqual(['first', 'second']);
  });

  it('a bubble with no ack holds up no other thread, is waited for only so long, and is not sent again', async () => {
    const { model, relay, socket } = await setUp({ manual: true });
    model.onAnswer(say('one\n\ntwo'));
    await relay.say('hi');
    await relay.say('hi', { thread: 'another' });
    expect(await socket.showing(2)).toEqual(['one', 'one']);
    await socket.close();
    expect(await (await relay.connect()).showing(2)).toEqual(['two', 'two']);

    const hasty = await setUp({ manual: true, env: { EDGE_ACK_TIMEOUT_MS: '20' } });
    hasty.model.onAnswer(say('one\n\ntwo'));
    await hasty.relay.say('hi');
    expect(await hasty.socket.showing(2)).toEqual(['one', 'two']);
  });

  it('a bubble that the agent failed to show is logged, and the next one goes', async () => {
    const { server, model, relay, socket } = await setUp({ manual: true });
    model.onAnswer(say('one\n\ntwo'));
    await relay.say('hi');
    await socket.showing(1);
    socket.ack(socket.shown[0], 'failed', 'Messages is not running');
    expect(await socket.showing(2)).toEqual(['one', 'two']);
    expect(server.logs).toContainEqual(expect.objectContaining({ level: 40, bubble: 'b_1' }));
  });

  it('a reminder goes out unasked', async () => {
    const { notify, socket } = await setUp();
    await notify('Reminder: figs');
    expect(await socket.showing(1)).toEqual(['Reminder: figs']);
  });

  it('a yes counts only once the question has been acked', async () => {
    const { model, relay, socket, door, chat } = await setUp({
      manual: true,
      env: { REFLEX_REACTIONS: 'off' },
    });
    model.onPlan(call('door_open'));
    await relay.say('open the door');
    await socket.showing(1);
    await relay.say('yes');
    expect((await chat.view()).state).toBe('awaiting_approval');
    socket.ack(socket.shown[0]);
    await socket.ping();
    await relay.say('yes');
    await door.started();
  });
});

describe('a stop drops the rest of a burst', () => {
  it('during its delay', async () => {
    const { model, relay, socket, chat } = await setUp({
      env: { MIN_BURST_DELAY_MS: '600000', DEFAULT_BURST_DELAY_MS: '600000', MAX_BURST_DELAY_MS: '600000' },
    });
    model.onAnswer(say('wow\n\none\n\ntwo'));
    await relay.say('hi');
    await socket.showing(1);
    expect(await relay.say('stop')).toEqual(SILENT);
    expect(await socket.showing(2)).toEqual(['wow', STOPPING]);
    expect((await chat.ended()).state).toBe('cancelled');
  });

  it.each([
    ['its own speaker', 'Ana', STOPPING],
    ['no other speaker', 'Bo', 'two'],
  ])('behind an ack, after its turn has ended, for %s', async (_whom, sender, next) => {
    const { model, relay, socket, chat } = await setUp({ manual: true, env: IMPATIENT });
    model.onAnswer(say('one\n\ntwo'));
    await relay.say('hi', { sender: 'Ana' });
    await chat.ended();
    await socket.showing(1);
    model.onAnswer(say('as you wish'));
    await relay.say('stop', { sender });
    socket.ack(socket.shown[0]);
    expect(await socket.showing(2)).toEqual(['one', next]);
  });
});

it('"hold on" keeps what waits behind an ack after its turn has ended, until the next message', async () => {
  const { model, relay, socket, chat } = await setUp({ manual: true, env: IMPATIENT });
  model.onAnswer(say('one\n\ntwo'));
  await relay.say('hi');
  await chat.ended();
  await socket.showing(1);
  await relay.say('hold on');
  socket.ack(socket.shown[0]);
  expect(await socket.showing(2)).toEqual(['one', (await chat.bubble('reflex')).text]);
  socket.ack(socket.shown[1]);
  await relay.say('go on');
  expect((await socket.showing(3))[2]).toBe('two');
});

describe("an older agent's socket", () => {
  it('gets the refused bubble and the later ones as schedule_message, with a gap', async () => {
    const { model, relay, socket } = await setUp({
      generation: 'older',
      env: { EDGE_SCHEDULE_GAP_MS: '100' },
    });
    model.onAnswer(say('one\n\ntwo\n\nthree'));
    await relay.say('hi twospeed', { group: true });
    await socket.showing(3);
    expect(socket.frames.map(({ data }) => data?.command_type)).toEqual([
      'send_message_now',
      ...Array<string>(3).fill('schedule_message'),
    ]);
    const payloads = socket.shown.map(({ payload }) => payload);
    expect(payloads).toEqual(
      ['one', 'two', 'three'].map((message_text) => ({
        thread_id: THREAD,
        message_text,
        is_group: true,
        send_at: expect.stringMatching(/^\d{4}-.*Z$/),
      })),
    );
    const [first, second] = payloads.map(({ send_at }) => Date.parse(String(send_at)));
    expect(second! - first!).toBeGreaterThan(90);
  });

  it('gets only the later bubbles that way when it refuses one after the wait for its ack', async () => {
    const { model, relay, socket, notify } = await setUp({
      manual: true,
      env: { EDGE_ACK_TIMEOUT_MS: '20' },
    });
    model.onAnswer(say('first'));
    await relay.say('hi');
    await socket.showing(1);
    await notify('second');
    await socket.showing(2);
    socket.ack(socket.shown[0], 'failed', 'Unknown command type: send_message_now');
    await socket.ping();
    await notify('third');
    expect(await socket.showing(3)).toEqual(['first', 'second', 'third']);
    expect(socket.shown.map(({ command_type }) => command_type)).toEqual([
      'send_message_now',
      'send_message_now',
      'schedule_message',
    ]);
  });

  it('loses what waits behind the gap to a stop', async () => {
    const { model, relay, socket, chat } = await setUp({
      generation: 'older',
      env: { EDGE_SCHEDULE_GAP_MS: '600000' },
    });
    model.onAnswer(stall('one\n\ntwo\n\nthr'));
    await relay.say('hi');
    await chat.bubble('reply', 1);
    await socket.showing(1);
    await relay.say('stop');
    await chat.ended();
    await socket.close();
    expect(socket.texts).toEqual(['one']);
    expect((await relay.sync()).commands).toEqual([]);
  });
});

describe('a socket', () => {
  it('answers a ping, passes over frames that it does not know, and closes on one that is too large', async () => {
    const { socket } = await setUp();
    for (const frame of ['{', 'null', '7', '{"type":"status"}', '{"type":"command_ack","data":null}'])
      socket.ws.send(frame);
    await socket.ping();
    expect(socket.frames).toEqual([{ type: 'pong' }]);
    socket.ws.send('x'.repeat(70_000));
    expect(await socket.closed).toBe(1009);
  });

  it('closes with 1012 at shutdown, and the next gets no stale filler and nothing twice', async () => {
    const { server, model, relay, socket, chat, notify } = await setUp({ manual: true });
    await notify('Reminder: figs');
    await socket.showing(1);
    model.onPlan(stall());
    await relay.say(REQUEST);
    await model.planAt(0);
    await server.restart();
    expect(await socket.closed).toBe(1012);
    await chat.ended();
    expect(chat.texts('reflex')).toEqual(['one sec']);
    expect(await (await relay.connect()).showing(1)).toEqual(['ok']);
  });

  it("takes the place of its agent's earlier one", async () => {
    const { relay, socket } = await setUp();
    const newer = await relay.connect();
    expect(await socket.closed).toBe(1000);
    await relay.say('hi');
    expect(await newer.showing(1)).toEqual(['ok']);
  });

  it('keeps that place when the earlier one is slow to be stored', async () => {
    const { server, relay } = await setUp();
    const presence = server.app.get(SocketPresence);
    const [register, slow] = [presence.register.bind(presence), gate()];
    let stored = Promise.resolve();
    jest
      .spyOn(presence, 'register')
      .mockImplementationOnce((...socket) => (stored = slow.pass().then(() => register(...socket))));
    const [earlier, newer] = [await relay.connect(), await relay.connect()];
    await earlier.closed;
    slow.open();
    await stored;
    await relay.say('hi');
    expect(await newer.showing(1)).toEqual(['ok']);
  });

  it('takes over from a request that was open when it came', async () => {
    const { model, relay, socket } = await setUp();
    await socket.close();
    const slow = gate();
    model.onAnswer(say('here').after(slow));
    const open = relay.say('where is it');
    await slow.reached;
    const later = await relay.connect();
    expect(await open).toEqual(SILENT);
    slow.open();
    expect(await later.showing(1)).toEqual(['here']);
  });

  it('that has gone silent is closed, and answers go back to responses', async () => {
    const { relay, socket } = await setUp({ autoPong: false, env: { EDGE_HEARTBEAT_MS: '20' } });
    expect(await socket.closed).toBe(1006);
    expect(await relay.ask('hi')).toEqual(['ok']);
  });

  itOnSqlite(
    'that the database says is elsewhere keeps bubbles out of responses, until a start finds it dead',
    async () => {
      const { server, relay, socket, chat } = await setUp({ env: IMPATIENT });
      await socket.close();
      await server.app.get(SocketPresence).register(relay.agentId, 'on another instance');
      expect(await relay.say('hi')).toEqual(SILENT);
      await chat.ended();
      expect((await relay.sync()).commands).toEqual([]);
      await server.restart();
      expect(await relay.ask('hi')).toEqual(['ok', 'ok']);
    },
  );
});
