import type { ChatCompletionMessageParam as Message } from 'openai/resources/chat/completions';

/** How servers say that the model's chat template wants user and assistant strictly in turn. */
export const WANTS_ALTERNATION = /roles must alternate|unexpected role|expected last role/i;

const NO_REPLY: Message = { role: 'assistant', content: '(no reply)' };
const NO_MESSAGE: Message = { role: 'user', content: '(no message)' };

/**
 * A real conversation does not alternate: people send two texts in a row, stop a turn before its answer, and are
 * sent reminders. This fills the gaps. Such templates leave tool calls and their results out of the count.
 */
export function alternateRoles(messages: readonly Message[]): Message[] {
  const filled: Message[] = [];
  let due: 'user' | 'assistant' = 'user';
  for (const message of messages) {
    const { role } = message;
    if (role === 'user' && due === 'assistant') filled.push(NO_REPLY);
    if (role === 'assistant' && due === 'user') filled.push(NO_MESSAGE);
    if (role === 'user' || role === 'assistant')
      due = role === 'user' || 'tool_calls' in message ? 'assistant' : 'user';
    filled.push(message);
  }
  return filled;
}
