import type { ChannelModel, ConfirmChannel, ConsumeMessage, Options } from 'amqplib';
import { type Clock, within } from '../runtime/clock';

const CONNECT_TIMEOUT_MS = 10_000;
const CONFIRM_TIMEOUT_MS = 60_000;
const CLOSE_TIMEOUT_MS = 1000;
/** A dead connection is detected after two missed heartbeats. RMQ_URL may set another interval. */
const HEARTBEAT_S = 10;
const MAX_UNSETTLED_MESSAGES = 16;

export type Confirmation = 'confirmed' | 'refused' | 'lost';

/** One connection and its channel. Any failure ends the session, so reconnecting is the only recovery needed. */
export class Session {
  private readonly ending = new AbortController();
  /** Aborts when the session is over, with the cause as its reason. */
  readonly signal: AbortSignal = this.ending.signal;
  private readonly socket = new AbortController();
  private connection: ChannelModel | undefined;
  private channel: ConfirmChannel | undefined;

  constructor(private readonly clock: Clock) {}

  async open(address: string): Promise<ChannelModel> {
    const { connect } = await import('amqplib');
    const url = new URL(address);
    if (!url.searchParams.has('heartbeat')) url.searchParams.set('heartbeat', String(HEARTBEAT_S));
    // Without `noDelay`, each small message waits some 40 ms for the peer's TCP acknowledgement.
    const options = { noDelay: true, timeout: CONNECT_TIMEOUT_MS, signal: this.socket.signal };
    const connection = (this.connection = await connect(url.href, options));
    const end = (error?: Error): void => this.end(error ?? new Error('The connection closed'));
    connection.on('error', end).on('close', end);
    this.channel = (await connection.createConfirmChannel()).on('error', end);
    await this.channel.prefetch(MAX_UNSETTLED_MESSAGES);
    return connection;
  }

  /** Runs a job on a second connection, whose loss does not end this one. */
  async onSecondConnection(
    address: string,
    job: (connection: ChannelModel) => Promise<unknown>,
  ): Promise<void> {
    const other = new Session(this.clock);
    const abort = (): void => other.socket.abort();
    this.signal.addEventListener('abort', abort);
    try {
      await job(await other.open(address));
    } finally {
      this.signal.removeEventListener('abort', abort);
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
