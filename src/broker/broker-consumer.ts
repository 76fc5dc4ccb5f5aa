import { HttpException, Injectable } from '@nestjs/common';
import { RpcException } from '@nestjs/microservices/exceptions';
import type { ConsumeMessage } from 'amqplib';
import { BrokerSettings } from '../../config/settings/broker';
import { ServerSettings } from '../../config/settings/server';
import { parseJson } from '../edge/json-body';
import { retryDelayMs } from '../runtime/back-off';
import { Clock, sleep } from '../runtime/clock';
import { Log } from '../runtime/log';
import { type Incoming, type Refusal, type Settlement, refused } from './messages';
import { reply, unwrapPacket } from './nest-packets';
import { originOf } from './properties';
import type { Session } from './session';
import { type Subscription, deadLetterQueue } from './topology';

const RETRY = { firstMs: 250, longestMs: 1000 };
const SAME_REASON_QUIET_MS = 10_000;
const UNKNOWN_ROUTE = refused('Its exchange and routing key are not in the settings.');
const TOO_OLD = refused('It could not be stored within RMQ_MAX_AGE_MS.');

export type Dispatch = (pattern: string, incoming: Incoming) => Promise<Settlement>;

/** Handles each queue's messages one at a time. A message is acknowledged once it is stored, or else dead-lettered. */
@Injectable()
export class BrokerConsumer {
  private readonly lastOfQueue = new Map<string, Promise<void>>();
  private lastRefusal = { reason: '', at: 0 };

  constructor(
    private readonly settings: BrokerSettings,
    private readonly server: ServerSettings,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  take(session: Session, subscription: Subscription, message: ConsumeMessage, dispatch: Dispatch): void {
    const { queue, exchange, routes, speaksNest } = subscription;
    const { fields } = message;
    const deadline = this.clock.now() + this.settings.maxAgeMs;
    const pattern = fields.exchange === exchange ? routes.get(fields.routingKey) : undefined;

    const settle = async (): Promise<void> => {
      if (pattern === undefined) {
        await this.deadLetter(session, message, UNKNOWN_ROUTE);
        // Remove the binding that earlier settings left, or more such messages would arrive.
        if (fields.exchange) await session.unbind(queue, fields.exchange, fields.routingKey);
        return;
      }
      const handler = ({ body, ...rest }: Incoming): Promise<Settlement> =>
        dispatch(pattern, { ...rest, body: speaksNest ? unwrapPacket(body, fields.routingKey) : body });
      for (let attempt = 0; !session.signal.aborted; attempt++) {
        // An attempt that failed may still have been stored, so the next counts as a redelivery.
        const redelivered = fields.redelivered || attempt > 0;
        const settlement =
          this.clock.now() > deadline ? TOO_OLD : await this.handle(message, redelivered, handler);
        if (settlement.kind !== 'later') {
          if (settlement.kind === 'done') session.ack(message);
          else await this.deadLetter(session, message, settlement);
          if (speaksNest) reply(session, message.properties, settlement);
          return;
        }
        await sleep(this.clock, retryDelayMs(attempt, RETRY), session.signal);
      }
    };
    this.lastOfQueue.set(queue, this.lastOfQueue.get(queue)?.then(settle) ?? settle());
  }

  /** Resolves when no handler is running. */
  async drained(): Promise<void> {
    await Promise.all(this.lastOfQueue.values());
  }

  private async handle(
    { content, properties }: ConsumeMessage,
    redelivered: boolean,
    handler: (incoming: Incoming) => Promise<Settlement>,
  ): Promise<Settlement> {
    const { maxBodyBytes } = this.server;
    const origin = originOf(properties, this.settings.queuePrefix);
    // The body of our own message is not read: only its position in the queue matters.
    const own = origin.sender === 'self';
    if (!own && content.length > maxBodyBytes)
      return refused(`The body is larger than ${maxBodyBytes} bytes (MAX_BODY_BYTES).`);
    let body: unknown;
    try {
      if (!own) body = parseJson(content);
    } catch (error) {
      // The JSON parser's message is not used, because it quotes the body and reasons are logged.
      return refused(error instanceof HttpException ? error.message : 'The body is not valid JSON.');
    }
    try {
      return await handler({ body, redelivered, ...origin });
    } catch (error) {
      // A bad field, or a guard's refusal.
      if (error instanceof HttpException || error instanceof RpcException) return refused(error.message);
      this.log.error({ err: error }, 'A message from the broker hit a fault');
      return refused('Something went wrong on the server. Its log has the cause.');
    }
  }

  /** AMQP cannot attach a reason to a rejection, so a copy with the reason is published instead. */
  private async deadLetter(
    session: Session,
    message: ConsumeMessage,
    { reason, retryAfterS }: Refusal,
  ): Promise<void> {
    const { exchange, routingKey: key } = message.fields;
    const queue = deadLetterQueue(this.settings);
    const headers = {
      'x-reason': reason,
      'x-exchange': exchange,
      'x-routing-key': key,
      ...(retryAfterS && { 'x-retry-after': retryAfterS }),
    };
    if ((await session.publish('', queue, message.content, { headers, persistent: true })) !== 'confirmed') {
      session.end(new Error(`The queue ${queue} took no message`));
      return;
    }
    session.ack(message);

    const at = this.clock.now();
    if (reason === this.lastRefusal.reason && at - this.lastRefusal.at < SAME_REASON_QUIET_MS) return;
    this.lastRefusal = { reason, at };
    this.log.warn({ key, queue, reason }, 'A message from the broker was dead-lettered');
  }
}
