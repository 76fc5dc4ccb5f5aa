import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { SkillSettings } from '../../config/settings/skills';
import { TurnSettings } from '../../config/settings/turn';
import { Clock } from '../runtime/clock';
import { traced } from '../runtime/tracing';
import type { SkillRequest, SkillResult } from '../skills/skill';
import { type SkillRunner, SkillsRegistry } from '../skills/skills-registry';
import type { Approval } from './approval';
import type { Capability, Plan } from './capability';
import { fingerprint } from './fingerprint';
import { type Basis, GateRecords } from './gate-records';
import { type GatedCall, type Grant, Grants } from './grants';
import { laneContext } from './lane-context';
import { type Ruling, Rulings } from './rulings';
import { SkillPolicy, isStricter } from './skill-policy';
import { grantSpan, skillSpan } from './spans';
import { type Execution, supervise } from './supervise';
import { ValuesCheck } from './values-check';
import { type Refusal, type RefusalReason, type Verdict, obstacleTo } from './verdict';
import { withoutAuthority } from './without-authority';

/** The gate: check the capability, check policy, write the record, then act. */
@Injectable()
export class Authority {
  readonly #grants = new Grants();
  readonly #run: SkillRunner;

  constructor(
    private readonly registry: SkillsRegistry,
    private readonly policy: SkillPolicy,
    private readonly rulings: Rulings,
    private readonly values: ValuesCheck,
    private readonly records: GateRecords,
    private readonly skills: SkillSettings,
    private readonly turns: TurnSettings,
    private readonly clock: Clock,
  ) {
    this.#run = registry.claimRunner();
  }

  /** Whether this is a read that the turn's speaker may run without an approval. */
  isFreeRead(request: SkillRequest): boolean {
    const capability = laneContext.getStore()?.capability;
    const reads = this.registry.get(request.skillId)?.effect === 'read';
    if (!capability || !reads || capability.approvals.current) return false;
    return this.rulings.on(capability, request).policy === 'allow';
  }

  /** Whether this would wait for an admin. */
  needsReview(request: SkillRequest): boolean {
    const capability = laneContext.getStore()?.capability;
    return capability !== undefined && this.rulings.on(capability, request).policy === 'review';
  }

  /**
   * Waits for any hold to lift, and for an approval if the policy requires one. A read-ahead call waits for neither.
   * @param concurrent the call runs beside others, so it may not ask for an approval: a turn has one at a time.
   */
  grant(call: GatedCall, concurrent = false): Promise<Verdict> {
    return traced(grantSpan(call), () => this.decide(call, concurrent));
  }

  private async decide(call: GatedCall, concurrent = false): Promise<Verdict> {
    const capability = laneContext.getStore()?.capability;
    if (capability?.conversationId !== call.conversationId)
      return this.records.refusal(undefined, call, 'wrong_lane');
    const plan = capability.plan();
    const revoked = (): boolean => plan.number !== call.plan || plan.signal.aborted;
    const { approvals } = capability;
    if (call.ahead && !this.isFreeRead(call)) return this.records.refusal(capability, call, 'policy');
    if (call.ahead && capability.held()) return { kind: 'refused', reason: 'held' };

    while (capability.held() && !approvals.current && !revoked()) await capability.released(plan);
    if (revoked()) return this.records.endOfWait(capability, call, 'revoked');
    if (concurrent && !this.isFreeRead(call)) return { kind: 'refused', reason: 'held' };

    const asked = approvals.current;
    // A review that survived a restart goes on waiting. Policy is checked once it is approved, because by then a
    // rule may no longer match, or the skill's MCP server may be back.
    if (asked?.callId === call.id && asked.policy === 'review')
      return this.approve(capability, plan, call, 'review', asked);
    const ruling = this.rulings.on(capability, call);
    const obstacle = obstacleTo(capability, call, ruling.policy, this.registry.get(call.skillId));
    if (asked && (obstacle ?? asked.callId !== call.id)) {
      approvals.clear();
      return this.decide(call);
    }
    if (obstacle) return this.records.refusal(capability, call, obstacle, ruling);
    // A question that has been asked is waited for, even if its policy has loosened over a restart.
    const needed = asked && isStricter(asked.policy, ruling.policy) ? asked.policy : ruling.policy;
    if (needed === 'confirm' || needed === 'review')
      return this.approve(capability, plan, call, needed, ruling);
    if (!ruling.unchecked) return this.issue(capability, plan, call, ruling);

    const verdict = await this.values.judge(capability, plan, call);
    if (!revoked()) capability.logVerdict(call, (call.values = verdict));
    return this.decide(call);
  }

  private async approve(
    capability: Capability,
    plan: Plan,
    call: GatedCall,
    policy: Approval['policy'],
    { rule, inDoubt }: Ruling,
  ): Promise<Verdict> {
    if (policy === 'review') call.reviewed = true;
    const { id: callId, skillId, arguments: args, values } = call;
    const sentences = capability.sentences();
    const terms = {
      action: this.registry.describe(call, sentences),
      language: sentences.language,
      timeoutMs: this.skills.approvalTimeoutMs,
    };
    const request = { callId, skillId, arguments: args, policy, rule, values, inDoubt, ...terms };
    const approval = await capability.approvals.ask(request);
    const refuse = async (reason: RefusalReason): Promise<Refusal> => {
      capability.approvals.consume();
      return { ...(await this.records.endOfWait(capability, call, reason, approval)), approval };
    };
    if (approval.state === 'denied') return refuse('approval_denied');
    if (approval.state === 'expired') return refuse('approval_expired');
    while (approval.state === 'granted' && capability.held() && !plan.signal.aborted)
      await capability.released(plan);
    if (approval.state !== 'granted' || plan.signal.aborted)
      return this.records.endOfWait(capability, call, 'revoked', approval);
    if (fingerprint(approval) !== fingerprint(call)) return refuse('altered');
    // The wait may have been long: the hour, the profile and what has been seen can all have changed.
    if (!isStricter(this.rulings.on(capability, call).policy, approval.policy))
      return this.issue(capability, plan, call, approval);
    capability.approvals.clear();
    return this.decide(call);
  }

  private issue(capability: Capability, plan: Plan, call: GatedCall, basis: Basis): Verdict {
    this.records.grant(capability, call, basis);
    const terms = { capability, plan, policy: basis.policy, approval: 'id' in basis ? basis : undefined };
    return { kind: 'granted', grant: this.#grants.issue(call, terms, this.clock.now()) };
  }

  /**
   * The only way to run a skill.
   * @param markStarted sets the call's `started` record, which is stored with the grant before the skill runs.
   * @param unwanted aborts a read-ahead call whose result is no longer needed.
   */
  async dispatch(
    grant: Grant,
    call: GatedCall,
    markStarted: (started: boolean) => void,
    unwanted?: AbortSignal,
  ): Promise<({ kind: 'ran' } & Execution) | Refusal> {
    const capability = laneContext.getStore()?.capability;
    if (!capability) return this.records.refusal(undefined, call, 'wrong_lane');
    const refuse = (reason: RefusalReason): Promise<Refusal> => {
      // An approval covers one grant, so it expires with that grant.
      if (reason === 'expired') capability.approvals.consume();
      return this.records.refusal(capability, call, reason);
    };
    const fault = this.#grants.redeem(grant, call, capability, this.clock.now());
    if (fault) return refuse(fault);

    markStarted(true);
    const recorded = await capability.committed();
    // From here to the skill's first line there is no await: no "stop" can slip in between.
    const obstacle = recorded
      ? (this.#grants.check(grant, call, capability, this.clock.now()) ??
        (capability.held() || this.hasTightened(capability, call, grant) ? 'held' : null))
      : 'unrecorded';
    if (obstacle) {
      markStarted(false);
      return refuse(obstacle);
    }
    capability.approvals.consume();
    const execution = await traced(skillSpan(call), () => this.execute(capability, call, unwanted));

    this.recordOutcome(capability, call, execution.result.status);
    void execution.late?.then((result) => result && this.recordOutcome(capability, call, result.status));
    return { kind: 'ran', ...execution };
  }

  recordOutcome(capability: Capability, call: GatedCall, status: SkillResult['status']): void {
    this.records.outcome(capability, call, status);
  }

  /** While the grant was being stored, the hour can have changed, or a result can have come in. */
  private hasTightened(capability: Capability, call: GatedCall, grant: Grant): boolean {
    const { policy, unchecked } = this.rulings.on(capability, call);
    const granted = this.#grants.policyOf(grant);
    return isStricter(policy, granted) || (granted === 'allow' && unchecked === true);
  }

  private execute(capability: Capability, call: GatedCall, unwanted?: AbortSignal): Promise<Execution> {
    const { conversationId, speaker, stopSignal } = capability;
    const { skillId, key: callId = randomUUID() } = call;
    const write = this.registry.get(skillId)?.effect !== 'read';
    const limits = { timeoutMs: this.skills.timeoutMs, graceMs: this.turns.cancelGraceMs };
    const context = {
      conversationId,
      speaker,
      speakerName: capability.speakerName(),
      trusted: this.policy.trusts(speaker, capability.profile(), capability.hasHadToken()),
      audience: capability.audience(),
      callId,
      ...capability.locale(),
    };
    const sentences = capability.sentences();
    return supervise(this.clock, { skillId, write, sentences, stopSignal, unwanted, ...limits }, (controls) =>
      // A grant is for one call: the skill cannot use its turn's capability to get another.
      withoutAuthority(() => this.#run(call, { ...context, ...controls }, sentences)),
    );
  }
}
