import { BrokerSettings } from '../../config/settings/broker';
import { brokerIs, describeWithBroker, errorsOf, useBroker } from '../support/broker';
import { asyncApi, departures } from '../support/broker-contract';
import { until } from '../support/peer';
import { PuppetSkill } from '../support/puppet-skill';
import { call, say, stall } from '../support/scripted-model';

describeWithBroker('native events over the broker', () => {
  const rig = useBroker();
  const env = { RMQ_EVENTS: 'true' };
  const published = () => rig.peer.events.map(({ body: { pattern, data, ...event } }) => event);
  const toExchange = (key: string, body: object) =>
    rig.peer.send(key, body, rig.peer.env.RMQ_EVENTS_EXCHANGE);

  it('publishes every event of the log in order, of every type that the AsyncAPI document has', async () => {
    const skill = new PuppetSkill('door.unlock', { policy: 'confirm' });
    const { server, peer } = await rig.start({
      env: { ...env, VALUES: 'be kind', VALUES_CHECK: 'true' },
      skills: [skill],
    });
    server.model.onPlan(call('reminders_add_item', { item: 'figs' }), call('door_unlock'));
    server.model.onRequest(({ system }) => (system.includes('go against') ? say('no') : undefined));
    const request = {
      conversation_id: 'hall',
      text: 'unlock the door',
      speaker: 'Ana',
      id: 'm1',
      pace: 'none',
    };
    expect(departures('in', 'event', request)).toEqual([]);
    await peer.post(request);
    await peer.post(request);
    await until(() => published().find((event) => event.type === 'bubble' && event.kind === 'notice'));
    await peer.post({ conversation_id: 'hall', text: 'yes', speaker: 'Ana' });
    await until(() => published().find(({ type }) => type === 'reflection'));
    await toExchange('in.handover', { conversation_id: 'hall', to: 'staff' });
    await until(() => published().find(({ type }) => type === 'handover'));

    expect(skill.runs).toHaveLength(1);
    expect(published().filter(({ type }) => type === 'message')).toHaveLength(2);
    expect(published()).toEqual((await server.request('GET', '/v1/events')).body.events);
    expect(peer.events.map(({ key }) => key)).toEqual(published().map(({ type }) => `out.${type}`));
    expect(peer.events.map(({ key, body }) => [key, body.data])).toEqual(
      published().map((event, index) => [peer.events[index]!.body.pattern, event]),
    );
    expect(new Set(published().map(({ type }) => type))).toEqual(
      new Set(asyncApi.channels.out!.parameters!.type.enum),
    );
  });

  it('dead-letters a message that there is no room for, with the time to wait, and takes the stop behind it', async () => {
    const { server, peer } = await rig.start({ env: { ...env, MAX_ACTIVE_TURNS: '1' } });
    server.model.onPlan(stall());
    const chat = server.chat();
    await chat.say('tell me a story');
    await peer.post({ conversation_id: 'other', text: 'me too' });
    await peer.post({ conversation_id: chat.id, text: 'stop' });
    const { headers, reason } = await peer.deadLetter();
    expect([reason, headers['x-retry-after']]).toEqual([expect.stringContaining('MAX_ACTIVE_TURNS'), 1]);
    expect(await chat.ended()).toMatchObject({ state: 'cancelled' });
  });

  it('dead-letters a body that nests too deeply', async () => {
    const { peer } = await rig.start({ env });
    await peer.post(`{"conversation_id": "a", "text": ${'['.repeat(50_000)}${']'.repeat(50_000)}}`);
    expect((await peer.deadLetter()).reason).toContain('32 levels');
  });

  it('takes a handover and a bubble of staff in order with the messages, and says a repeated id once', async () => {
    const { peer } = await rig.start({ env });
    const handover = { conversation_id: 'hall', to: 'staff' };
    const bubble = { conversation_id: 'hall', text: 'Sam here.', author: 'Sam', id: 's1' };
    expect([
      departures('inHandover', 'handover', handover),
      departures('inBubble', 'bubble', bubble),
    ]).toEqual([[], []]);
    await toExchange('in.handover', handover);
    await peer.post({ conversation_id: 'hall', text: 'anyone there?' });
    await toExchange('in.bubble', bubble);
    await toExchange('in.bubble', bubble);
    await toExchange('in.handover', { ...handover, to: 'agent' });
    await until(() => published().find((event) => event.type === 'handover' && event.to === 'agent'));
    expect(published()).toMatchObject([
      { type: 'handover', to: 'staff' },
      { type: 'message' },
      { type: 'receipt' },
      { type: 'bubble', kind: 'notice', author: 'Sam', text: 'Sam here.' },
      { type: 'handover', to: 'agent' },
    ]);
  });

  it('dead-letters a bubble or a handover that a client key could not send', async () => {
    const { peer } = await rig.start({ env });
    for (const [key, body, reason] of [
      ['in.bubble', { conversation_id: 'a', text: ' ' }, 'text must not be blank'],
      ['in.bubble', { conversation_id: 'edge:a:b', text: 'hi' }, 'belong to that channel'],
      ['in.handover', { conversation_id: 'a', to: 'Sam' }, 'to must be one of'],
      ['in.handover', { conversation_id: 'edge:a:b', to: 'staff' }, 'belong to that channel'],
    ] as const) {
      await toExchange(key, body);
      expect((await peer.deadLetter()).reason).toContain(reason);
    }
    expect(published()).toEqual([]);
  });

  it('takes a typed cancel', async () => {
    const { server, peer } = await rig.start({ env });
    server.model.onPlan(stall());
    const chat = server.chat();
    await chat.say('tell me a story');
    await peer.post({ conversation_id: chat.id, type: 'cancel' });
    expect(await chat.ended()).toMatchObject({ state: 'cancelled' });
  });

  it('dead-letters what HTTP would refuse', async () => {
    const { peer } = await rig.start({ env });
    const malformed: [event: unknown, reason: string][] = [
      [{ text: 'hello' }, 'conversation_id is required'],
      [{ conversation_id: 'a' }, 'text is required'],
      [{ conversation_id: 'a', text: 'hello', colour: 'red' }, '"colour" is not a known field'],
      [null, 'must be a JSON object'],
    ];
    const unwelcome: typeof malformed = [
      [{ conversation_id: 'valawai:dialogue', text: 'hello' }, 'belong to that channel'],
      [{ conversation_id: 'a', text: 'hello', seq: 1 }, 'seq is not higher'],
    ];
    await peer.post({ conversation_id: 'a', text: 'hello', seq: 2 });
    for (const [event, reason] of [...malformed, ...unwelcome]) {
      await peer.post(event);
      expect((await peer.deadLetter()).reason).toContain(reason);
    }
    for (const [event] of malformed) expect(departures('in', 'event', event)).toHaveLength(1);
  });

  it('starts at the end of the log, and catches up in order after an outage and a restart', async () => {
    const { server, peer, proxy } = await rig.start();
    await server.chat().ask('before it was turned on');
    proxy.cut();
    await server.restart(env);
    const chat = server.chat();
    await chat.ask('during the outage');
    await server.restart(env);
    proxy.restore();
    await until(() => peer.events.length >= chat.events.length);
    expect(published()).toEqual(chat.events.map((event) => ({ ...event, conversation_id: chat.id })));
  });

  it('does not count a yes that was sent before the question was published', async () => {
    const skill = new PuppetSkill('door.unlock', { policy: 'confirm' });
    const { server, peer, proxy } = await rig.start({ env, skills: [skill] });
    server.model.onPlan(call('door_unlock'));
    proxy.cut();
    await brokerIs('down', server);
    const chat = server.chat();
    await chat.say('unlock the door');
    await chat.bubble('notice');
    await peer.post({ conversation_id: chat.id, text: 'yes' });
    proxy.restore();
    await chat.until('message', ({ text }) => text === 'yes');
    expect(await chat.view()).toMatchObject({ state: 'awaiting_approval' });
  });

  it("does not repeat itself for ever because one subscriber's queue is full", async () => {
    const { server, peer } = await rig.start({ env });
    const full = { 'x-max-length': 0, 'x-overflow': 'reject-publish' };
    const { queue } = await peer.channel.assertQueue('', { exclusive: true, arguments: full });
    await peer.channel.bindQueue(queue, peer.env.RMQ_EVENTS_EXCHANGE, 'out.message');
    await server.chat().ask('hello');
    await until(() => errorsOf(server)[0]);
    await peer.post({ conversation_id: 'last', type: 'backchannel' });
    await until(() => published().find(({ conversation_id }) => conversation_id === 'last'));
    expect(published().filter(({ type }) => type === 'message')).toHaveLength(3);
  });
});

it('has the default addresses in the AsyncAPI document', () => {
  const { dialogueKey, reflectionsKey, queuePrefix } = new BrokerSettings();
  expect(asyncApi.channels).toMatchObject({
    dialogue: { address: dialogueKey },
    reflections: { address: reflectionsKey },
    dead: { address: `${queuePrefix}.dead` },
  });
});
