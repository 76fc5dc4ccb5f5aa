import { type Approval, expiryOf } from '../../authority/approval';
import type { Handoff } from '../../reflex';
import type { ApprovalView } from '../log/log-events';

/** The store finds approvals in the log by their first member and their last, so those two keep their places. */
export function approvalView(approval: Approval, { turn_id, speaker }: Handoff): ApprovalView {
  return {
    approval_id: approval.id,
    turn_id,
    speaker,
    skill_id: approval.skillId,
    arguments: approval.arguments,
    policy: approval.policy,
    rule: approval.rule,
    expires_at: new Date(expiryOf(approval)).toISOString(),
    answered_by: approval.answeredBy,
    reason: approval.reason,
    state: approval.state,
  };
}
