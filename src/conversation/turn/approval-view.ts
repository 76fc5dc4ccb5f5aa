import type { Approval } from '../../authority/turn-approvals';
import type { Handoff } from '../../reflex';
import type { ApprovalView } from '../log/log-events';

export function approvalView(approval: Approval, { turn_id, speaker }: Handoff): ApprovalView {
  return {
    approval_id: approval.id,
    turn_id,
    speaker,
    skill_id: approval.skillId,
    arguments: approval.arguments,
    policy: approval.policy,
    expires_at: new Date(approval.askedAt + approval.timeoutMs).toISOString(),
    state: approval.state,
  };
}
