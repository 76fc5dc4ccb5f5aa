import { createHash } from 'node:crypto';
import { ATTACHMENT_KINDS, type Attachment, GUEST } from '../../reflex/inputs';
import { MAX_ATTACHMENTS } from '../event.dto';
import { ANY_OBJECT } from '../openapi';
import { invalid } from '../problem';
import { BOOLEAN, OptionalField, type Rule, STRING, stringThat } from '../validation/fields';
import { A_NAME, MAX_NAME_CHARS, isName } from '../validation/limits';
import { AN_ID, conversationIdOf, isId } from './address';

/** What iMessage puts in the text where an attachment is. */
const ATTACHMENT_MARK = '\ufffc';

const THREAD_ID = stringThat(AN_ID, isId);
const SENDER = stringThat(
  `a string of at most ${MAX_NAME_CHARS} characters`,
  (text) => !text || isName(text),
);
const TIME: Rule = {
  allowed: 'an ISO time or Unix seconds',
  valid: (value) => ['string', 'number'].includes(typeof value),
  schema: { anyOf: [{ type: 'string' }, { type: 'number' }] },
};
const UNCHECKED_LIST: Rule = {
  allowed: 'anything',
  valid: () => true,
  schema: { type: 'array', items: ANY_OBJECT },
};
const UNCHECKED_TEXT: Rule = { ...UNCHECKED_LIST, schema: { type: 'string' } };

export class EdgeMessageDto {
  @OptionalField(THREAD_ID, { example: 'ana' }) chat_guid?: string;
  @OptionalField(THREAD_ID, 'The older name of `chat_guid`.') thread_id?: string;
  @OptionalField(STRING, { example: 'I got the job!' }) text?: string;
  @OptionalField(STRING, 'The older name of `text`.') filtered_text?: string;
  @OptionalField(SENDER, { example: '+15555550100' }) sender?: string;
  @OptionalField(TIME, 'ISO or Unix seconds. With it, a repeat is recognised.') timestamp?: string | number;
  @OptionalField(TIME, 'The older name of `timestamp`.') original_timestamp?: string | number;
  @OptionalField(STRING, '`group` for a group.') mode?: string;
  @OptionalField(BOOLEAN, 'The older form of `mode`.') is_group?: boolean;
  @OptionalField(UNCHECKED_TEXT, 'Selects the profile of that name, if there is one.') persona_id?: unknown;
  @OptionalField(UNCHECKED_LIST, 'Each with `mime_type` and `is_photo`. Only the first 32 are taken.')
  attachments?: unknown;
}

export interface EdgeMessage {
  readonly agentId: string;
  readonly conversationId: string;
  /** The same for every repeat. A message with no time has none, and is never a repeat. */
  readonly id: string | undefined;
  readonly speaker: string;
  readonly text: string;
  readonly group: boolean | undefined;
  readonly attachments: readonly Attachment[] | undefined;
  readonly persona: string | undefined;
}

/** @throws Problem naming the field. */
export function readMessage(agentId: string, fields: EdgeMessageDto): EdgeMessage {
  const threadId = fields.chat_guid ?? fields.thread_id;
  if (threadId === undefined)
    throw invalid({ field: 'chat_guid', detail: 'chat_guid or thread_id is required' });
  const conversationId = conversationIdOf({ agentId, threadId });
  if (!isName(conversationId)) {
    const field = fields.chat_guid ? 'chat_guid' : 'thread_id';
    throw invalid({ field, detail: `edge:<agent id>:<${field}> must be ${A_NAME}` });
  }

  const listed: unknown[] = Array.isArray(fields.attachments)
    ? fields.attachments.slice(0, MAX_ATTACHMENTS)
    : [];
  const given = fields.filtered_text ?? fields.text ?? (listed.length > 0 ? '' : undefined);
  if (given === undefined) throw invalid({ field: 'text', detail: 'text or filtered_text is required' });
  const text = given.replaceAll(ATTACHMENT_MARK, '');
  const unlisted = text === given ? undefined : [{ kind: 'file' } as const];
  const attachments = listed.length > 0 ? listed.map(attachmentOf) : unlisted;

  const speaker = fields.sender || GUEST;
  const time = fields.original_timestamp ?? fields.timestamp ?? '';
  // Photos that are sent together have the same time and no text.
  const id = time === '' ? undefined : fingerprint([speaker, time, given, ...(text.trim() ? [] : listed)]);
  const group = fields.mode === undefined ? fields.is_group : fields.mode === 'group';
  const persona = typeof fields.persona_id === 'string' ? fields.persona_id : undefined;
  return { agentId, conversationId, id, speaker, text, group, attachments, persona };
}

function attachmentOf(listed: unknown): Attachment {
  const { mime_type, is_photo } = Object(listed) as Record<string, unknown>;
  const type = typeof mime_type === 'string' ? mime_type : '';
  return {
    kind:
      is_photo === true ? 'image' : (ATTACHMENT_KINDS.find((kind) => type.startsWith(`${kind}/`)) ?? 'file'),
  };
}

function fingerprint(parts: readonly unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('base64url');
}
