import type { Options } from 'amqplib';
import type { BrokerSettings } from '../../config/settings/broker';
import type { Log } from '../runtime/log';
import type { Session } from './session';

const MAX_QUEUED_MESSAGES = 10_000;
const MAX_QUEUED_BYTES = 256 * 1024 * 1024;
const PRECONDITION_FAILED = 406;

/**
 * Tried in order. A new queue is classic. One from an earlier release was declared with no type, so it has none, or
 * whichever was the broker's default then.
 */
const QUEUE_TYPES = [{ 'x-queue-type': 'classic' }, {}, { 'x-queue-type': 'quorum' }];

type QueueOptions = Omit<Options.AssertQueue, 'arguments'> & { readonly arguments: object };

const BOUNDED = { 'x-max-length': MAX_QUEUED_MESSAGES, 'x-max-length-bytes': MAX_QUEUED_BYTES };

/** One queue. Its keys share it so that their messages are handled in the order they were published. */
export interface Subscription {
  readonly queue: string;
  readonly exchange: string;
  /** Whether twospeed creates the exchange. If not, it must already exist. */
  readonly ownsExchange: boolean;
  /** It also takes Nest's packets, and replies to a sender that asks. */
  readonly speaksNest?: boolean;
  /** For each routing key, the pattern of its handler. */
  readonly routes: ReadonlyMap<string, string>;
}

export const deadLetterQueue = ({ queuePrefix }: BrokerSettings): string => `${queuePrefix}.dead`;

export async function declareTopology(
  session: Session,
  subscriptions: readonly Subscription[],
  settings: BrokerSettings,
  log: Log,
): Promise<void> {
  const dead = deadLetterQueue(settings);
  // The result is ignored: an existing queue with other arguments still takes dead letters.
  await openQueue(session, dead, { arguments: BOUNDED });
  // The broker's TTL expires old messages, because the peers' timestamps have no time zone.
  const options: QueueOptions = {
    messageTtl: settings.maxAgeMs,
    deadLetterExchange: '',
    deadLetterRoutingKey: dead,
    arguments: { ...BOUNDED, 'x-single-active-consumer': true },
  };
  for (const { queue, exchange, ownsExchange, routes } of subscriptions) {
    await session.onChannel(async (channel) => {
      await (ownsExchange ? channel.assertExchange(exchange, 'topic') : channel.checkExchange(exchange));
      if (!(await declareQueue(session, queue, options))) {
        log.warn(
          { queue },
          'This queue keeps its earlier RMQ_MAX_AGE_MS until a start finds it empty and unused. A quorum queue must be deleted by hand',
        );
      }
      for (const key of routes.keys()) await channel.bindQueue(queue, exchange, key);
    });
  }
}

/**
 * A queue's arguments cannot change, so one that is empty and unused is deleted and declared again. @returns whether
 * the queue now has these arguments.
 */
async function declareQueue(session: Session, queue: string, options: QueueOptions): Promise<boolean> {
  if (await openQueue(session, queue, options)) return true;
  // A quorum queue has no conditional delete, and the broker refuses one by closing the whole connection.
  const removed = await session
    .onSecondConnection((channel) => channel.deleteQueue(queue, { ifEmpty: true, ifUnused: true }))
    .then(
      () => true,
      () => false,
    );
  return removed && openQueue(session, queue, options);
}

/** @returns false if the queue exists and differs in an argument other than its type. */
async function openQueue(session: Session, queue: string, options: QueueOptions): Promise<boolean> {
  for (const type of QUEUE_TYPES) {
    const typed = { ...options, arguments: { ...options.arguments, ...type } };
    try {
      await session.onChannel((channel) => channel.assertQueue(queue, typed));
      return true;
    } catch (error) {
      if ((error as { code?: unknown }).code !== PRECONDITION_FAILED) throw error;
    }
  }
  return false;
}
