import type { Message } from 'grammy/types';
import type { InboundMessage } from '../../conversation/inbound-event';
import type { Me } from './bot-api';

type Attachment = NonNullable<InboundMessage['attachments']>[number];

/** The first match wins, because an animation also comes as a document, and a venue as a location. */
const ATTACHMENTS = [
  ['photo', { kind: 'image' }],
  ['sticker', { kind: 'image', name: 'sticker' }],
  ['voice', { kind: 'audio' }],
  ['audio', { kind: 'audio' }],
  ['video', { kind: 'video' }],
  ['video_note', { kind: 'video' }],
  ['animation', { kind: 'video' }],
  ['document', { kind: 'file' }],
  ['location', { kind: 'file', name: 'location' }],
  ['contact', { kind: 'file', name: 'contact' }],
  ['poll', { kind: 'file', name: 'poll' }],
] as const satisfies [keyof Message, Attachment][];

export interface Said extends Pick<
  InboundMessage,
  'text' | 'speakerName' | 'group' | 'addressed' | 'replyTo' | 'attachments'
> {
  /** A user, or the chat in whose name an anonymous admin or a channel writes. */
  readonly sender: number;
  readonly command?: string;
}

/** Undefined for what nobody said to this bot, such as "Ana joined", a bot's message or another bot's command. */
export function readMessage(message: Message, me: Me): Said | undefined {
  const { from, sender_chat: asChat, chat } = message;
  const sender = asChat?.id ?? (from?.is_bot ? undefined : from?.id);
  const written = message.text ?? message.caption ?? '';
  const attachments = attachmentsOf(message);
  if (sender === undefined || (!written.trim() && !attachments)) return undefined;

  const [, command, commandFor] = /^\/(\w+)(?:@(\w+))?(?!\S)/.exec(written) ?? [];
  if (commandFor && commandFor.toLowerCase() !== me.username.toLowerCase()) return undefined;
  // Without the mention, "@bot stop" is "stop".
  const mention = new RegExp(String.raw`(?<![\w/])@${me.username}\b[,:]? ?`, 'gi');
  const unnamed = written.replace(mention, '');
  // Every message in a topic is a reply to the one that created the topic.
  const replied = message.reply_to_message?.forum_topic_created ? undefined : message.reply_to_message;
  const group = chat.type !== 'private';
  return {
    sender,
    command: command?.toLowerCase(),
    text: unnamed.trim() || written,
    speakerName: asChat?.title ?? from?.first_name,
    group,
    addressed: !group || unnamed !== written || commandFor !== undefined || replied?.from?.id === me.id,
    replyTo: message.quote?.text ?? replied?.text ?? replied?.caption,
    attachments,
  };
}

function attachmentsOf(message: Message): Attachment[] | undefined {
  const [, attachment] = ATTACHMENTS.find(([field]) => message[field]) ?? [];
  const name = (message.document ?? message.audio ?? message.video)?.file_name;
  return attachment && [{ ...attachment, ...(name && { name }) }];
}
