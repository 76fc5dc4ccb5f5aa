import { Injectable } from '@nestjs/common';
import { Log, causeOf } from '../runtime/log';
import { Metrics } from '../runtime/metrics';
import type { Policy, SkillResult } from '../skills/skill';
import type { Approval } from './approval';
import { AuditChain, type AuditEntry, type AuditedCall, type Grounds } from './audit-chain';
import type { Capability } from './capability';
import { fingerprint } from './fingerprint';
import type { GatedCall } from './grants';
import type { Refusal, RefusalReason } from './verdict';

/** What a call was decided by: its ruling, or the approval that its ruling asked for. */
export type Basis = { readonly policy: Policy; readonly rule?: string } | Approval;

/** Puts what the gate decides in the audit chain and the metrics. */
@Injectable()
export class GateRecords {
  constructor(
    private readonly audit: AuditChain,
    private readonly metrics: Metrics,
    private readonly log: Log,
  ) {}

  /** The entry joins the commit that records the call's start. */
  grant(capability: Capability, call: GatedCall, basis: Basis): void {
    capability.record(
      this.audit.append({ kind: 'grant', ...audited(capability, call), ...groundsOf(basis) }),
    );
    this.metrics.grants.inc({ skill: call.skillId, policy: basis.policy });
  }

  async refusal(
    capability: Capability | undefined,
    call: GatedCall,
    reason: RefusalReason,
    basis?: Basis,
  ): Promise<Refusal> {
    this.metrics.refusals.inc({ reason });
    await this.put(capability, refusalOf(capability, call, reason, basis));
    return { kind: 'refused', reason };
  }

  /**
   * Refuses a call whose wait has ended with no grant. The entry is stored only if the conversation commits, because a
   * shutdown also ends the wait, and that call is still waiting after the restart.
   */
  async endOfWait(
    capability: Capability,
    call: GatedCall,
    reason: RefusalReason,
    basis?: Basis,
  ): Promise<Refusal> {
    capability.record(this.audit.append(refusalOf(capability, call, reason, basis)));
    if (await capability.committed()) this.metrics.refusals.inc({ reason });
    return { kind: 'refused', reason };
  }

  outcome(capability: Capability, call: GatedCall, status: SkillResult['status']): void {
    void this.put(capability, { kind: 'outcome', ...audited(capability, call), status });
  }

  /** Stores an entry with its conversation's next commit, or by itself if the conversation has closed. */
  private async put(capability: Capability | undefined, entry: AuditEntry): Promise<void> {
    capability?.record(this.audit.append(entry));
    if (await capability?.committed()) return;
    await this.audit.appendAlone(entry).catch((error: unknown) => {
      this.log.error({ entry, cause: causeOf(error) }, 'An audit entry could not be stored');
    });
  }
}

function refusalOf(
  capability: Capability | undefined,
  call: GatedCall,
  reason: RefusalReason,
  basis?: Basis,
): AuditEntry {
  return { kind: 'refusal', ...audited(capability, call), reason, ...groundsOf(basis) };
}

function audited(capability: Capability | undefined, call: GatedCall): AuditedCall {
  return {
    conversation_id: call.conversationId,
    turn_id: capability?.turnId ?? null,
    speaker: capability?.speaker ?? null,
    call_id: call.id,
    skill_id: call.skillId,
    arguments_hash: fingerprint(call),
  };
}

function groundsOf(basis: Basis | undefined): Grounds {
  const ruling = { policy: basis?.policy, rule: basis?.rule };
  if (!basis || !('id' in basis)) return ruling;
  return {
    ...ruling,
    approval_id: basis.id,
    [basis.state === 'denied' ? 'denied_by' : 'approved_by']: basis.answeredBy,
    answer_reason: basis.byStaff ? basis.reason : undefined,
  };
}
