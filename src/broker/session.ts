import type { Channel, ChannelModel, ConfirmChannel, ConsumeMessage, Options } from 'amqplib';
import { abortWith } from '../runtime/abort-with';
import { type Clock, within } from '../runtime/clock';
import type { Outgoing } from './messages';

const CONNECT_TIMEOUT_MS = 10_000;
const CONFIRM_TIMEOUT_MS = 60_000;
const CLOSE_TIMEOUT_MS = 1000;
/** A dead connection is detected after two missed heartbeats. RMQ_URL may set another interval. */
const HEARTBEAT_S = 10;
const MAX_UNSETTLED_MESSAGES = 16;
/** One subscriber's full queue can refuse a message that the others took. Endless retries would flood the others. */
export const MAX_REFUSED_SENDS = 3;

export type Confirmation = 'confirmed' | 'refused' | 'lost';

/** One connection and its channel. Any failure ends the session, so reconnecting is the only recovery needed. */
export class Session {
  private readonly ending = new AbortController();
  /** Aborts when the session is over, with the cause as its reason. */
  readonly signal: AbortSignal = this.ending.signal;
  private readonly socket = new AbortController();
  private connection: ChannelModel | undefined;
  private channel: ConfirmChannel | undefined;

  constructor(
    private readonly address: string,
    private readonly clock: Clock,
  ) {}

  async open(): Promise<void> {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- a host's Jest cannot run `import()`
    const { connect } = require('amqplib') as typeof import('amqplib');
    const url = new URL(this.address);
    if (!url.searchParams.has('heartbeat')) url.searchParams.set('heartbeat', String(HEARTBEAT_S));
    // Without `noDelay`, each small message waits some 40 ms for the peer's TCP acknowledgement.
    const options = { noDelay: true, timeout: CONNECT_TIMEOUT_MS, signal: this.socket.signal };
    this.connection = await connect(url.href, options);
    const end = (error?: Error): void => this.end(error ?? new Error('The connection closed'));
    this.connection.on('error', end).on('close', end);
    this.channel = (await this.connection.createConfirmChannel()).on('error', end);
    await this.channel.prefetch(MAX_UNSETTLED_MESSAGES);
  }

  /** Uses a temporary channel, because the broker closes a channel when it refuses a request on it. */
  async onChannel(job: (channel: Channel) => Promise<unknown>): Promise<void> {
    if (!this.connection) throw new Error('The session is not open');
    const channel = await this.connection.createChannel();
    await job(channel.on('error', () => undefined));
    await channel.close();
  }

  /** Runs a job on a second connection, whose loss does not end this one. */
  async onSecondConnection(job: (channel: Channel) => Promise<unknown>): Promise<void> {
    const other = new Session(this.address, this.clock);
    const unlink = abortWith(other.socket, this.signal);
    try {
      await other.open();
      await other.onChannel(job);
    } finally {
      unlink();
      await other.close();
    }
  }

  async consume(queue: string, take: (message: ConsumeMessage) => void): Promise<void> {
    await this.channel?.consume(queue, (message) => {
      if (message) take(message);
      else this.end(new Error(`The queue ${queue} was deleted`));
    });
  }

  /** The broker redelivers any message that is unacknowledged when the session ends. */
  ack(message: ConsumeMessage): void {
    void this.attempt((channel) => channel.ack(message));
  }

  async unbind(queue: string, exchange: string, key: string): Promise<void> {
    await this.attempt((channel) => channel.unbindQueue(queue, exchange, key));
  }

  /** Messages go out in the order of the calls. */
  async publish(
    exchange: string,
    key: string,
    content: Buffer,
    options: Options.Publish,
  ): Promise<Confirmation> {
    const confirmed = await this.attempt(async (channel) => {
      const answer = new Promise<boolean>((resolve) => {
        channel.publish(exchange, key, content, options, (error) => resolve(!error));
      });
      const inTime = await within(this.clock, CONFIRM_TIMEOUT_MS, answer);
      if (inTime === undefined) throw new Error('The broker has stopped confirming messages');
      return inTime;
    });
    if (confirmed) return 'confirmed';
    return this.signal.aborted ? 'lost' : 'refused';
  }

  publishJson({ exchange, key, body }: Outgoing, options: Options.Publish): Promise<Confirmation> {
    return this.publish(exchange, key, Buffer.from(JSON.stringify(body)), options);
  }

  end(cause: unknown): void {
    this.ending.abort(cause);
  }

  async close(): Promise<void> {
    // Close the channel first, or the connection could close before the last acknowledgements are sent.
    const closeInOrder = async (): Promise<void> => {
      await this.channel?.close().catch(() => undefined);
      await this.connection?.close().catch(() => undefined);
    };
    await within(this.clock, CLOSE_TIMEOUT_MS, closeInOrder());
    this.socket.abort();
  }

  private async attempt<T>(job: (channel: ConfirmChannel) => T | Promise<T>): Promise<T | undefined> {
    try {
      return this.channel && !this.signal.aborted ? await job(this.channel) : undefined;
    } catch (error) {
      this.end(error);
      return undefined;
    }
  }
}
