// Nest ends the process if this is missing. An import fails the suite instead.
import 'amqp-connection-manager';
import { Controller, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import {
  type ClientProxy,
  ClientProxyFactory,
  EventPattern,
  Payload,
  Transport,
} from '@nestjs/microservices';
import { firstValueFrom, lastValueFrom } from 'rxjs';
import type { LoggedEvent } from '../../src/conversation/log/log-events';
import { describeWithBroker, errorsOf, useBroker } from '../support/broker';
import { departures } from '../support/broker-contract';
import { BROKER_URL, until } from '../support/peer';
import { stall } from '../support/scripted-model';

describeWithBroker('stock Nest messaging', () => {
  const opened: { close(): unknown }[] = [];
  afterEach(() => Promise.all(opened.splice(0).map((each) => each.close())));
  const rig = useBroker();
  const options = () => ({ urls: [BROKER_URL], exchange: rig.peer.env.RMQ_EVENTS_EXCHANGE, wildcards: true });

  async function start(env = {}) {
    const started = await rig.start({ env: { RMQ_EVENTS: 'true', ...env } });
    const client: ClientProxy = ClientProxyFactory.create({ transport: Transport.RMQ, options: options() });
    opened.push(client);
    const send = (event: unknown) => firstValueFrom(client.send<unknown>('in', event));
    return { ...started, client, send };
  }

  it.each([true, false])('gives @EventPattern the events of an emit (noAck: %s)', async (noAck) => {
    const { server, client } = await start();
    const heard: Record<'bubbles' | 'all', LoggedEvent[]> = { bubbles: [], all: [] };
    const listen = async (pattern: string, events: LoggedEvent[]) => {
      @Controller()
      class Listener {
        @EventPattern(pattern)
        take(@Payload() event: LoggedEvent) {
          events.push(event);
        }
      }
      @Module({ controllers: [Listener] })
      class Listening {}
      const queue = { queue: `${rig.peer.prefix}.${pattern}`, queueOptions: { exclusive: true }, noAck };
      const service = await NestFactory.createMicroservice(Listening, {
        transport: Transport.RMQ,
        options: { ...options(), ...queue },
        logger: false,
      });
      opened.push(service);
      await service.listen();
    };
    await listen('out.bubble', heard.bubbles);
    await listen('out.*', heard.all);

    const event = { conversation_id: 'hall', text: 'why is the sky blue', pace: 'none' };
    await lastValueFrom(client.emit('in', event));
    await until(() => heard.all.find((each) => each.type === 'turn' && each.state === 'completed'));
    await until(() => heard.bubbles.find((each) => each.type === 'bubble' && each.kind === 'reply'));
    const { events } = (await server.request<{ events: LoggedEvent[] }>('GET', '/v1/events')).body;
    // This includes the message, which Nest takes for a request because it has an `id`.
    expect(heard.all).toEqual(events);
    expect(heard.bubbles).toEqual(events.filter(({ type }) => type === 'bubble'));
  });

  it('answers a bubble and a handover as HTTP does', async () => {
    const { client } = await start();
    const send = (key: string, body: object) =>
      firstValueFrom(client.send<unknown>(key, { conversation_id: 'hall', ...body }));
    expect(await send('in.handover', { to: 'staff' })).toEqual({ handled_by: 'staff' });
    expect(await send('in.bubble', { text: 'Sam here.', author: 'Sam' })).toEqual({ bubble_id: 'b_1' });
  });

  it('answers a send as HTTP does', async () => {
    const { server, send } = await start();
    const chat = server.chat();
    const event = { id: 'm1', text: 'hello' };
    const answer = await send({ conversation_id: chat.id, ...event });
    expect(answer).toMatchObject({ receipt: { disposition: 'accepted' } });
    expect(answer).toEqual((await chat.post(event)).body);
  });

  it('gives the sender the reason for a refusal, and dead-letters the message', async () => {
    const { server, peer, send } = await start({ MAX_ACTIVE_TURNS: '1', MAX_BODY_BYTES: '1000' });
    server.model.onPlan(stall());
    await server.chat().say('tell me a story');
    const refusals: [event: unknown, reason: string, more?: object][] = [
      [{ conversation_id: 'a' }, 'text is required'],
      ['hello', 'must be a JSON object'],
      [{ conversation_id: 'a', text: 'x'.repeat(1000) }, 'MAX_BODY_BYTES'],
      [{ conversation_id: 'a', text: 'me too' }, 'MAX_ACTIVE_TURNS', { retry_after: 1 }],
    ];
    for (const [event, reason, more] of refusals) {
      const message: unknown = expect.stringContaining(reason);
      await expect(send(event)).rejects.toEqual({ status: 'error', message, ...more });
      expect((await peer.deadLetter()).reason).toContain(reason);
    }
  });

  it('answers a plain publisher as the AsyncAPI document says, and survives a caller that has gone', async () => {
    const { server, peer } = await start();
    const { queue } = await peer.channel.assertQueue('', { exclusive: true });
    const ask = (body: unknown, replyTo: string) =>
      peer.send('in', body, peer.env.RMQ_EVENTS_EXCHANGE, { replyTo, correlationId: 'c1' });
    const event = { conversation_id: 'a', type: 'backchannel' };
    const packet = { pattern: 'in', data: event, id: 'c1' };
    expect(departures('in', 'packet', packet)).toEqual([]);
    await ask(event, `${peer.prefix}.gone`);
    for (const [body, field] of [
      [event, 'response'],
      [packet, 'response'],
      ['{', 'err'],
    ] as const) {
      await ask(body, queue);
      const { content, properties } = await until(() => peer.channel.get(queue, { noAck: true }));
      const answer: unknown = JSON.parse(content.toString());
      expect(answer).toHaveProperty(field);
      expect([properties.correlationId, departures('reply', 'reply', answer)]).toEqual(['c1', []]);
    }
    expect(errorsOf(server)).toEqual([]);
  });
});
