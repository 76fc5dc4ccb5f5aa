import { createHash, randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { Profiles } from '../../agent/profiles';
import { RETRY_WITHIN_MS } from '../../conversation/delivery/responses';
import type { InboundMessage, RequestTerms } from '../../conversation/inbound-event';
import { newOneTurnId } from '../../conversation/one-turn';
import type { Attachment } from '../../reflex/inputs';
import { shorten } from '../../runtime/shorten';
import { MAX_ATTACHMENTS } from '../event.dto';
import { invalid, mustBe } from '../problem';
import { MAX_NAME_CHARS, checkText, longerThan } from '../validation/limits';
import type { ChatMessageDto, ChatRequestDto } from './openai.dto';

const PREFIX = 'openai:';
const MAX_EARLIER_MESSAGES = 200;
/** OpenAI's own SDKs say that they are retrying, and may first have waited ten minutes. */
const DECLARED_RETRY_WITHIN_MS = 900_000;
const ATTACHMENT_PARTS = new Map<string, Attachment['kind']>([
  ['image_url', 'image'],
  ['input_audio', 'audio'],
  ['video_url', 'video'],
  ['file', 'file'],
]);

export interface ChatRequest {
  readonly conversationId: string;
  readonly message: InboundMessage & { readonly request: RequestTerms };
}

interface Line {
  readonly role: 'user' | 'assistant';
  readonly text: string;
  readonly attachments: readonly Attachment[];
}

/** A chat completion request, as a message to a conversation. @throws Problem naming the field. */
export function readRequest(
  body: ChatRequestDto,
  headers: IncomingHttpHeaders,
  maxChars: number,
  profiles: Profiles,
): ChatRequest {
  const speaker = nameIn('user', body.user);
  const name = nameIn('X-Conversation-Id', headers['x-conversation-id']) ?? speaker;
  const lines = body.messages.flatMap(lineOf);
  const fingerprint = createHash('sha256')
    .update(JSON.stringify([speaker, lines]))
    .digest('base64');
  const newest = lines.pop();
  if (newest?.role !== 'user' || (!newest.text && newest.attachments.length === 0))
    throw invalid({ field: 'messages', detail: 'messages must end with a user message that is not blank' });
  checkText('messages', newest.text, maxChars);

  const id = randomUUID();
  const past = name === undefined ? { earlier: historyIn(lines, maxChars) } : { heard: heardIn(lines) };
  return {
    conversationId: name === undefined ? newOneTurnId() : PREFIX + name,
    message: {
      type: 'message',
      id,
      speaker,
      text: newest.text,
      ...(newest.attachments.length > 0 && { attachments: newest.attachments }),
      pace: body.stream ? 'none' : 'together',
      profile: profiles.names.find((profile) => profile === body.model),
      medium: mediumIn(headers['x-medium']),
      request: { id, fingerprint, retryWithinMs: retryWindow(lines, headers), ...past },
    },
  };
}

function retryWindow(earlier: readonly Line[], headers: IncomingHttpHeaders): number {
  if (Number(headers['x-stainless-retry-count']) > 0) return DECLARED_RETRY_WITHIN_MS;
  // If a person repeats themselves, a client that sends the whole chat sends a longer history, so an identical request
  // is a retry. That needs an earlier user message: every call may begin with the same greeting.
  return earlier.some(({ role }) => role === 'user') ? RETRY_WITHIN_MS : 0;
}

function lineOf({ role, content = '' }: ChatMessageDto): Line | [] {
  if (role !== 'user' && role !== 'assistant') return [];
  const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  const texts = parts.flatMap(({ type, text = '' }) => (type === 'text' ? text : []));
  const kinds = parts.flatMap(({ type }) => ATTACHMENT_PARTS.get(type) ?? []).slice(0, MAX_ATTACHMENTS);
  return { role, text: texts.join('\n').trim(), attachments: kinds.map((kind) => ({ kind })) };
}

function historyIn(lines: readonly Line[], maxChars: number): RequestTerms['earlier'] {
  return lines
    .filter(({ text }) => text)
    .slice(-MAX_EARLIER_MESSAGES)
    .map(({ role, text }) => ({ role, text: shorten(text, maxChars) }));
}

/** What the assistant said since the person last spoke. Undefined if the client sends no history. */
function heardIn(lines: readonly Line[]): string | undefined {
  const since = lines.slice(lines.findLastIndex(({ role }) => role === 'user') + 1);
  return lines.length > 0 ? since.map(({ text }) => text).join(' ') : undefined;
}

function nameIn(field: string, value: string | string[] | undefined): string | undefined {
  const maxChars = MAX_NAME_CHARS - PREFIX.length;
  if (value && longerThan(String(value), maxChars)) throw mustBe(field, `at most ${maxChars} characters`);
  return value ? String(value) : undefined;
}

function mediumIn(header: string | string[] | undefined): InboundMessage['medium'] {
  const medium = header ? String(header).toLowerCase() : undefined;
  if (medium === undefined || medium === 'text' || medium === 'speech') return medium;
  throw mustBe('X-Medium', 'text or speech');
}
