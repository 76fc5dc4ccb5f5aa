import type { Approval } from '../../authority/approval';
import type { HistoryEntry } from '../../reasoner/deliberation';
import type { Handoff } from '../../reflex';
import { quoted } from '../../skills/response-agent/briefing';

// What the models are told of things that nobody said in the conversation.

export const HANDOVER_NOTES = {
  staff: 'Staff took the conversation over here. Do not act on what came before unless they ask again.',
  agent:
    'Staff handed the conversation back here. Do not act on what was said to them unless they ask again.',
};

const RESUMED =
  'That is their earlier request again, as its wait for approval is over. What was said since has been dealt with.';

/** It repeats the request, which may have left the history during the wait. */
export function resumeNote({ turn_id: turnId, messages }: Handoff): HistoryEntry {
  const resumes = messages.map(({ speaker_name: name, text }) => ({ name, text }));
  return { kind: 'note', turnId, text: RESUMED, resumes };
}

/** It names the request, as it can come in the middle of another turn. */
export function reasonNote({ state, byStaff, action, reason }: Approval): string {
  const who = byStaff ? 'A member of staff' : 'They';
  return quoted(`${who} ${state === 'granted' ? 'approved' : 'declined'} this, and gave a reason:`, [
    { request: action, reason },
  ]).join('\n');
}
