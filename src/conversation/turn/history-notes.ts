import type { Approval } from '../../authority/approval';
import type { Handoff } from '../../reflex';
import { shorten } from '../../runtime/shorten';
import { quoted } from '../../skills/response-agent/briefing';

// What the models are told of things that nobody said in the conversation.

const MAX_MESSAGES_QUOTED = 4;
const MAX_QUOTE_CHARS = 1000;

export const HANDOVER_NOTES = {
  staff: 'Staff took the conversation over here. Do not act on what came before unless they ask again.',
  agent:
    'Staff handed the conversation back here. Do not act on what was said to them unless they ask again.',
};

/** It quotes the request, which may have left the history during the wait. */
export function resumeNote({ messages }: Handoff): string {
  const texts = messages.slice(-MAX_MESSAGES_QUOTED).map(({ text }) => shorten(text, MAX_QUOTE_CHARS));
  const heading =
    'The wait for approval is over. What was said since has been dealt with. The latest request is this earlier one:';
  return quoted(heading, texts).join('\n');
}

export function reasonNote({ state, byStaff, reason }: Approval): string {
  const who = byStaff ? 'A member of staff' : 'They';
  return quoted(`${who} ${state === 'granted' ? 'approved' : 'declined'} it, and gave this reason:`, [
    reason,
  ]).join('\n');
}
