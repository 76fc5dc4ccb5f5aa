import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { SkillSettings } from '../../config/settings/skills';
import { TurnSettings } from '../../config/settings/turn';
import { Clock } from '../runtime/clock';
import { Log, causeOf } from '../runtime/log';
import { Metrics } from '../runtime/metrics';
import { traced } from '../runtime/tracing';
import type { Policy, SkillRequest, SkillResult } from '../skills/skill';
import { type SkillRunner, SkillsRegistry } from '../skills/skills-registry';
import type { Approval } from './turn-approvals';
import { AuditChain, type AuditEntry, type AuditedCall } from './audit-chain';
import type { Capability } from './capability';
import { fingerprint } from './fingerprint';
import { type GatedCall, type Grant, type GrantFault, Grants } from './grants';
import { laneContext } from './lane-context';
import { SkillPolicy } from './skill-policy';
import { grantSpan, skillSpan } from './spans';
import { type Execution, supervise } from './supervise';
import { withoutAuthority } from './without-authority';

export type RefusalReason =
  | 'wrong_lane'
  | 'policy'
  /** It needs an approval, in a conversation that ends with this turn. */
  | 'cannot_ask'
  /** It uses what a conversation keeps, in one that ends with this turn. */
  | 'cannot_keep'
  | 'approval_denied'
  | 'approval_expired'
  /** A hold came between the grant and the call, or changed how it may run. It can be asked for again. */
  | 'held'
  | 'unrecorded'
  | GrantFault;

export interface Refusal {
  readonly kind: 'refused';
  readonly reason: RefusalReason;
}

type Verdict = { kind: 'granted'; grant: Grant } | Refusal;

/** The gate: check the capability, check policy, write the record, then act. */
@Injectable()
export class Authority {
  readonly #grants = new Grants();
  readonly #run: SkillRunner;

  constructor(
    private readonly registry: SkillsRegistry,
    private readonly policy: SkillPolicy,
    private readonly audit: AuditChain,
    private readonly skills: SkillSettings,
    private readonly turns: TurnSettings,
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly metrics: Metrics,
  ) {
    this.#run = registry.claimRunner();
  }

  /** Whether this is a read that the turn's speaker may have with nobody's approval. */
  isFreeRead(request: SkillRequest): boolean {
    const capability = laneContext.getStore()?.capability;
    const reads = this.registry.get(request.skillId)?.effect === 'read';
    return capability !== undefined && reads && this.policyFor(capability, request, false) === 'allow';
  }

  /** Whether this would wait for an admin. */
  needsReview(request: SkillRequest): boolean {
    const capability = laneContext.getStore()?.capability;
    return capability !== undefined && this.policyFor(capability, request, false) === 'review';
  }

  /**
   * Waits out any hold, and for an approval where the policy wants one. A call that is ahead waits for neither.
   * @param accompanied it runs beside others, so it may not ask for an approval: a turn has one at a time.
   */
  grant(call: GatedCall, accompanied = false): Promise<Verdict> {
    return traced(grantSpan(call), () => this.decide(call, accompanied));
  }

  private async decide(call: GatedCall, accompanied = false): Promise<Verdict> {
    const capability = laneContext.getStore()?.capability;
    if (capability?.conversationId !== call.conversationId) return this.refuse(undefined, call, 'wrong_lane');
    const plan = capability.plan();
    const revoked = (): boolean => plan.number !== call.plan || plan.signal.aborted;
    const { approvals } = capability;
    if (call.ahead && !this.isFreeRead(call)) return this.refuse(capability, call, 'policy');
    if (call.ahead && capability.held()) return { kind: 'refused', reason: 'held' };

    while (capability.held() && !approvals.pending && !revoked()) await capability.released(plan);
    if (revoked()) return this.withdraw(capability, call);
    if (accompanied && !this.isFreeRead(call)) return { kind: 'refused', reason: 'held' };

    const inDoubt = capability.inDoubt(fingerprint(call));
    const policy = this.policyFor(capability, call, inDoubt);
    let approval: Approval | undefined;
    if (policy === 'confirm' || policy === 'review') {
      if (capability.oneTurn) return this.refuse(capability, call, 'cannot_ask', policy);
      const { id: callId, skillId, arguments: args } = call;
      if (policy === 'review') call.reviewed = true;
      const terms = { action: this.registry.describe(call), timeoutMs: this.skills.approvalTimeoutMs };
      approval = await approvals.ask({ callId, skillId, arguments: args, policy, inDoubt, ...terms });
      if (approval.state === 'denied') return this.refuse(capability, call, 'approval_denied', policy);
      if (approval.state === 'expired') return this.refuse(capability, call, 'approval_expired', policy);
      if (approval.state !== 'granted' || revoked()) return this.withdraw(capability, call, policy);
      if (fingerprint(approval) !== fingerprint(call))
        return this.refuse(capability, call, 'altered', policy);
      // The conversation's profile may have changed during the wait.
      const now = this.policyFor(capability, call, inDoubt);
      if (now !== policy && now !== 'allow') return this.decide(call);
    } else {
      // An approval can be left over from before a restart that changed the policy.
      approvals.clear();
      const cannotKeep = capability.oneTurn && this.registry.get(call.skillId)?.needsLastingConversation;
      if (policy === 'deny')
        return this.refuse(capability, call, cannotKeep ? 'cannot_keep' : 'policy', policy);
    }

    const approver = { approval_id: approval?.id, approved_by: approval?.answeredBy };
    capability.record(
      this.audit.append({ kind: 'grant', ...audited(capability, call), policy, ...approver }),
    );
    this.metrics.grants.inc({ skill: call.skillId, policy });
    return {
      kind: 'granted',
      grant: this.#grants.issue(call, { capability, plan, approval }, this.clock.now()),
    };
  }

  /**
   * The only way to run a skill.
   * @param markStarted sets the call's `started` record, which is stored with the grant before the skill runs.
   * @param unwanted gives up a read that ran ahead.
   */
  async dispatch(
    grant: Grant,
    call: GatedCall,
    markStarted: (started: boolean) => void,
    unwanted?: AbortSignal,
  ): Promise<({ kind: 'ran' } & Execution) | Refusal> {
    const capability = laneContext.getStore()?.capability;
    if (!capability) return this.refuse(undefined, call, 'wrong_lane');
    const fault = this.#grants.redeem(grant, call, capability, this.clock.now());
    if (fault) return this.refuse(capability, call, fault);

    markStarted(true);
    const recorded = await capability.committed();
    // From here to the skill's first line there is no await: no "stop" can slip in between.
    const obstacle = recorded
      ? (this.#grants.check(grant, call, capability, this.clock.now()) ?? (capability.held() ? 'held' : null))
      : 'unrecorded';
    if (obstacle) {
      markStarted(false);
      return this.refuse(capability, call, obstacle);
    }
    capability.approvals.clear();
    const execution = await traced(skillSpan(call), () => this.execute(capability, call, unwanted));

    this.recordOutcome(capability, call, execution.result.status);
    void execution.late?.then((result) => result && this.recordOutcome(capability, call, result.status));
    return { kind: 'ran', ...execution };
  }

  recordOutcome(capability: Capability, call: GatedCall, status: SkillResult['status']): void {
    void this.put(capability, { kind: 'outcome', ...audited(capability, call), status });
  }

  private policyFor(capability: Capability, call: SkillRequest, inDoubt: boolean): Policy {
    const skill = this.registry.get(call.skillId);
    const terms = { profile: capability.profile(), oneTurn: capability.oneTurn };
    const policy = skill ? this.policy.for(capability.speaker, skill, terms) : 'deny';
    return policy === 'allow' && inDoubt ? 'confirm' : policy;
  }

  private execute(capability: Capability, call: GatedCall, unwanted?: AbortSignal): Promise<Execution> {
    const { conversationId, speaker, stopSignal } = capability;
    const { skillId, key: callId = randomUUID() } = call;
    const write = this.registry.get(skillId)?.effect !== 'read';
    const limits = { timeoutMs: this.skills.timeoutMs, graceMs: this.turns.cancelGraceMs };
    const trusted = this.policy.trusts(speaker, capability.profile(), capability.hasHadToken());
    const asker = { conversationId, speaker, trusted, audience: capability.audience() };
    return supervise(this.clock, { skillId, write, stopSignal, unwanted, ...limits }, (controls) =>
      // A grant is for one call: the skill cannot use its turn's capability to get another.
      withoutAuthority(() => this.#run(call, { ...asker, callId, ...controls, ...capability.locale() })),
    );
  }

  private async refuse(
    capability: Capability | undefined,
    call: GatedCall,
    reason: RefusalReason,
    policy?: Policy,
  ): Promise<Refusal> {
    this.metrics.refusals.inc({ reason });
    await this.put(capability, { kind: 'refusal', ...audited(capability, call), reason, policy });
    return { kind: 'refused', reason };
  }

  /**
   * Refuses a call whose plan ended before it had a grant. The entry is stored with that ending or not at all:
   * a shutdown ends a plan only in memory, and the call is still waiting after the restart.
   */
  private async withdraw(capability: Capability, call: GatedCall, policy?: Policy): Promise<Refusal> {
    const reason = 'revoked';
    capability.record(this.audit.append({ kind: 'refusal', ...audited(capability, call), reason, policy }));
    if (await capability.committed()) this.metrics.refusals.inc({ reason });
    return { kind: 'refused', reason };
  }

  /** Stores an audit entry with its conversation's next commit, or by itself if the conversation has closed. */
  private async put(capability: Capability | undefined, entry: AuditEntry): Promise<void> {
    capability?.record(this.audit.append(entry));
    if (await capability?.committed()) return;
    await this.audit.appendAlone(entry).catch((error: unknown) => {
      this.log.error({ entry, cause: causeOf(error) }, 'An audit entry could not be stored');
    });
  }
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
