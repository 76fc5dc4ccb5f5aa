import { shorten } from '../runtime/shorten';
import type { ApprovalRequest, ValuesVerdict } from './approval';

// What a person is told of an approval. It is made from records, with no model.

const MAX_QUOTED_VALUES_CHARS = 600;

export function question({ policy, action, inDoubt, values }: ApprovalRequest): string {
  const asks =
    policy === 'review'
      ? `I need approval before I can ${action}. I've asked, and I'll tell you as soon as I hear.`
      : `OK to ${action}?`;
  const warning = inDoubt && "I tried this before and couldn't tell whether it went through.";
  return [warning, values && objection(values), asks].filter(Boolean).join(' ');
}

function objection({ verdict, values }: ValuesVerdict): string | undefined {
  if (verdict === 'clear') return undefined;
  const list = shorten(values.map((value) => `“${value}”`).join(', '), MAX_QUOTED_VALUES_CHARS);
  return verdict === 'against' ? `This may go against ${list}.` : `I couldn't check this against ${list}.`;
}

export function reminder({ policy }: ApprovalRequest): string {
  return policy === 'review' ? "I'm still waiting for approval." : 'Yes or no?';
}

export function expired({ action }: ApprovalRequest): string {
  return `That wasn't approved in time, so I didn't ${action}.`;
}

export function withdrawn({ action }: ApprovalRequest): string {
  return `I'm no longer waiting for approval to ${action}, and I haven't done it.`;
}

export function stillStands({ action }: ApprovalRequest): string {
  return `I'm still waiting for approval to ${action}. Say "stop" again to withdraw that too.`;
}

export function approvedForLater({ action }: ApprovalRequest): string {
  return `I now have approval to ${action}, but I haven't done it yet.`;
}

export function declined({ action }: ApprovalRequest, reason: string | undefined): string {
  return `I didn't ${action}: ${whyDeclined(reason)}.`;
}

export function whyDeclined(reason: string | undefined): string {
  return reason === undefined ? 'it was declined' : `it was declined (“${reason}”)`;
}
