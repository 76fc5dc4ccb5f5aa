import type { MessageProperties, Options } from 'amqplib';
import type { LoggedEvent } from '../conversation/log/log-events';
import type { Incoming } from './messages';

// Peers define the bodies, so twospeed's own metadata goes in the AMQP properties.

const APP = 'twospeed:';

export function propertiesOf(event: LoggedEvent, queuePrefix: string): Options.Publish {
  return {
    persistent: true,
    contentType: 'application/json',
    appId: APP + queuePrefix,
    messageId: String(event.cursor),
    type: event.type === 'bubble' ? event.kind : event.type,
  };
}

export function originOf(
  { appId, messageId, type }: MessageProperties,
  queuePrefix: string,
): Pick<Incoming, 'sender' | 'noticeCursor'> {
  if (appId !== APP + queuePrefix) return { sender: String(appId).startsWith(APP) ? 'twospeed' : 'other' };
  const cursor = Number(messageId);
  return {
    sender: 'self',
    noticeCursor: type === 'notice' && Number.isSafeInteger(cursor) ? cursor : undefined,
  };
}
