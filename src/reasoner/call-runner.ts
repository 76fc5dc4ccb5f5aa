import { Injectable } from '@nestjs/common';
import { Authority, type RefusalReason } from '../authority/authority';
import type { ToolCall } from '../llm/chat-model';
import { ToolNames } from '../llm/tool-names';
import { SkillsRegistry } from '../skills/skills-registry';
import type { Call, Deliberation, PlannedCall } from './deliberation';
import { standIn } from './repeats';

const REFUSALS: Partial<Record<RefusalReason, string>> = {
  policy: 'that is not allowed here',
  approval_denied: 'it was declined',
  approval_expired: 'it was not approved in time',
};

/** Takes each call through prepare, gate and execute, one at a time and in the order planned. */
@Injectable()
export class CallRunner {
  constructor(
    private readonly registry: SkillsRegistry,
    private readonly authority: Authority,
  ) {}

  async run(turn: Deliberation, calls: readonly PlannedCall['wire'][]): Promise<void> {
    if (turn.plan.signal.aborted) return;
    turn.calls.openRound(
      turn.plan,
      calls.map((call) => this.prepare(call)),
    );
    await this.finishRound(turn);
  }

  async finishRound(turn: Deliberation): Promise<void> {
    const round = turn.calls.all.filter(({ state }) => state === 'planned');
    for (const call of round) {
      if (!turn.plan.signal.aborted) await this.settle(turn, call, round);
    }
    turn.calls.closeRound();
  }

  private prepare(wire: ToolCall): PlannedCall {
    const skillId = this.registry.get(wire.toolId)?.id ?? this.withheldSkill(wire.toolId);
    const write = this.registry.get(skillId)?.effect === 'write';
    const checked = this.registry.check(skillId, wire.arguments);
    return checked.valid
      ? { wire, skillId, write, arguments: checked.arguments }
      : { wire, skillId, write, arguments: {}, problem: checked.problem };
  }

  /** The model can name a skill that it was not offered, having seen it in the history. That is for Authority. */
  private withheldSkill(name: string): string {
    return new ToolNames(this.registry.list().map(({ id }) => id)).idOf(name);
  }

  private async settle({ calls, plan }: Deliberation, call: Call, round: readonly Call[]): Promise<void> {
    const fail = (summary: string): void => calls.finish(call, { result: { status: 'failed', summary } });
    if (call.problem) {
      fail(`${call.skillId} was not run: ${call.problem}.`);
      return;
    }

    const earlier = standIn(call, round, calls.all);
    if (earlier?.result) {
      call.repeat = true;
      calls.finish(call, { result: earlier.result });
      return;
    }

    // Goes round again only when an event from outside has come between the grant and the call.
    while (!plan.signal.aborted) {
      const verdict = await this.authority.grant(call);
      const outcome =
        verdict.kind === 'granted'
          ? await this.authority.dispatch(verdict.grant, call, (started) => calls.markStarted(call, started))
          : verdict;
      if (outcome.kind === 'ran') {
        calls.finish(call, outcome);
        return;
      }
      if (outcome.reason === 'held' || outcome.reason === 'revoked') continue;
      call.told = outcome.reason === 'approval_expired';
      call.refused = true;
      fail(
        `I didn't ${this.registry.describe(call)}: ${REFUSALS[outcome.reason] ?? 'it could not be authorised'}.`,
      );
      return;
    }
  }
}
