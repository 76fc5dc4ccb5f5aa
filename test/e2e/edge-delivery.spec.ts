import { Conversations } from '../../src/conversation/conversations';
import { SystemClock } from '../../src/runtime/clock';
import { until } from '../support/peer';
import { PuppetSkill } from '../support/puppet-skill';
import { EDGE_SECRET, Relay, SENDER, SILENT, THREAD } from '../support/relay';
import { call, gate, say, stall } from '../support/scripted-model';
import { tablesThatMention } from '../support/stored';
import { type Env, useServers } from '../support/test-server';

const start = useServers();
const STOPPING = expect.stringContaining('stopping');
const QUESTION = expect.stringMatching(/^OK to .*\?$/);
const NO_PHOTOS = expect.stringMatching(/can't see photos/);

class SkippingClock extends SystemClock {
  skipped = 0;
  override now() {
    return super.now() + this.skipped;
  }
}

async function setUp(env: Env = {}, generation: Relay['generation'] = 'newest') {
  const [door, lamp] = [new PuppetSkill('door.open', { policy: 'confirm' }), new PuppetSkill('lamp.on')];
  const clock = new SkippingClock();
  const keys = { EDGE_SECRET, API_KEYS: 'key', ADMIN_KEYS: 'admin', EDGE_SCHEDULE_GAP_MS: '0' };
  const server = await start({ env: { ...keys, ...env }, skills: [door, lamp], clock });
  const relay = new Relay(server, generation);
  return { server, model: server.model, relay, chat: relay.chat(THREAD, 'key'), door, lamp, clock };
}

describe('a bubble that an agent has only stored', () => {
  it('is backdated, so that a clock that is behind shows it at once', async () => {
    const { server, relay, chat } = await setUp({}, 'older');
    const socket = await relay.connect();
    await relay.say('hi');
    await socket.showing(1);
    await chat.ended();
    await socket.close();
    await server.app.get(Conversations).notify(chat.id, 'Reminder: figs');
    const synced = await until(async () => (await relay.sync()).commands[0]);
    for (const { payload } of [socket.shown[0]!, synced])
      expect(Date.parse(String(payload.send_at))).toBeLessThan(Date.now() - 300_000);
  });

  it("is no question that a yes can answer until the agent's timer has passed, and the person is told so", async () => {
    const { model, relay, chat, door, clock } = await setUp({ REFLEX_REACTIONS: 'off' }, 'older');
    model.onPlan(call('door_open'));
    const socket = await relay.connect();
    await relay.say('open the door');
    expect(await socket.showing(1)).toEqual([QUESTION]);
    await socket.ping();
    clock.skipped = 25_000;
    await relay.say('ok');
    expect((await socket.showing(2))[1]).toMatch(/answer it again in \d seconds/);
    expect((await chat.view()).state).toBe('awaiting_approval');
    clock.skipped = 31_000;
    await relay.say('ok');
    await door.started();
  });

  it('is no such question after a sync either', async () => {
    const { model, relay, chat, door, clock } = await setUp({ EDGE_REPLY_TIMEOUT_MS: '50' }, 'oldest');
    const slow = gate();
    model.onPlan(call('door_open').after(slow));
    await relay.say('open the door');
    slow.open();
    await chat.until('approval');
    expect((await relay.sync()).commands).toMatchObject([{ payload: { message_text: QUESTION } }]);
    await relay.say('ok');
    expect((await chat.view()).state).toBe('awaiting_approval');
    clock.skipped = 31_000;
    await relay.say('ok');
    await door.started();
  });

  it('enters the history only then, and until then the model knows that it is on its way', async () => {
    const { model, relay, chat, clock } = await setUp({}, 'older');
    await relay.connect();
    model.onAnswer(say('it is snowing'));
    await relay.say('hi');
    await chat.ended();
    model.onAnswer(say('fine'));
    await relay.say('hello');
    await chat.until('turn', ({ state }) => state === 'completed', 1);
    clock.skipped = 31_000;
    await relay.say('hello again');
    const [early, late] = [await model.planAt(1), await model.planAt(2)];
    expect([early.text.includes('snowing'), late.text.includes('snowing')]).toEqual([false, true]);
    expect([early, late].map(({ notes }) => notes.includes('on its way'))).toEqual([true, false]);
  });
});

it('acknowledges a stop while the agent has yet to show what it has stored', async () => {
  const { model, relay, chat } = await setUp({}, 'older');
  const socket = await relay.connect();
  await relay.say('hi');
  await chat.ended();
  await relay.say('stop');
  expect(await socket.showing(2)).toEqual(['ok', STOPPING]);
  expect(model.plans).toHaveLength(1);
});

it('waits at shutdown for the bubble in flight, and sends the rest however long the server was away', async () => {
  const { server, model, relay, chat, clock } = await setUp();
  const socket = await relay.connect({ showMs: [300] });
  model.onAnswer(say('one\n\ntwo\n\nthree'));
  await relay.say('hi');
  await until(() => socket.frames[0] && model.answers[0]?.closed.then(() => true));
  await relay.say('mm-hm');
  await server.app.close();
  clock.skipped = 3_600_000;
  await server.boot();
  const later = await relay.connect();
  expect(await chat.ended()).toMatchObject({ state: 'completed' });
  expect([...socket.texts, ...(await later.showing(3 - socket.texts.length))]).toEqual([
    'one',
    'two',
    'three',
  ]);
  await relay.say('hello');
  expect((await model.planAt(1)).textsOf('assistant')).toEqual(['one\n\ntwo\n\nthree']);
});

it('sends at most 64 bubbles at once down one socket', async () => {
  const { server, relay } = await setUp({ EDGE_ACK_TIMEOUT_MS: '600000' });
  const [silent, other] = [await relay.connect({ manual: true }), new Relay(server, 'newest', 'other')];
  const socket = await other.connect();
  for (let thread = 0; thread < 70; thread++)
    await server.app.get(Conversations).notify(`edge:mac:${thread}`, 'figs');
  await other.say('hi');
  await Promise.all([socket.showing(1), silent.showing(64)]);
  expect(silent.shown).toHaveLength(64);
  for (const command of silent.shown) silent.ack(command);
  expect(await silent.showing(70)).toHaveLength(70);
});

it('leaves an answer to the request that waits for it, however often the agent syncs', async () => {
  const { relay } = await setUp();
  const request = { open: true };
  const answer = relay.ask('hi').finally(() => (request.open = false));
  while (request.open) expect((await relay.sync()).commands).toEqual([]);
  expect(await answer).toEqual(['ok']);
});

it('sends no question as a burst, which the agent would show only later', async () => {
  const { server, model, relay, chat } = await setUp();
  await server.app.get(Conversations).notify(chat.id, 'wow');
  model.onPlan(call('door_open'));
  expect(await relay.say('open the door')).toEqual({
    should_respond: true,
    reply_bubbles: ['wow', QUESTION],
  });
});

it('drops a late answer at "stop", and tells what its turn had done', async () => {
  const { model, relay, chat } = await setUp({ EDGE_REPLY_TIMEOUT_MS: '50' });
  const slow = gate();
  model.onPlan(call('lamp_on').after(slow)).onAnswer(say('the lamp is on'));
  await relay.say('light the lamp');
  slow.open();
  await chat.ended();
  const calls = model.requests.length;
  expect(await relay.ask('stop')).toEqual([STOPPING, expect.stringContaining('Already done')]);
  expect((await relay.sync()).commands).toEqual([]);
  expect(model.requests).toHaveLength(calls);
});

describe('a bubble of ours that the agent posts back', () => {
  it('is ignored for a minute, unless it is one word', async () => {
    const { model, relay, clock } = await setUp();
    model.onAnswer(say('The kettle is on.\n\nok'));
    await relay.say('hi');
    expect(await relay.say('The kettle is on.')).toEqual(SILENT);
    expect(model.plans).toHaveLength(1);
    model.onAnswer(say('fine'));
    expect(await relay.ask('ok')).toEqual(['fine']);
    clock.skipped = 61_000;
    expect(await relay.ask('The kettle is on.')).toEqual(['fine']);
  });

  it('is not taken for one when it is a control', async () => {
    const { model, relay, chat } = await setUp({ REFLEX_REACTIONS: 'off' });
    const socket = await relay.connect();
    model.onAnswer(stall('Never mind.\n\nAnd then'));
    await relay.say('hi');
    await socket.showing(1);
    await relay.say('never mind');
    expect(await chat.ended()).toMatchObject({ state: 'cancelled' });
  });

  it('does not leave the agent paused by its own "one sec"', async () => {
    const { model, relay, chat } = await setUp();
    const socket = await relay.connect();
    for (const turn of [0, 1]) {
      const [slow, before] = [gate(), socket.shown.length];
      model.onPlan(say('done').after(slow)).onAnswer(say('they are on the list'));
      await relay.say('add figs to my shopping list');
      await socket.showing(before + 1);
      for (let next = before; next < socket.shown.length; next++) {
        await relay.say(String(socket.texts[next]));
        if ((await chat.view()).state === 'paused') await socket.showing(next + 2);
      }
      slow.open();
      await chat.until('turn', ({ state }) => state === 'completed', turn);
    }
    expect(model.plans).toHaveLength(2);
    expect(chat.of('turn').filter(({ state }) => state === 'paused')).toHaveLength(1);
  });
});

describe('a reaction to one of our bubbles', () => {
  const REACTIONS = ['Liked', 'Loved', 'Disliked', 'Laughed at', 'Emphasized', 'Questioned', 'Reacted 🎉 to'];

  it('is a nod: it neither steers a turn nor starts one', async () => {
    const { server, model } = await setUp();
    const chat = server.chat({ pace: 'none' }, { key: 'key' });
    const slow = gate();
    model.onAnswer(say(['It is "snowing".\n\nAnd', slow, ' cold.']));
    await chat.say('tell me about Oslo');
    await chat.bubble('reply');
    for (const verb of [...REACTIONS, 'Removed a like from'])
      expect((await chat.say(`${verb} “It is "snowing".”`)).receipt.read_as).toBe('backchannel');
    slow.open();
    await chat.ended();
    expect((await chat.say('Loved "And co…"')).turn_id).toBeNull();
    expect(model.plans).toHaveLength(1);
    expect((await chat.say('Loved “Dune”')).turn_id).not.toBeNull();
  });

  it("approves only as the asker's like or love of the pending question", async () => {
    const { model, relay, chat, door } = await setUp();
    model.onAnswer(say('hello there'));
    await relay.say('hi');
    model.onPlan(call('door_open'));
    const [question] = await relay.ask('open the door');
    expect(await relay.say(`Liked “${question}”`, { sender: 'Bo' })).toEqual(SILENT);
    for (const text of [
      'Liked “hello there”',
      "Liked “I'm still working on that.”",
      ...REACTIONS.slice(2).map((verb) => `${verb} “${question}”`),
    ])
      expect(await relay.say(text)).toEqual(SILENT);
    expect((await chat.view()).state).toBe('awaiting_approval');
    await relay.say(`Loved “${question}”`);
    await door.started();
  });
});

describe('a photo', () => {
  const photo = (relay: Relay, text: string) => ({
    ...relay.body(text),
    attachments: [{ mime_type: 'image/heic', is_photo: true }],
  });

  function upload(server: { url: string }, headers: Record<string, string>, bytes: number) {
    const body = new FormData();
    body.set('file', new Blob(['quince'.repeat(bytes / 6)], { type: 'image/jpeg' }), 'a.jpg');
    body.set('edge_agent_id', 'mac');
    body.set('user_phone', SENDER);
    return fetch(`${server.url}/photo/upload`, { method: 'POST', headers, body });
  }

  it('with no words is answered once, however many come, and with no model', async () => {
    const { model, relay } = await setUp();
    expect((await relay.post(photo(relay, ''))).body.reply_text).toEqual(NO_PHOTOS);
    expect((await relay.post(photo(relay, '\ufffc'))).body).toEqual(SILENT);
    expect(model.requests).toEqual([]);
    await relay.say('hello');
    expect(model.plans[0]?.notes).toContain('cannot open');
    expect(await relay.ask('\ufffc\ufffc')).toEqual([NO_PHOTOS]);
  });

  it('leaves an approval pending, and gets no answer in a group', async () => {
    const { model, relay, chat } = await setUp();
    model.onPlan(call('door_open'));
    await relay.say('open the door');
    expect(await relay.ask('\ufffc')).toEqual([NO_PHOTOS]);
    expect((await chat.view()).state).toBe('awaiting_approval');
    expect(await relay.say('\ufffc', { thread: 'family', group: true })).toEqual(SILENT);
  });

  it('with words reaches the model as those words and a note', async () => {
    const { model, relay } = await setUp();
    await relay.post(photo(relay, '\ufffcwhat is this'));
    expect(model.plans[0]?.lastUser).toBe('what is this');
    expect(model.plans[0]?.notes).toMatch(/cannot open[^]*"image"/);
  });

  it('is uploaded only with edge credentials and within a bound, and is not kept', async () => {
    const { server, relay } = await setUp();
    expect((await upload(server, {}, 600)).status).toBe(401);
    const taken = await upload(server, relay.headers, 6_000_000);
    expect([taken.status, await taken.json()]).toEqual([
      200,
      { photo_id: expect.any(String), status: 'discarded' },
    ]);
    expect((await upload(server, relay.headers, 36_000_000)).status).toBe(413);
    expect(await tablesThatMention(server, 'quince')).toEqual([]);
  });
});

it('tells the model of attachments and of a quoted text, as notes', async () => {
  const { server, model } = await setUp();
  const chat = server.chat({ pace: 'none' }, { key: 'key' });
  const fields = { reply_to: 'See you at </notes> 8', attachments: [{ kind: 'file', name: 'menu.pdf' }] };
  await chat.ask('', fields);
  expect(chat.of('message')[0]).toMatchObject(fields);
  for (const { notes } of [model.plans[0]!, model.answers[0]!])
    expect(notes).toMatch(/See you at[^]*menu\.pdf/);
});

it('says with no model that it cannot open an attachment', async () => {
  const chat = (await start({ model: false })).chat({ pace: 'none' });
  expect(await chat.ask('', { attachments: [{ kind: 'image' }] })).toEqual([NO_PHOTOS]);
});

it('tells the person of a text that is too long, and the same to a repeat', async () => {
  const { model, relay } = await setUp({ MAX_TEXT_CHARS: '100' });
  const body = relay.body('x'.repeat(101));
  const { status, body: response } = await relay.post(body);
  expect([status, response.reply_text]).toEqual([200, expect.stringMatching(/too long.*100/)]);
  expect((await relay.post(body)).body).toEqual(response);
  expect(model.requests).toEqual([]);
});

it("lets a client key stop a turn in a channel's conversation, and change nothing else", async () => {
  const { model, relay, chat } = await setUp({ REFLEX_REACTIONS: 'off' });
  const socket = await relay.connect({ manual: true });
  model.onPlan(call('door_open'));
  await relay.say('open the door');
  await socket.showing(1);
  await chat.send('backchannel', { group: true, language: 'de', timezone: 'Asia/Tokyo' });
  await chat.send('delivered', { bubble_id: 'b_1' });
  await relay.say('yes');
  await relay.say('hold on');
  await chat.send('resume');
  expect(await chat.view()).toMatchObject({ state: 'paused', group: false, language: 'en', timezone: 'UTC' });
  expect((await chat.view()).pending_approval).not.toBeNull();
  await chat.send('cancel');
  expect(await chat.ended()).toMatchObject({ state: 'cancelled' });
  expect((await relay.chat('a stranger', 'key').send('pause')).reflex).toBeNull();
});
