import { Injectable } from '@nestjs/common';
import type { SentenceKey } from '../../config/sentences';
import { declined } from '../authority/approval-words';
import { Authority } from '../authority/authority';
import type { RefusalReason } from '../authority/verdict';
import type { ToolCall } from '../llm/chat-model';
import { ToolNames } from '../llm/tool-names';
import { allEnded } from '../runtime/all-ended';
import { WITHDRAW_SKILL_ID } from '../skills/skill';
import { SkillsRegistry } from '../skills/skills-registry';
import { corrects } from './corrections';
import type { Call, Deliberation, PlannedCall } from './deliberation';
import { ranAhead, reusableCall } from './repeats';

const MAX_READS_AT_ONCE = 4;

const REFUSALS: Partial<Record<RefusalReason, SentenceKey>> = {
  policy: 'refused_policy',
  cannot_ask: 'refused_cannot_ask',
  cannot_keep: 'refused_cannot_keep',
  already_asked: 'refused_already_asked',
  too_many_reviews: 'refused_too_many_reviews',
  approval_expired: 'refused_expired',
};

/** Takes each call through prepare, gate and execute, in the order planned. Only reads overlap. */
@Injectable()
export class CallRunner {
  constructor(
    private readonly registry: SkillsRegistry,
    private readonly authority: Authority,
  ) {}

  async run(turn: Deliberation, calls: readonly PlannedCall['wire'][]): Promise<void> {
    if (turn.plan.signal.aborted) return;
    // Marked now, as a stop may report a call that never got as far as Authority.
    const planned = calls
      .map((call) => this.prepare(call))
      .map((call) => (this.authority.needsReview(call) ? { ...call, reviewed: true } : call));
    turn.calls.openRound(turn.plan, planned);
    await this.finishRound(turn);
  }

  /** Runs a predicted read, unless the turn is held. It has no result if it did not start. */
  async runAhead(turn: Deliberation, read: PlannedCall, unwanted: AbortSignal): Promise<Call | undefined> {
    turn.calls.openRound(turn.plan, [{ ...read, ahead: true }]);
    const call = turn.calls.all.at(-1);
    const outcome = call && (await this.attempt(turn, call, { unwanted }));
    if (call && outcome?.kind === 'ran') {
      if (unwanted.aborted) call.givenUp = true;
      turn.calls.finish(call, outcome);
    }
    turn.calls.closeRound();
    return call;
  }

  async finishRound(turn: Deliberation): Promise<void> {
    const round = turn.calls.all.filter(({ state }) => state === 'planned');
    let waiting = round;
    while (waiting.length > 0 && !turn.plan.signal.aborted) {
      const count = this.together(waiting);
      const settling = waiting.slice(0, count).map((call) => this.settle(turn, call, round, count > 1));
      // A fault in one must not end the turn while the others still run.
      await allEnded(settling);
      waiting = waiting.filter(({ state }) => state === 'planned');
    }
    turn.calls.closeRound();
  }

  prepare(wire: ToolCall): PlannedCall {
    const skillId = this.registry.get(wire.toolId)?.id ?? this.withheldSkill(wire.toolId);
    const write = this.registry.get(skillId)?.effect === 'write';
    const checked = this.registry.check(skillId, wire.arguments);
    return checked.valid
      ? { wire, skillId, write, arguments: checked.arguments }
      : { wire, skillId, write, arguments: {}, problem: checked.problem };
  }

  /** How many of the first calls can run at once. One that writes, or may need an approval, runs alone. */
  private together(calls: readonly Call[]): number {
    const next = calls.slice(0, MAX_READS_AT_ONCE);
    const alone = next.findIndex((call) => !this.authority.isFreeRead(call));
    return alone < 0 ? next.length : Math.max(1, alone);
  }

  /** The model can name a skill that it was not offered, having seen it in the history. Authority refuses it. */
  private withheldSkill(name: string): string {
    return new ToolNames(this.registry.list(true).map(({ id }) => id)).idOf(name);
  }

  /** The call stays `planned` only if the turn was held, or its grant was revoked, before it started. */
  private async settle(
    turn: Deliberation,
    call: Call,
    round: readonly Call[],
    accompanied: boolean,
  ): Promise<void> {
    const { calls } = turn;
    const fail = (summary: string): void => calls.finish(call, { result: { status: 'failed', summary } });
    if (call.problem) {
      fail(turn.sentences().say('skill_invalid', { skill: call.skillId, problem: call.problem }));
      return;
    }

    const stored = ranAhead(call, calls.all)?.result;
    if (stored) {
      call.adopted = true;
      calls.finish(call, { result: stored });
      return;
    }

    const earlier = reusableCall(call, round, calls.all);
    if (earlier?.result) {
      call.repeat = true;
      calls.finish(call, { result: earlier.result });
      return;
    }

    const waiting = turn.waiting();
    if (call.skillId === WITHDRAW_SKILL_ID && !waiting.some(({ id }) => id === call.arguments.request)) {
      fail(turn.sentences().say('nothing_withdrawn'));
      return;
    }
    for (const other of waiting)
      if (corrects(call, other.call, round, turn.brief().situation.request)) turn.withdraw(other.id);

    const outcome = await this.attempt(turn, call, { accompanied });
    if (outcome.kind === 'ran') {
      calls.finish(call, outcome);
      return;
    }
    if (outcome.reason === 'held' || outcome.reason === 'revoked') return;
    const denied = outcome.reason === 'approval_denied';
    call.told = outcome.reason === 'approval_expired' || (denied && outcome.approval?.told === true);
    if (denied && outcome.approval?.byStaff) call.declined = true;
    call.refused = true;
    const sentences = turn.sentences();
    const action = this.registry.describe(call, sentences);
    fail(
      denied
        ? declined(action, outcome.approval?.reason, sentences)
        : sentences.say(REFUSALS[outcome.reason] ?? 'refused_other', { action }),
    );
  }

  private async attempt(
    { calls }: Deliberation,
    call: Call,
    { unwanted, accompanied }: { unwanted?: AbortSignal; accompanied?: boolean },
  ): ReturnType<Authority['dispatch']> {
    const verdict = await this.authority.grant(call, accompanied);
    if (verdict.kind !== 'granted') return verdict;
    return this.authority.dispatch(
      verdict.grant,
      call,
      (started) => calls.markStarted(call, started),
      unwanted,
    );
  }
}
