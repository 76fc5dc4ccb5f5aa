import { Injectable } from '@nestjs/common';
import type { ConversationView } from '../../conversation/conversations';
import type { ApprovalView, CallReference, LoggedEvent, Outcome } from '../../conversation/log/log-events';
import { SkillsRegistry } from '../../skills/skills-registry';

/** What a browser token may read: only what a person should see. */
@Injectable()
export class TokenView {
  constructor(private readonly skills: SkillsRegistry) {}

  /** A type that is not listed here is never shown. */
  events(events: readonly LoggedEvent[]): LoggedEvent[] {
    return events.flatMap((event): LoggedEvent | [] => {
      if (event.type === 'approval') return this.approval(event);
      if (event.type === 'turn')
        return { ...event, outcome: event.outcome && withoutArguments(event.outcome) };
      return ['message', 'receipt', 'bubble', 'handover'].includes(event.type) ? event : [];
    });
  }

  state(view: ConversationView): ConversationView {
    const { pending_approval: pending } = view;
    return { ...view, handoff: null, pending_approval: pending && this.approval(pending) };
  }

  approval<Approval extends ApprovalView>(approval: Approval): Approval {
    const shown = approval.policy === 'confirm' && this.skills.includesInResponseAgent(approval.skill_id);
    const forStaff = { rule: undefined, answered_by: undefined, reason: undefined };
    return { ...approval, ...forStaff, ...(!shown && { arguments: {} }) };
  }
}

/** Blanks the arguments of every call, because an outcome does not say which were under review. */
function withoutArguments({ done, prevented, unknown }: Outcome): Outcome {
  const blank = (call: CallReference): CallReference => ({ ...call, arguments: {} });
  return { done: done.map(blank), prevented: prevented.map(blank), unknown: unknown.map(blank) };
}
