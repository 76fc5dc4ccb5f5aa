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
import { type GatedCall, type Grant, type GrantFault, Grants } from './grants';
import { laneContext } from './lane-context';
import { type Ruling, Rulings } from './rulings';
import { SkillPolicy, isStricter } from './skill-policy';
import { grantSpan, skillSpan } from './spans';
import { type Execution, supervise } from './supervise';
import { ValuesCheck } from './values-check';
import { withoutAuthority } from './without-authority';

const MAX_REVIEWS_PER_CONVERSATION = 20;

export type RefusalReason =
  | 'wrong_lane'
  | 'policy'
  /** It needs an approval, in a conversation that ends with this turn. */
  | 'cannot_ask'
  /** It uses what a conversation keeps, in one that ends with this turn. */
  | 'cannot_keep'
  /** An earlier turn of this speaker's has the same call under review. */
  | 'already_asked'
  | 'too_many_reviews'
  | 'approval_denied'
  | 'approval_expired'
  /** A hold came between the grant and the call, or changed how it may run. It can be asked for again. */
  | 'held'
  | 'unrecorded'
  | GrantFault;

export interface Refusal {
  readonly kind: 'refused';
  readonly reason: RefusalReason;
  /** The approval that it was refused by, if any. */
  readonly approval?: Approval;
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
    private readonly rulings: Rulings,
    private readonly values: ValuesCheck,
    private readonly records: GateRecords,
    private readonly skills: SkillSettings,
    private readonly turns: TurnSettings,
    private readonly clock: Clock,
  ) {
    this.#run = registry.claimRunner();
  }

  /** Whether this is a read that the turn's speaker may have with nobody's approval. */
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

    while (capability.held() && !approvals.current && !revoked()) await capability.released(plan);
    if (revoked()) return this.withdraw(capability, call);
    if (accompanied && !this.isFreeRead(call)) return { kind: 'refused', reason: 'held' };

    const asked = approvals.current;
    // After a restart. Policy is for when it runs: by then a quiet hour may be over, or its MCP server be back.
    if (asked?.callId === call.id && asked.policy === 'review')
      return this.approve(capability, plan, call, 'review', asked);
    const ruling = this.rulings.on(capability, call);
    const obstacle = this.obstacleTo(capability, call, ruling);
    if (asked && (obstacle ?? asked.callId !== call.id)) {
      approvals.clear();
      return this.decide(call);
    }
    if (obstacle) return this.refuse(capability, call, obstacle, ruling);
    // A question that has been asked is waited for, even if its policy has loosened over a restart.
    const needed = asked && isStricter(asked.policy, ruling.policy) ? asked.policy : ruling.policy;
    if (needed === 'confirm' || needed === 'review')
      return this.approve(capability, plan, call, needed, ruling);
    if (!ruling.unchecked) return this.issue(capability, plan, call, ruling);

    const verdict = await this.values.judge(capability, plan, call);
    if (!revoked()) capability.logVerdict(call, (call.values = verdict));
    return this.decide(call);
  }

  /** Why the call can be neither run nor asked about. */
  private obstacleTo(capability: Capability, call: GatedCall, { policy }: Ruling): RefusalReason | undefined {
    const { oneTurn, speaker, approvals } = capability;
    if (policy === 'deny')
      return oneTurn && this.registry.get(call.skillId)?.needsLastingConversation ? 'cannot_keep' : 'policy';
    if (oneTurn && policy !== 'allow') return 'cannot_ask';
    if (approvals.current) return undefined;
    const others = capability.otherReviews();
    if (others.some((other) => other.speaker === speaker && fingerprint(other.call) === fingerprint(call)))
      return 'already_asked';
    return policy === 'review' && others.length >= MAX_REVIEWS_PER_CONVERSATION
      ? 'too_many_reviews'
      : undefined;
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
      capability.approvals.use();
      await this.records.endOfWait(capability, call, reason, approval);
      return { kind: 'refused', reason, approval };
    };
    if (approval.state === 'denied') return refuse('approval_denied');
    if (approval.state === 'expired') return refuse('approval_expired');
    while (approval.state === 'granted' && capability.held() && !plan.signal.aborted)
      await capability.released(plan);
    if (approval.state !== 'granted' || plan.signal.aborted) return this.withdraw(capability, call, approval);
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
      ? (this.#grants.check(grant, call, capability, this.clock.now()) ??
        (capability.held() || this.hasTightened(capability, call, grant) ? 'held' : null))
      : 'unrecorded';
    if (obstacle) {
      markStarted(false);
      return this.refuse(capability, call, obstacle);
    }
    capability.approvals.use();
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
    const trusted = this.policy.trusts(speaker, capability.profile(), capability.hasHadToken());
    const asker = {
      conversationId,
      speaker,
      speakerName: capability.speakerName(),
      trusted,
      audience: capability.audience(),
    };
    const sentences = capability.sentences();
    return supervise(this.clock, { skillId, write, sentences, stopSignal, unwanted, ...limits }, (controls) =>
      // A grant is for one call: the skill cannot use its turn's capability to get another.
      withoutAuthority(() =>
        this.#run(call, { ...asker, callId, ...controls, ...capability.locale() }, sentences),
      ),
    );
  }

  private async refuse(
    capability: Capability | undefined,
    call: GatedCall,
    reason: RefusalReason,
    basis?: Basis,
  ): Promise<Refusal> {
    if (reason === 'expired') capability?.approvals.use();
    await this.records.refusal(capability, call, reason, basis);
    return { kind: 'refused', reason };
  }

  /** For a call whose plan ended before it had a grant. */
  private async withdraw(capability: Capability, call: GatedCall, basis?: Basis): Promise<Refusal> {
    await this.records.endOfWait(capability, call, 'revoked', basis);
    return { kind: 'refused', reason: 'revoked' };
  }
}
