import { createHash } from 'node:crypto';
import { GUEST } from '../../reflex/inputs';
import { invalid } from '../problem';
import { ValidateBoolean, ValidateString, ValidateStringThat, ValidateThat } from '../validation/decorators';
import { A_NAME, MAX_NAME_CHARS, checkText, isName } from '../validation/limits';
import { AN_ID, conversationIdOf, isId } from './address';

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
}

export interface EdgeMessage {
  readonly agentId: string;
  readonly conversationId: string;
  /** The same for every repeat. A message with no time has none, and is never a repeat. */
  readonly id: string | undefined;
  readonly speaker: string;
  readonly text: string;
  readonly group: boolean | undefined;
}

/** @throws Problem naming the field. */
export function readMessage(agentId: string, fields: EdgeMessageDto, maxTextChars: number): EdgeMessage {
  const threadId = fields.chat_guid ?? fields.thread_id;
  if (threadId === undefined)
    throw invalid({ field: 'chat_guid', detail: 'chat_guid or thread_id is required' });
  const conversationId = conversationIdOf({ agentId, threadId });
  if (!isName(conversationId)) {
    const field = fields.chat_guid ? 'chat_guid' : 'thread_id';
    throw invalid({ field, detail: `edge:<agent id>:<${field}> must be ${A_NAME}` });
  }

  const textField = fields.filtered_text === undefined ? 'text' : 'filtered_text';
  const text = fields[textField];
  if (text === undefined) throw invalid({ field: 'text', detail: 'text or filtered_text is required' });
  checkText(textField, text, maxTextChars);

  const speaker = fields.sender || GUEST;
  const time = fields.original_timestamp ?? fields.timestamp ?? '';
  const id = time === '' ? undefined : fingerprint([speaker, time, text]);
  const group = fields.mode === undefined ? fields.is_group : fields.mode === 'group';
  return { agentId, conversationId, id, speaker, text, group };
}

function fingerprint(parts: readonly unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('base64url');
}
