import type { MessageProperties, Options } from 'amqplib';
import type { LoggedEvent } from '../conversation/log/log-events';
import type { Incoming } from './messages';

// Peers define the bodies, so twospeed's own metadata goes in the AMQP properties.

const APP = 'twospeed:';
const BUBBLE_ID = 'x-bubble-id';

export function propertiesOf(event: LoggedEvent, queuePrefix: string): Options.Publish {
  return {
    persistent: true,
    contentType: 'application/json',
    appId: APP + queuePrefix,
    messageId: String(event.cursor),
    type: event.type === 'bubble' ? event.kind : event.type,
    ...(event.type === 'bubble' && { headers: { [BUBBLE_ID]: event.bubble_id } }),
  };
}

export function originOf(
  { appId, messageId, type, headers }: MessageProperties,
  queuePrefix: string,
): Pick<Incoming, 'sender' | 'notice'> {
  if (appId !== APP + queuePrefix) return { sender: String(appId).startsWith(APP) ? 'twospeed' : 'other' };
  const cursor = Number(messageId);
  const bubbleId: unknown = headers?.[BUBBLE_ID];
  return {
    sender: 'self',
    notice:
      type === 'notice' && Number.isSafeInteger(cursor)
        ? { cursor, bubbleId: typeof bubbleId === 'string' ? bubbleId : undefined }
        : undefined,
  };
}
