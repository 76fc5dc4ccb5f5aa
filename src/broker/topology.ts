import type { Channel, ChannelModel, Options } from 'amqplib';
import type { BrokerSettings } from '../../config/settings/broker';
import type { Log } from '../runtime/log';

const MAX_QUEUED_MESSAGES = 10_000;
const MAX_QUEUED_BYTES = 256 * 1024 * 1024;
const PRECONDITION_FAILED = 406;

const BOUNDED = { 'x-max-length': MAX_QUEUED_MESSAGES, 'x-max-length-bytes': MAX_QUEUED_BYTES };

/** One queue. Its keys share it so that their messages are handled in the order they were published. */
export interface Subscription {
  readonly queue: string;
  readonly exchange: string;
  /** Ours to create. Anyone else's must be there already. */
  readonly ownsExchange: boolean;
  /** For each routing key, the pattern of its handler. */
  readonly routes: ReadonlyMap<string, string>;
}

export const deadLetterQueue = ({ queuePrefix }: BrokerSettings): string => `${queuePrefix}.dead`;

export async function declareTopology(
  connection: ChannelModel,
  subscriptions: readonly Subscription[],
  settings: BrokerSettings,
  log: Log,
): Promise<void> {
  const dead = deadLetterQueue(settings);
  await onChannel(connection, (channel) => channel.assertQueue(dead, { arguments: BOUNDED }));
  // The broker ages messages, because the peers' timestamps have no zone.
  const options: Options.AssertQueue = {
    messageTtl: settings.maxAgeMs,
    deadLetterExchange: '',
    deadLetterRoutingKey: dead,
    arguments: { ...BOUNDED, 'x-single-active-consumer': true },
  };
  for (const { queue, exchange, ownsExchange, routes } of subscriptions) {
    await onChannel(connection, async (channel) => {
      await (ownsExchange ? channel.assertExchange(exchange, 'topic') : channel.checkExchange(exchange));
      if (!(await declareQueue(connection, queue, options))) {
        log.warn(
          { queue },
          'This queue keeps its earlier RMQ_MAX_AGE_MS until a start finds it empty and unused',
        );
      }
      for (const key of routes.keys()) await channel.bindQueue(queue, exchange, key);
    });
  }
}

/** A queue's arguments cannot change, so it is made anew where nothing would be lost. @returns whether it has them. */
async function declareQueue(
  connection: ChannelModel,
  queue: string,
  options: Options.AssertQueue,
): Promise<boolean> {
  const allowed = (job: (channel: Channel) => Promise<unknown>): Promise<boolean> =>
    onChannel(connection, job).then(
      () => true,
      (error: unknown) => {
        if ((error as { code?: unknown }).code === PRECONDITION_FAILED) return false;
        throw error;
      },
    );
  const declare = (): Promise<boolean> => allowed((channel) => channel.assertQueue(queue, options));
  const remove = (): Promise<boolean> =>
    allowed((channel) => channel.deleteQueue(queue, { ifEmpty: true, ifUnused: true }));
  return (await declare()) || ((await remove()) && declare());
}

/** The broker closes a channel when it turns a request down, and the request rejects with the same error. */
async function onChannel(
  connection: ChannelModel,
  job: (channel: Channel) => Promise<unknown>,
): Promise<void> {
  const channel = await connection.createChannel();
  channel.on('error', () => undefined);
  await job(channel);
  await channel.close();
}
