import { sql } from 'kysely';
import { Database } from '../../src/store/database';
import { Deployment } from '../support/deployment';
import { eventually } from '../support/eventually';
import { PuppetSkill } from '../support/puppet-skill';
import { connectFor } from '../support/raw-http';
import { Relay } from '../support/relay';
import { call, gate, say, stall } from '../support/scripted-model';
import { useServers } from '../support/test-server';
import { VirtualClock, settle } from '../support/virtual-clock';

const start = useServers();

it('answers each of 2,000 new connections, and a stop on another before most of them', async () => {
  const deployment = await Deployment.create('sqlite', { MAX_ACTIVE_TURNS: '200' });
  try {
    deployment.model.onRequest(() => stall());
    const server = await deployment.start();
    const chat = server.chat({}, { id: 'first' });
    await chat.say('tell me a story');
    const statuses: (number | undefined)[] = [];
    const post = (id: string, text: string) =>
      connectFor(`${server.url}/v1/conversations/${id}/events`, { body: { text } });

    // Frozen, so that all of them are there at once however slowly this process connects.
    server.freeze();
    const burst = Array.from({ length: 2000 }, async (_, index) => {
      statuses.push((await post(`burst-${index}`, 'tell me a story')).resume().statusCode);
    });
    const stop = post('first', 'stop');
    await settle();
    server.thaw();

    expect((await stop).resume().statusCode).toBe(202);
    expect(statuses.length).toBeLessThan(1000);
    await Promise.all(burst);
    expect(new Set(statuses)).toEqual(new Set([202, 503]));
    expect(await chat.ended()).toMatchObject({ state: 'cancelled' });
  } finally {
    await deployment.close();
  }
}, 180_000);

it('is not ready while the database is full, and is again with no traffic once there is room', async () => {
  const server = await start();
  const pragma = (pages: number) =>
    sql.raw(`pragma max_page_count = ${pages}`).execute(server.app.get(Database));
  await server.chat().ask('hello');
  await pragma(1);
  expect(await server.request('GET', '/ready')).toMatchObject({ status: 503, body: { database: 'down' } });
  expect((await server.chat().post({ text: 'a'.repeat(16_000) })).status).toBe(503);
  expect((await server.request('GET', '/health')).status).toBe(200);

  await pragma(1_000_000);
  expect(await server.request('GET', '/ready')).toMatchObject({ status: 200, body: { database: 'up' } });
  expect((await server.request('GET', '/v1/conversations')).body.conversations).toHaveLength(1);
});

it('refuses a body that nests too deeply, also where unknown fields are ignored', async () => {
  const server = await start();
  const body = `{"text": "hi", "extra": ${'['.repeat(50_000)}${']'.repeat(50_000)}}`;
  for (const path of ['/v1/conversations/a/events', '/edge/message']) {
    const { status, text } = await server.request('POST', path, body);
    expect([status, text]).toEqual([400, expect.stringContaining('32 levels')]);
  }
});

describe('with more messages than the model can take', () => {
  it('refuses the rest before acknowledging them, on each route, and completes all that it took', async () => {
    const server = await start({ env: { MODEL_MAX_CONCURRENCY: '2' } });
    const thinking = gate();
    server.model.onRequest(() => say('ok').after(thinking));
    const chats = Array.from({ length: 100 }, () => server.chat());
    const answers = await Promise.all(chats.map((chat) => chat.post({ text: 'tell me a story' })));
    const relay = new Relay(server);
    const refused = [
      ...answers.filter(({ status }) => status !== 202),
      await relay.post(relay.body('hello')),
    ];
    expect(refused).toHaveLength(100 - 64 + 1);
    for (const { status, headers, text } of refused) {
      expect([status, headers.get('retry-after')]).toEqual([503, '5']);
      expect(text).toContain('MODEL_MAX_CONCURRENCY');
    }

    thinking.open();
    for (const chat of chats.filter((_, index) => answers[index]!.status === 202))
      expect(await chat.ended()).toMatchObject({ state: 'completed' });
    expect(await server.chat().ask('tell me a story')).toEqual(['ok']);
  }, 90_000);

  it("does not hold the wait in the model's queue against a turn, however long", async () => {
    const clock = new VirtualClock();
    const hour = '3600000';
    const env = { MODEL_MAX_CONCURRENCY: '1', MODEL_FIRST_TOKEN_TIMEOUT_MS: hour, TURN_TIMEOUT_MS: '10000' };
    const server = await start({ clock, env });
    const thinking = gate();
    server.model.onRequest(() => say('ok').after(thinking));
    const chats = [server.chat({ pace: 'none' }), server.chat({ pace: 'none' })];
    for (const chat of chats) await chat.say('tell me a story');
    await clock.advance(0);
    await thinking.reached;
    await clock.advance(300_000);
    thinking.open();
    for (const chat of chats) {
      await eventually(() => clock.advance(0).then(async () => (await chat.view()).state === 'idle'));
      expect([(await chat.ended()).state, chat.texts('reply')]).toEqual(['completed', ['ok']]);
    }
  });

  it('counts no turn that waits for a person', async () => {
    const server = await start({ env: { MODEL_MAX_CONCURRENCY: '1' } });
    server.model.onRequest(() => stall());
    const chats = Array.from({ length: 32 }, () => server.chat());
    for (const chat of chats) await chat.say('tell me a story');
    expect((await server.chat().post({ text: 'me too' })).status).toBe(503);
    await chats[0]!.send('pause');
    await server.chat().say('me too');
  });
});

it('takes controls, steers and the answer to an approval when it takes nothing else', async () => {
  const skill = new PuppetSkill('door.unlock', { policy: 'confirm' });
  const server = await start({
    skills: [skill],
    env: { MAX_ACTIVE_TURNS: '1', MAX_MESSAGES_PER_MINUTE: '2' },
  });
  server.model.onPlan(stall(), call('door_unlock'), stall());
  const [chat, idle] = [server.chat(), server.chat()];
  await chat.say('open the window');
  await server.model.planAt(0);
  expect((await idle.post({ text: 'me too' })).status).toBe(503);
  expect(await idle.say('stop')).toMatchObject({ receipt: { read_as: 'cancel' }, turn_id: null });

  await chat.say('no, unlock the door');
  await chat.until('approval');
  await chat.say('yes');
  await chat.until('skill', ({ status }) => status === 'success');
  expect((await chat.post({ text: 'one more thing' })).status).toBe(429);
  for (const words of ['hold on', 'go on', 'stop']) await chat.say(words);
  expect(await chat.ended()).toMatchObject({ state: 'cancelled' });
});
