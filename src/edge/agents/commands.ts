import { randomUUID } from 'node:crypto';
import type { Conversations } from '../../conversation/conversations';
import { addressOf } from './address';
import type { Parcel } from './thread-state';

export interface Command {
  readonly command_id: string;
  readonly command_type: 'send_message_now' | 'schedule_message';
  readonly priority: 'immediate';
  readonly payload: object;
}

/** `unknown_command`: the agent is too old for `send_message_now`, and showed nothing. */
export type Ack = 'completed' | 'failed' | 'unknown_command';

export function ackOf(succeeded: boolean, error: unknown): Ack {
  if (succeeded) return 'completed';
  return typeof error === 'string' && error.startsWith('Unknown command type') ? 'unknown_command' : 'failed';
}

export function sendNow(conversationId: string, { text, bubbleType }: Parcel): Command {
  const thread_id = addressOf(conversationId)?.threadId;
  return command('send_message_now', { thread_id, text, bubble_type: bubbleType });
}

/** The form that older agents and sync need. Made ready before a bubble is taken, so that nothing can fail after. */
export async function scheduler(
  conversations: Conversations,
  conversationId: string,
): Promise<(text: string, at: number) => Command> {
  const view = await conversations.view(conversationId);
  if ('kind' in view) throw new Error(`The conversation is unavailable: ${view.reason}`);
  const thread = { thread_id: addressOf(conversationId)?.threadId, is_group: view.group };
  return (text, at) =>
    command('schedule_message', { ...thread, message_text: text, send_at: new Date(at).toISOString() });
}

function command(type: Command['command_type'], payload: object): Command {
  return { command_id: randomUUID(), command_type: type, priority: 'immediate', payload };
}
