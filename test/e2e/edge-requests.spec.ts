import { connect } from 'node:net';
import { Conversations } from '../../src/conversation/conversations';
import { ConversationHosts } from '../../src/conversation/hosting/conversation-hosts';
import { eventually } from '../support/eventually';
import { PuppetSkill } from '../support/puppet-skill';
import { Relay, SENDER, SILENT } from '../support/relay';
import { call, gate, say, stall } from '../support/scripted-model';
import { type Env, useServers } from '../support/test-server';

const start = useServers();
const HOLDING = "I'm still working on that.";
const STOPPING = expect.stringContaining('stopping');
const QUESTION = expect.stringMatching(/^OK to .*\?$/);

/** The time-out is far off, so a request that hangs fails its test. */
async function setUp(env: Env = {}, ...skills: PuppetSkill[]) {
  const server = await start({ env: { EDGE_REPLY_TIMEOUT_MS: '600000', ...env }, skills });
  const relay = new Relay(server);
  const notify = (text: string) => server.app.get(Conversations).notify(relay.chat().id, text);
  return { server, model: server.model, relay, notify };
}

describe('a repeated request', () => {
  it('gets the same answer and no second turn, also after a restart', async () => {
    const { server, model, relay } = await setUp();
    model.onAnswer(say('wow\n\nfirst'));
    const body = relay.body('guess what');
    const { text } = await relay.post(body);
    model.onAnswer(say('second'));
    expect((await relay.post(body)).text).toBe(text);
    await server.restart();
    expect((await relay.post(body)).text).toBe(text);
    expect(text).toContain('first');
    expect(model.plans).toHaveLength(1);
  });

  it('shares the answer while the first is still open', async () => {
    const { model, relay } = await setUp();
    const slow = gate();
    model.onAnswer(say('here').after(slow));
    const body = relay.body('where is it');
    const all = [relay.post(body), relay.post(body), relay.post(body)];
    await slow.reached;
    slow.open();
    for (const { body } of await Promise.all(all)) expect(body.reply_text).toBe('here');
    expect((await relay.chat().sync()).of('message')).toHaveLength(1);
  });

  it('gets the answer that was finished after its connection broke', async () => {
    const { server, model, relay } = await setUp();
    const [slow, reset, body] = [gate(), new AbortController(), relay.body('where is it')];
    model.onAnswer(say('here').after(slow));
    const first = relay.post(body, reset.signal);
    await slow.reached;
    reset.abort();
    await expect(first).rejects.toThrow();
    while (!server.logs.some(({ reason }) => String(reason).includes('hung up'))) await relay.sync();
    slow.open();
    await relay.chat().ended();
    expect((await relay.post(body)).body.reply_text).toBe('here');
  });

  it('gets the answer that was finished after a connection broke with it pipelined behind another', async () => {
    const { server, model, relay } = await setUp();
    const [slow, body] = [gate(), JSON.stringify(relay.body('where is it'))];
    model.onAnswer(say('here').after(slow));
    const { hostname, port, host } = new URL(server.url);
    const socket = connect(Number(port), hostname);
    socket.write(
      `GET /v1/conversations/other/events?wait=60 HTTP/1.1\r\nHost: ${host}\r\n\r\n` +
        `POST /edge/message HTTP/1.1\r\nHost: ${host}\r\nX-Edge-Agent-Id: ${relay.agentId}\r\n` +
        `Content-Type: application/json\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
    );
    await slow.reached;
    socket.destroy();
    await eventually(() => server.logs.some(({ reason }) => String(reason).includes('hung up')));
    slow.open();
    await relay.chat().ended();
    expect((await relay.post(JSON.parse(body))).body.reply_text).toBe('here');
  });

  it('is a new message with another time, sender or text, or with no time', async () => {
    const { model, relay } = await setUp();
    const body = relay.body('again');
    const others = [
      { timestamp: 1 },
      { sender: 'Bo' },
      { text: 'more' },
      { timestamp: null },
      { timestamp: null },
    ];
    for (const change of [{}, ...others]) await relay.post({ ...body, ...change });
    expect(model.plans).toHaveLength(6);
  });
});

describe('overlapping requests', () => {
  it('answer a cancel with the reaction and the report, and the cancelled request with nothing', async () => {
    const { model, relay } = await setUp({}, new PuppetSkill('table.book'));
    model.onPlan(call('table_book'), stall());
    const first = relay.say('book a table');
    await model.planAt(1);
    expect(await relay.ask('stop')).toEqual([STOPPING, expect.stringContaining('Already done')]);
    expect(await first).toEqual(SILENT);
  });

  it('give the answer after a steer to the newest', async () => {
    const { model, relay } = await setUp();
    const slow = gate();
    model.onPlan(stall(), say('done').after(slow)).onAnswer(say('sun tomorrow'));
    const first = relay.say('weather today');
    await model.planAt(0);
    const second = relay.ask('sorry, tomorrow');
    expect(await first).toEqual(SILENT);
    slow.open();
    expect(await second).toEqual(['sun tomorrow']);
  });

  it('answer a backchannel at once, and leave the whole answer with the request before', async () => {
    const { model, relay } = await setUp();
    const slow = gate();
    model.onAnswer(say(['one\n\ntw', slow, 'o']));
    const first = relay.ask('count to two');
    await slow.reached;
    expect(await relay.say('mm-hm')).toEqual(SILENT);
    expect((await relay.sync()).commands).toEqual([]);
    slow.open();
    expect(await first).toEqual(['one', 'two']);
  });

  it('acknowledge a pause, hold the answer, and give it to "go on"', async () => {
    const { model, relay } = await setUp();
    const slow = gate();
    model.onAnswer(say(['one\n\ntw', slow, 'o']));
    const first = relay.say('count to two');
    await slow.reached;
    expect(await relay.ask('hold on')).toEqual(['sure, take your time']);
    expect(await first).toEqual(SILENT);
    slow.open();
    expect((await relay.sync()).commands).toEqual([]);
    expect(await relay.ask('go on')).toEqual(['one', 'two']);
  });

  it('in a group, are each answered with their own turn, or at once when they are not for the agent', async () => {
    const { model, relay } = await setUp();
    const slow = gate();
    model.onPlan(say('done').after(slow));
    model.onAnswer(({ body }) => say(JSON.stringify(body).includes('and mine') ? 'for Bo' : 'for Ana'));
    const ana = relay.ask('twospeed, plan my trip', { group: true, sender: 'Ana' });
    await slow.reached;
    const bo = relay.ask('twospeed, and mine', { group: true, sender: 'Bo' });
    await relay.chat().until('message', ({ speaker }) => speaker === 'Bo');
    for (const text of ['anyone for lunch?', 'stop', 'hold on'])
      expect(await relay.say(text, { group: true, sender: 'Cy' })).toEqual(SILENT);
    slow.open();
    expect([await ana, await bo]).toEqual([['for Ana'], ['for Bo']]);
  });
});

describe('an answer that is half written', () => {
  async function halfWritten() {
    const parts = await setUp();
    const rest = gate();
    parts.model.onAnswer(say(['Oslo is snowy.\n\nTickets are $40.\n\nAnd', rest, ' so on.']));
    const open = parts.relay.say('tell me about Oslo');
    await rest.reached;
    const { turn } = parts.server.app.get(ConversationHosts).get(parts.relay.chat().id).conversation!;
    await eventually(() => turn!.toJSON().outbox?.unsent.length === 2);
    parts.model.onAnswer(say('Paris is sunny.'));
    return { ...parts, open };
  }

  it('gives way to the corrected one', async () => {
    const { relay, open } = await halfWritten();
    expect(await relay.ask('sorry, I meant Paris')).toEqual(['Paris is sunny.']);
    expect(await open).toEqual(SILENT);
  });

  it('is not taken as told after a stop', async () => {
    const { model, relay, open } = await halfWritten();
    expect(await relay.ask('stop')).toEqual([STOPPING]);
    expect(await open).toEqual(SILENT);
    expect((await relay.sync()).commands).toEqual([]);
    await relay.say('hello');
    expect(JSON.stringify(model.requests.at(-1)!.body)).not.toContain('$40');
  });
});

describe('an approval', () => {
  it('is asked in the open response, and answered by the next message', async () => {
    const door = new PuppetSkill('door.open', { policy: 'confirm' });
    const { model, relay } = await setUp({}, door);
    model.onPlan(call('door_open')).onAnswer(say('it is open'));
    expect(await relay.ask('open the door')).toEqual([QUESTION]);
    expect(await relay.ask('mm-hm')).toEqual(['Yes or no?']);
    expect(await relay.say('mm-hm')).toEqual(SILENT);
    expect(door.runs).toEqual([]);
    expect(await relay.ask('yes')).toEqual(['it is open']);
    expect(door.runs).toHaveLength(1);
  });

  it('is not granted by a yes that came before the question was handed over', async () => {
    const door = new PuppetSkill('door.open', { policy: 'confirm' });
    const { model, relay } = await setUp({ EDGE_REPLY_TIMEOUT_MS: '50' }, door);
    const slow = gate();
    model.onPlan(call('door_open').after(slow));
    expect(await relay.ask('open the door')).toEqual([HOLDING]);
    slow.open();
    await relay.chat().until('approval');
    expect(await relay.ask('yes')).toEqual([QUESTION]);
    expect(door.runs).toEqual([]);
    await relay.say('yes');
    await door.started();
  });

  it('is not granted by an ok that was still on its way in when the question was logged', async () => {
    const door = new PuppetSkill('door.open', { policy: 'confirm' });
    const { server, model, relay } = await setUp({ EDGE_REPLY_TIMEOUT_MS: '50' }, door);
    const slow = gate();
    model.onPlan(call('door_open').after(slow));
    expect(await relay.ask('open the door')).toEqual([HOLDING]);
    const conversations = server.app.get(Conversations);
    jest.spyOn(conversations, 'post').mockImplementationOnce(async (...event) => {
      slow.open();
      await relay.chat().until('approval');
      return conversations.post(...event);
    });
    expect(await relay.ask('ok')).toEqual([QUESTION]);
    expect(door.runs).toEqual([]);
  });

  describe('whose ack was lost with its socket', () => {
    async function lost() {
      const door = new PuppetSkill('door.open', { policy: 'confirm' });
      const { model, relay } = await setUp({ REFLEX_REACTIONS: 'off' }, door);
      model.onPlan(call('door_open')).onAnswer(say('as you wish'));
      const socket = await relay.connect({ manual: true });
      await relay.say('open the door');
      expect(await socket.showing(1)).toEqual([QUESTION]);
      await socket.close();
      return { relay, door };
    }

    it('is asked again on the next socket after a yes, and then a yes counts', async () => {
      const { relay, door } = await lost();
      const socket = await relay.connect();
      await relay.say('yes');
      expect(await socket.showing(1)).toEqual([QUESTION]);
      await socket.ping();
      expect(door.runs).toEqual([]);
      await relay.say('yes');
      expect(await socket.showing(2)).toEqual([QUESTION, 'as you wish']);
      expect(door.runs).toHaveLength(1);
    });

    it('is asked again in the response to a yes', async () => {
      const { relay, door } = await lost();
      expect(await relay.ask('yes')).toEqual([QUESTION]);
      expect(await relay.ask('yes')).toEqual(['as you wish']);
      expect(door.runs).toHaveLength(1);
    });

    it('is not asked again after a no', async () => {
      const { relay } = await lost();
      expect(await relay.ask('no')).toEqual([expect.not.stringMatching(/^OK to/)]);
    });
  });

  it('is not asked once it is void', async () => {
    const { model, relay } = await setUp(
      { EDGE_REPLY_TIMEOUT_MS: '50' },
      new PuppetSkill('door.open', { policy: 'confirm' }),
    );
    const slow = gate();
    model.onPlan(call('door_open').after(slow));
    await relay.say('open the door');
    slow.open();
    await relay.chat().until('approval');
    expect(await relay.ask('never mind')).toEqual([STOPPING]);
    await relay.chat().ended();
    expect((await relay.sync()).commands).toEqual([]);
  });
});

describe('what comes after its request was answered', () => {
  async function heldUp() {
    const parts = await setUp({ EDGE_REPLY_TIMEOUT_MS: '50' });
    const slow = gate();
    parts.model.onAnswer(say('one\n\ntwo').after(slow));
    expect(await parts.relay.ask('count to two', { group: false })).toEqual([HOLDING]);
    slow.open();
    await parts.relay.chat().ended();
    await parts.server.restart({ EDGE_REPLY_TIMEOUT_MS: '600000' });
    parts.model.onAnswer(say('hello'));
    return parts;
  }

  it('goes at the front of the next response, once', async () => {
    const { relay, notify } = await heldUp();
    await notify('Reminder: figs');
    expect(await relay.ask('hi')).toEqual(['one', 'two', 'Reminder: figs', 'hello']);
    expect(await relay.ask('hi')).toEqual(['hello']);
    expect((await relay.sync()).commands).toEqual([]);
  });

  it('goes by sync, spaced out, once, and to its own agent alone', async () => {
    const { server, relay } = await heldUp();
    expect((await new Relay(server, 'oldest', 'other').sync()).commands).toEqual([]);
    const { commands } = await new Relay(server, 'oldest').sync();
    expect(commands).toMatchObject(
      ['one', 'two'].map((message_text) => ({
        command_type: 'schedule_message',
        payload: { thread_id: `iMessage;-;${SENDER}`, message_text, is_group: false },
      })),
    );
    const [first, second] = commands.map(({ payload }) => Date.parse(String(payload.send_at)));
    expect(second! - first!).toBe(1500);
    expect((await relay.sync()).commands).toEqual([]);
    expect(await relay.ask('hi')).toEqual(['hello']);
  });

  it('goes by a socket that opens later', async () => {
    const { relay } = await heldUp();
    expect(await (await relay.connect()).showing(2)).toEqual(['one', 'two']);
  });

  it('is cut to the length that agents take', async () => {
    const { relay, notify } = await setUp();
    await notify('x'.repeat(6000));
    const { commands } = await relay.sync();
    expect(commands.map(({ payload }) => String(payload.message_text).length)).toEqual([5000, 1000]);
  });
});

describe('an open request', () => {
  it('gets the holding line at shutdown, and its answer after the next start', async () => {
    const { server, model, relay } = await setUp();
    model.onPlan(stall());
    const open = relay.ask('think hard');
    await model.planAt(0);
    await server.restart();
    expect(await open).toEqual([HOLDING]);
    await relay.chat().ended();
    expect((await relay.sync()).commands).toMatchObject([{ payload: { message_text: 'ok' } }]);
  });

  it('ends when its conversation is erased, and brings nothing back', async () => {
    const { server, model, relay, notify } = await setUp();
    await notify('Reminder: figs');
    model.onPlan(stall());
    const open = relay.say('think hard');
    await model.planAt(0);
    await server.request('DELETE', relay.chat().path);
    expect(await open).toEqual(SILENT);
    expect((await relay.sync()).commands).toEqual([]);
    expect((await server.request('GET', '/v1/conversations')).text).not.toContain('edge:');
    expect(await relay.ask('hi')).toEqual(['ok']);
  });

  it('ends when its turn is cancelled from elsewhere', async () => {
    const { model, relay } = await setUp();
    model.onPlan(stall());
    const open = relay.say('think hard');
    await model.planAt(0);
    await relay.chat().send('cancel');
    expect(await open).toEqual(SILENT);
  });
});
