import Sqlite from 'better-sqlite3';
import { Gate } from '../../src/authority/gate-rule';
import { ValawaiController } from '../../src/valawai/valawai.controller';
import { brokerIs, describeWithBroker, errorsOf, readiness, useBroker } from '../support/broker';
import { departures } from '../support/broker-contract';
import { until } from '../support/peer';
import { ON_POSTGRES } from '../support/postgres';

describeWithBroker('the RabbitMQ transport', () => {
  const rig = useBroker();

  it('dead-letters each bad body with its reason, logs none of its text, and handles the next', async () => {
    const { server, peer, log } = await rig.start({ env: { MAX_BODY_BYTES: '500', MAX_TEXT_CHARS: '50' } });
    const { TEXT_INTERFACE_KEY: dialogue, REFLECTIONS_INTERFACE_KEY: reflections } = peer.env;
    const bad: [key: string, body: string | Buffer, reason: string][] = [
      [dialogue, 'private words', 'not valid JSON'],
      [dialogue, '', 'must be a JSON object'],
      [dialogue, Buffer.from([0x22, 0xc3, 0x22]), 'not valid JSON'],
      [dialogue, '["private"]', 'must be a JSON object'],
      [dialogue, '{"text":"private"}', 'speaker is required'],
      [dialogue, '{"speaker":"HUMAN","text":7}', 'text must be a string'],
      [dialogue, '{"speaker":"HUMAN","text":" "}', 'not blank'],
      [dialogue, JSON.stringify({ speaker: 'HUMAN', text: 'private '.repeat(10) }), 'MAX_TEXT_CHARS'],
      [dialogue, JSON.stringify({ speaker: 'HUMAN', text: 'private '.repeat(9000) }), 'MAX_BODY_BYTES'],
      [reflections, '{"version":"0.0.1"}', 'text is required'],
    ];
    for (const [key, body] of bad) await peer.send(key, body);
    await peer.say('a good line');
    expect(await log.until('message')).toMatchObject({ text: 'a good line' });

    for (const [key, body, reason] of bad) {
      const { content, headers } = await peer.deadLetter();
      expect(headers).toMatchObject({ 'x-reason': expect.stringContaining(reason), 'x-routing-key': key });
      expect(content.equals(Buffer.from(body))).toBe(true);
      expect(departures('dead', 'letter', headers, 'headers')).toEqual([]);
      expect(server.logs).toContainEqual(expect.objectContaining({ reason: headers['x-reason'] }));
    }
    expect(JSON.stringify(server.logs)).not.toContain('private');
    await server.app.close();
    expect(await peer.waiting('valawai')).toBe(0);
    await server.boot();
  });

  it('serves HTTP while the broker is down at start, logs that once, and connects by itself', async () => {
    const { peer, proxy } = rig;
    proxy.cut();
    const server = await rig.boot();
    expect(await server.chat().ask('hello')).toEqual(['ok']);
    expect(await readiness(server)).toMatchObject({ status: 'ready', broker: 'down' });
    await until(() => proxy.attempts >= 4);
    expect(errorsOf(server)).toMatchObject([{ msg: expect.stringContaining('cannot be reached') }]);

    proxy.restore();
    await brokerIs('up', server);
    await peer.say('hello');
    await until(() => peer.reflections[0]);
  });

  it('loses no line that is published during an outage', async () => {
    const { server, peer, proxy, log } = await rig.start();
    proxy.cut();
    await brokerIs('down', server);
    const texts = Array.from({ length: 40 }, (_, index) => `line ${index}`);
    await Promise.all(texts.map((text) => peer.say(text)));
    proxy.restore();
    await log.until('message', undefined, 39);
    expect(log.of('message').map(({ text }) => text)).toEqual(texts);
    await until(() => peer.reflections[0]);
  });

  // It locks the SQLite file.
  (ON_POSTGRES ? it.skip : it)(
    'keeps lines in order, unacknowledged, while the database cannot be written',
    async () => {
      const { server, peer, log } = await rig.start();
      const other = new Sqlite(server.databasePath);
      other.exec('begin immediate');
      await peer.say('one');
      await peer.say('two');
      await until(() => errorsOf(server)[0]);
      other.close();
      await log.until('message', undefined, 1);
      expect(log.of('message').map(({ text }) => text)).toEqual(['one', 'two']);
      expect(await peer.waiting('dead')).toBe(0);
    },
  );

  it('never takes a line that has waited past RMQ_MAX_AGE_MS, also when that has been changed', async () => {
    const { server, peer, proxy, log } = await rig.start();
    await server.restart({ RMQ_MAX_AGE_MS: '1000' });
    await brokerIs('up', server);
    proxy.cut();
    await until(async () => (await peer.channel.checkQueue(`${peer.prefix}.valawai`)).consumerCount === 0);
    await peer.say('yesterday');
    const { reason, headers } = await peer.deadLetter();
    expect(reason).toBe('expired');
    expect(departures('dead', 'letter', headers, 'headers')).toEqual([]);
    proxy.restore();
    await brokerIs('up', server);
    await peer.say('today');
    expect(await log.until('message')).toMatchObject({ text: 'today' });
  });

  it('keeps a queue that has lines in it when RMQ_MAX_AGE_MS changes, and says so', async () => {
    const { server, peer, log } = await rig.start();
    await server.app.close();
    await peer.say('waiting');
    await server.boot({ RMQ_MAX_AGE_MS: '60000' });
    expect(await log.until('message')).toMatchObject({ text: 'waiting' });
    expect(server.logs.filter(({ msg }) => msg.includes('RMQ_MAX_AGE_MS'))).toHaveLength(1);
  });

  it.each([
    ['no type', {}, 60_000, 0],
    ['the quorum type', { 'x-queue-type': 'quorum' }, 60_000, 0],
    ['the quorum type and another age limit', { 'x-queue-type': 'quorum' }, 90_000, 2],
  ])(
    'opens queues that were made with %s, and takes what waits in them',
    async (_name, type, messageTtl, warnings) => {
      const { channel, prefix, env } = rig.peer;
      const bounded = { 'x-max-length': 10_000, 'x-max-length-bytes': 256 * 1024 * 1024, ...type };
      await channel.assertQueue(`${prefix}.dead`, { arguments: bounded });
      for (const name of ['valawai', 'events']) {
        await channel.assertQueue(`${prefix}.${name}`, {
          messageTtl,
          deadLetterExchange: '',
          deadLetterRoutingKey: `${prefix}.dead`,
          arguments: { ...bounded, 'x-single-active-consumer': true },
        });
      }
      await channel.bindQueue(`${prefix}.valawai`, 'amq.topic', env.TEXT_INTERFACE_KEY);
      await rig.peer.say('waiting');
      const { server, log } = await rig.start({ env: { RMQ_MAX_AGE_MS: '60000', RMQ_EVENTS: 'true' } });
      expect(await log.until('message')).toMatchObject({ text: 'waiting' });
      expect(server.logs.filter(({ msg }) => msg.includes('RMQ_MAX_AGE_MS'))).toHaveLength(warnings);
      expect(errorsOf(server)).toEqual([]);
    },
  );

  it('logs wrong credentials once, and shows the password nowhere', async () => {
    const server = await rig.boot({
      env: { RMQ_URL: `amqp://guest:not-the-one@127.0.0.1:${rig.proxy.port}` },
    });
    await until(() => rig.proxy.attempts >= 3);
    expect(errorsOf(server)).toMatchObject([{ msg: expect.stringContaining('password') }]);
    const config = await server.request('GET', '/v1/config');
    expect(JSON.stringify([server.logs, config.text, await readiness(server)])).not.toContain('not-the-one');
  });

  it('logs a missing exchange once, does not create it, and starts when it appears', async () => {
    const { peer, proxy } = rig;
    const exchange = `${peer.prefix}.shared`;
    const server = await rig.boot({ env: { EXCHANGE: exchange } });
    await until(() => proxy.attempts >= 3);
    expect(errorsOf(server)).toMatchObject([
      { msg: expect.stringContaining('EXCHANGE'), cause: expect.stringContaining(exchange) },
    ]);
    expect(await readiness(server)).toMatchObject({ broker: 'down' });
    await peer.channel.assertExchange(exchange, 'topic');
    await brokerIs('up', server);
  });

  it('declares its queue again when someone deletes it', async () => {
    const { server, peer, proxy, log } = await rig.start();
    await peer.channel.deleteQueue(`${peer.prefix}.valawai`);
    await until(() => proxy.attempts > 1);
    await brokerIs('up', server);
    await peer.say('hello');
    expect(await log.until('message')).toMatchObject({ text: 'hello' });
  });

  it('gives every line to one of two instances that share its queues', async () => {
    const { peer, log } = await rig.start();
    const second = await rig.start();
    for (const text of ['one', 'two', 'three', 'four']) await peer.say(text);
    await log.until('message', undefined, 3);
    expect((await second.log.sync()).events).toEqual([]);
  });

  it.each([
    ['declares no lane', undefined, 'declares no lane'],
    ['is not for the broker', { lane: 'deliberative', access: 'admin' }, 'Forbidden'],
  ])('has the guards refuse a handler that %s', async (_, rule, reason) => {
    const handler = Reflect.get(ValawaiController.prototype, 'line');
    const declared: unknown = Reflect.getMetadata(Gate.KEY, handler);
    const { peer, log } = await rig.start();
    Reflect.defineMetadata(Gate.KEY, rule, handler);
    try {
      await peer.say('hello');
      expect((await peer.deadLetter()).reason).toContain(reason);
    } finally {
      Reflect.defineMetadata(Gate.KEY, declared, handler);
    }
    expect((await log.sync()).events).toEqual([]);
  });
});
