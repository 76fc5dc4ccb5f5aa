import type { MessageProperties } from 'amqplib';
import { isRecord } from '../runtime/shape';
import type { Outgoing, Settled } from './messages';
import type { Session } from './session';

// The bodies that Nest's stock RabbitMQ client and server use.

/** AMQP's limit. amqplib decodes invalid UTF-8 to something longer, which it then throws on. */
const MAX_PROPERTY_BYTES = 255;

/** The `data` of a Nest packet, whose `pattern` is its routing key. Any other body is returned as it is. */
export function unwrapPacket(body: unknown, routingKey: string): unknown {
  return isRecord(body) && body.pattern === routingKey ? body.data : body;
}

/** Plain consumers read the event's own fields, and Nest reads `pattern` and `data`. */
export function withPacket({ exchange, key, body }: Outgoing): Outgoing {
  return { exchange, key, body: { ...body, pattern: key, data: body } };
}

/** Answers a `ClientProxy.send`, or any other message with `replyTo`. */
export function reply(session: Session, properties: MessageProperties, settled: Settled): void {
  const replyTo = usable(properties.replyTo);
  if (!replyTo) return;
  const id = usable(properties.correlationId);
  const outcome =
    settled.kind === 'done'
      ? { response: settled.response }
      : { err: { status: 'error', message: settled.reason, retry_after: settled.retryAfterS } };
  const message = { exchange: '', key: replyTo, body: { id, ...outcome, isDisposed: true } };
  void session.publishJson(message, { correlationId: id, contentType: 'application/json' });
}

function usable(property: unknown): string | undefined {
  return typeof property === 'string' && Buffer.byteLength(property) <= MAX_PROPERTY_BYTES
    ? property
    : undefined;
}
