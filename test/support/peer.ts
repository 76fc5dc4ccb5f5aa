import { randomUUID } from 'node:crypto';
import { type Channel, type ChannelModel, type ConfirmChannel, type Options, connect } from 'amqplib';
import type { LoggedEvent } from '../../src/conversation/log/log-events';
import { type Find, eventually } from './eventually';

export const BROKER_PORT = Number(process.env.TEST_RMQ_PORT ?? 5672);
export const BROKER_URL = `amqp://127.0.0.1:${BROKER_PORT}`;

const GIVE_UP_AFTER_MS = 20_000;

export interface Body {
  readonly speaker?: string;
  readonly text: string;
  readonly timestamp: string;
}

/** Waits until `find` gives something. */
export const until = <T>(find: Find<T>) => eventually(find, GIVE_UP_AFTER_MS, 5);

/** Plays the other VALAWAI components as the Python ones behave, on keys and queues that nobody else has. */
export class Peer {
  readonly prefix = `test-${randomUUID()}`;
  readonly env = {
    RMQ_URL: BROKER_URL,
    RMQ_QUEUE_PREFIX: this.prefix,
    RMQ_EVENTS_EXCHANGE: `${this.prefix}.native`,
    TEXT_INTERFACE_KEY: `${this.prefix}.text`,
    REFLECTIONS_INTERFACE_KEY: `${this.prefix}.reflections`,
  };
  /** What twospeed has published. */
  readonly lines: Body[] = [];
  readonly reflections: Body[] = [];
  readonly events: { key: string; body: LoggedEvent & { pattern?: string; data?: LoggedEvent } }[] = [];
  onLine: (line: Body) => void = () => undefined;
  /** Removed on closing. */
  readonly prefixes = [this.prefix];
  private sent = 0;

  private constructor(
    private readonly connection: ChannelModel,
    readonly channel: ConfirmChannel,
  ) {}

  static async start() {
    const connection = await connect(BROKER_URL, { noDelay: true });
    const peer = new Peer(connection, await connection.createConfirmChannel());
    await peer.listen();
    return peer;
  }

  get texts() {
    return this.lines.map(({ text }) => text);
  }

  /** With the peers' own timestamp: local time, six decimals, no zone. */
  say(text: string, speaker = 'HUMAN') {
    const timestamp = `2030-01-02T03:04:05.${String(++this.sent).padStart(6, '0')}`;
    return this.send(this.env.TEXT_INTERFACE_KEY, { version: '0.0.1', speaker, text, timestamp });
  }

  reflect(text: string) {
    return this.send(this.env.REFLECTIONS_INTERFACE_KEY, { version: '0.0.1', text });
  }

  post(event: unknown) {
    return this.send('in', event, this.env.RMQ_EVENTS_EXCHANGE);
  }

  /** Resolves once the message is in every queue. A string or a buffer goes as it is. */
  send(key: string, body: unknown, exchange = 'amq.topic', properties: Options.Publish = {}) {
    const raw = typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
    this.channel.publish(exchange, key, Buffer.from(raw), properties);
    return this.channel.waitForConfirms();
  }

  /** Takes the next dead letter. */
  async deadLetter() {
    const { content, properties } = await until(() =>
      this.channel.get(`${this.prefix}.dead`, { noAck: true }),
    );
    const headers: Record<string, unknown> = properties.headers ?? {};
    return { content, headers, reason: headers['x-reason'] ?? headers['x-first-death-reason'] };
  }

  async waiting(queue: 'valawai' | 'events' | 'dead') {
    return (await this.channel.checkQueue(`${this.prefix}.${queue}`)).messageCount;
  }

  async close() {
    const channel: Channel = await this.connection.createChannel();
    for (const prefix of this.prefixes) {
      for (const queue of ['valawai', 'events', 'dead']) await channel.deleteQueue(`${prefix}.${queue}`);
    }
    for (const name of ['native', 'shared']) await channel.deleteExchange(`${this.prefix}.${name}`);
    await this.connection.close();
  }

  private async listen() {
    const { channel, env } = this;
    const { queue } = await channel.assertQueue('', { exclusive: true });
    await channel.assertExchange(env.RMQ_EVENTS_EXCHANGE, 'topic');
    await channel.bindQueue(queue, env.RMQ_EVENTS_EXCHANGE, 'out.*');
    await channel.bindQueue(queue, 'amq.topic', env.TEXT_INTERFACE_KEY);
    await channel.bindQueue(queue, 'amq.topic', env.REFLECTIONS_INTERFACE_KEY);
    await channel.consume(
      queue,
      (message) => {
        // The peer's own messages come back too, and have no properties.
        if (!message?.properties.contentType) return;
        const key = message.fields.routingKey;
        const body = JSON.parse(message.content.toString()) as Body & LoggedEvent;
        if (key === env.REFLECTIONS_INTERFACE_KEY) this.reflections.push(body);
        else if (key !== env.TEXT_INTERFACE_KEY) this.events.push({ key, body });
        else {
          this.lines.push(body);
          this.onLine(body);
        }
      },
      { noAck: true },
    );
  }
}
