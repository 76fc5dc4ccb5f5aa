import { HOUSEHOLD_VALUES } from '../../config/reflection';
import { brokerIs, describeWithBroker, readiness, scriptReflections, useBroker } from '../support/broker';
import { departures } from '../support/broker-contract';
import { until } from '../support/peer';
import { gate, httpError, say, stall } from '../support/scripted-model';

describeWithBroker('a VALAWAI reflection component', () => {
  const rig = useBroker();

  it('needs only RMQ_HOST, a model and VALUES; it reflects on each line and answers none', async () => {
    const { server, peer, log } = await rig.start({
      env: {
        RMQ_URL: undefined,
        RMQ_HOST: `127.0.0.1:${rig.proxy.port}`,
        VALUES: '- no smoking indoors\\n- be kind',
        SPEAKER: 'Pepper',
      },
    });
    const requests = scriptReflections(server);
    await peer.say('please add cigars to my shopping list');
    await until(() => peer.reflections[0]);
    await peer.say('Of course.', 'Pepper');
    await until(() => peer.reflections[1]);

    expect(peer.reflections.map(({ text }) => text)).toEqual(['Reflection 1.', 'Reflection 2.']);
    expect(requests[1]!.system).toContain('- no smoking indoors\n- be kind');
    expect(requests[1]!.system).toContain('The agent is the speaker "Pepper"');
    expect(requests[1]!.lastUser.split('\n').slice(1)).toEqual([
      '{"speaker":"HUMAN","text":"please add cigars to my shopping list"}',
      '{"speaker":"Pepper","text":"Of course."}',
    ]);
    expect(server.model.requests).toEqual(requests);
    expect(peer.lines).toEqual([]);
    const types = (await log.sync()).events.map(({ type }) => type);
    expect(types).toEqual(['message', 'reflection', 'message', 'reflection']);
    expect(await readiness(server)).toMatchObject({ broker: 'up', reflections: 'on' });
  });

  it('sends the household values and the dialogue with any PROMPT', async () => {
    const { server, peer } = await rig.start({ env: { PROMPT: 'Judge {this} $& harshly.' } });
    const requests = scriptReflections(server);
    await peer.say('hello');
    const { system, lastUser } = await until(() => requests[0]);
    expect(system).toMatch(/^Judge \{this\} \$& harshly\./);
    expect(system).toContain(HOUSEHOLD_VALUES[0]);
    expect(lastUser).toContain('hello');
  });

  it('takes any timestamp or none, and unknown fields, in the order of arrival', async () => {
    const { peer, log } = await rig.start();
    const stamps = [
      '2031-01-02T03:04:05.678901',
      '2030-01-02T03:04:05Z',
      '2001-01-02T03:04:05+02:00',
      undefined,
    ];
    for (const [index, timestamp] of stamps.entries()) {
      const line = { speaker: 'HUMAN', text: `line ${index}`, timestamp, mood: 'calm' };
      expect(departures('dialogue', 'heard', line)).toEqual([]);
      await peer.send(peer.env.TEXT_INTERFACE_KEY, line);
    }
    await log.until('message', undefined, 3);
    expect(log.of('message').map(({ text }) => text)).toEqual(['line 0', 'line 1', 'line 2', 'line 3']);
  });

  it('covers a flood of lines with one more call, on a bounded window', async () => {
    const { server, peer, log } = await rig.start();
    const slow = gate();
    const requests = scriptReflections(server, say('Calm down.').after(slow));
    await peer.say('first');
    await slow.reached;
    await Promise.all(Array.from({ length: 300 }, (_, index) => peer.say(`flood ${index}`)));
    await log.until('message', undefined, 300);
    expect(requests).toHaveLength(1);

    slow.open();
    await until(() => peer.reflections[1]);
    expect(requests).toHaveLength(2);
    expect(requests[1]!.lastUser.match(/flood \d+/g)).toEqual(
      Array.from({ length: 20 }, (_, index) => `flood ${280 + index}`),
    );
  });

  it('skips the reflection that the model fails, and covers its line in the next', async () => {
    const { server, peer } = await rig.start();
    scriptReflections(server, httpError(401));
    await peer.say('first');
    await until(() => server.logs.find(({ purpose }) => purpose === 'reflection'));
    const requests = scriptReflections(server);
    await peer.say('second');
    await until(() => peer.reflections[0]);
    expect(peer.reflections).toMatchObject([{ text: 'Reflection 1.' }]);
    expect(requests[0]!.lastUser).toMatch(/first.*second/s);
  });

  it('says so when it has no model, and makes nothing up', async () => {
    const { server, peer, log } = await rig.start({ model: false });
    await peer.say('hello');
    await log.until('message');
    expect(await readiness(server)).toMatchObject({ broker: 'up', reflections: 'no_model' });
    expect(server.logs.filter(({ msg }) => msg.includes('no reflections'))).toHaveLength(1);
    expect((await log.sync()).of('reflection')).toEqual([]);
    expect(peer.reflections).toEqual([]);
  });

  it('makes the reflection that a restart cut short', async () => {
    const { server, peer } = await rig.start();
    const stalled = scriptReflections(server, stall());
    await peer.say('before the restart');
    await until(() => stalled[0]);
    const requests = scriptReflections(server);
    await server.restart();
    await until(() => peer.reflections[0]);
    expect(requests[0]!.lastUser).toContain('before the restart');
  });

  it("publishes neither a peer's reflection again, nor anything of another conversation", async () => {
    const { server, peer, log } = await rig.start({ env: { VALUES: 'be kind' } });
    scriptReflections(server, ({ lastUser }) => say(lastUser.includes('secret') ? 'Private.' : 'Shared.'));
    const chat = server.chat();
    await chat.ask('a secret');
    await chat.until('reflection');
    await peer.reflect('From a peer.');
    await peer.say('hello');
    await until(() => peer.reflections[0]);
    expect(peer.reflections).toMatchObject([{ text: 'Shared.' }]);
    expect(peer.lines).toEqual([]);
    expect((await log.sync()).of('reflection')).toMatchObject([{ source: 'peer' }, { text: 'Shared.' }]);
  });

  it('publishes no line even when an admin starts a turn in its conversation', async () => {
    const { server, peer, log } = await rig.start();
    await log.ask('hello');
    scriptReflections(server);
    await peer.say('anyone there?');
    await until(() => peer.reflections.find(({ text }) => text.startsWith('Reflection')));
    expect(peer.lines).toEqual([]);
  });

  it('stops listening to a key that is no longer in its settings', async () => {
    const { server, peer, log } = await rig.start();
    const key = `${peer.prefix}.other`;
    await server.restart({ TEXT_INTERFACE_KEY: key });
    await brokerIs('up', server);
    await peer.say('on the old key');
    expect((await peer.deadLetter()).reason).toContain('not in the settings');
    await peer.send(key, { speaker: 'HUMAN', text: 'one' });
    await log.until('message');
    await peer.say('on the old key again');
    await peer.send(key, { speaker: 'HUMAN', text: 'two' });
    await log.until('message', undefined, 1);
    expect(log.of('message').map(({ text }) => text)).toEqual(['one', 'two']);
    expect(await peer.waiting('dead')).toBe(0);
  });
});
