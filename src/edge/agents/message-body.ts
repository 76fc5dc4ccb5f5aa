import { createHash } from 'node:crypto';
import { ATTACHMENT_KINDS, type Attachment, GUEST } from '../../reflex/inputs';
import { MAX_ATTACHMENTS } from '../event.dto';
import { invalid } from '../problem';
import { ValidateBoolean, ValidateString, ValidateStringThat, ValidateThat } from '../validation/decorators';
import { A_NAME, MAX_NAME_CHARS, isName } from '../validation/limits';
import { AN_ID, conversationIdOf, isId } from './address';

/** What iMessage puts in the text where an attachment is. */
const ATTACHMENT_MARK = '\ufffc';

function ValidateTimestamp(description: string): PropertyDecorator {
  return ValidateThat('an ISO time or Unix seconds', (value) => ['string', 'number'].includes(typeof value), {
    optional: true,
    anyOf: [{ type: 'string' }, { type: 'number' }],
    description,
  });
}

export class EdgeMessageDto {
  @ValidateStringThat(AN_ID, isId, { optional: true, example: 'ana' })
  chat_guid?: string;

  @ValidateStringThat(AN_ID, isId, { optional: true, description: 'The older name of `chat_guid`.' })
  thread_id?: string;

  @ValidateString({ optional: true, example: 'I got the job!' })
  text?: string;

  @ValidateString({ optional: true, description: 'The older name of `text`.' })
  filtered_text?: string;

  @ValidateStringThat(`a string of at most ${MAX_NAME_CHARS} characters`, (text) => !text || isName(text), {
    optional: true,
    example: '+15555550100',
  })
  sender?: string;

  @ValidateTimestamp('ISO or Unix seconds. With it, a repeat is recognised.')
  timestamp?: string | number;

  @ValidateTimestamp('The older name of `timestamp`.')
  original_timestamp?: string | number;

  @ValidateString({ optional: true, description: '`group` for a group.' })
  mode?: string;

  @ValidateBoolean({ optional: true, description: 'The older form of `mode`.' })
  is_group?: boolean;

  @ValidateThat('anything', () => true, {
    optional: true,
    type: 'array',
    items: { type: 'object', additionalProperties: true },
    description: 'Each with `mime_type` and `is_photo`.',
  })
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
  return { agentId, conversationId, id, speaker, text, group, attachments };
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
