import { randomUUID } from 'node:crypto';
import type { OutgoingBubble } from '../../channels/channel';
import { addressOf } from './address';

/** An agent shows a scheduled message once its own clock has passed `send_at`, and that clock may be behind ours. */
const BACKDATE_MS = 600_000;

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

export function sendNow(conversationId: string, { text, kind, role }: OutgoingBubble): Command {
  const bubble_type = kind === 'reflex' || role === 'opener' ? 'reflex' : (role ?? 'normal');
  return command('send_message_now', { thread_id: addressOf(conversationId)?.threadId, text, bubble_type });
}

/** For older agents and for sync. The agent stores the message, and a timer shows stored messages in order of `at`. */
export function schedule(conversationId: string, text: string, group: boolean, at: number): Command {
  return command('schedule_message', {
    thread_id: addressOf(conversationId)?.threadId,
    is_group: group,
    message_text: text,
    send_at: new Date(at - BACKDATE_MS).toISOString(),
  });
}

function command(type: Command['command_type'], payload: object): Command {
  return { command_id: randomUUID(), command_type: type, priority: 'immediate', payload };
}
