import { createHash } from 'node:crypto';
import { GUEST } from '../../reflex/inputs';
import { BOOLEAN, Field, MAX_NAME_CHARS, NAME, STRING, checkText, readFields, stringThat } from '../fields';
import { invalid } from '../problem';
import { ID, conversationIdOf } from './address';

const TIME = {
  allowed: 'an ISO time or Unix seconds',
  valid: (value: unknown) => typeof value === 'string' || typeof value === 'number',
};
const SENDER = stringThat(
  `a string of at most ${MAX_NAME_CHARS} characters`,
  (text) => text === '' || NAME.valid(text),
);

/** The older agents' name for each field, then the newer agents'. */
class MessageBody {
  @Field(ID) thread_id?: string;
  @Field(ID) chat_guid?: string;
  @Field(STRING) filtered_text?: string;
  @Field(STRING) text?: string;
  @Field(TIME) original_timestamp?: string | number;
  @Field(TIME) timestamp?: string | number;
  @Field(BOOLEAN) is_group?: boolean;
  @Field(STRING) mode?: string;
  @Field(SENDER) sender?: string;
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
export function readMessage(agentId: string, body: unknown, maxTextChars: number): EdgeMessage {
  const fields = readFields(MessageBody, body, 'ignore');
  const threadId = fields.chat_guid ?? fields.thread_id;
  if (threadId === undefined)
    throw invalid({ field: 'chat_guid', detail: 'chat_guid or thread_id is required' });
  const conversationId = conversationIdOf({ agentId, threadId });
  if (!NAME.valid(conversationId)) {
    const field = fields.chat_guid ? 'chat_guid' : 'thread_id';
    throw invalid({ field, detail: `edge:<agent id>:<${field}> must be ${NAME.allowed}` });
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
