import { Injectable } from '@nestjs/common';
import { TurnSettings } from '../../config/settings/turn';
import { SkillPolicy } from '../authority/skill-policy';
import type { ModelFailure } from '../llm/chat-model';
import { Metrics } from '../runtime/metrics';
import { ResponseAgent } from '../skills/response-agent/response-agent';
import { ASK_SKILL_ID } from '../skills/skill';
import { CallRunner } from './call-runner';
import type { Conclusion, Deliberation } from './deliberation';
import { writerDialogue } from './dialogue';
import { Draft } from './draft';
import { FallbackPlanner } from './fallback-planner';
import { ModelPlanner } from './model-planner';
import { CANNOT_OPEN, PlainAnswer, SORRY, reportable } from './plain-answer';
import { fruitless } from './repeats';

/** The first try, and two more with the error or the repeat in hand. */
const MAX_FRUITLESS_ROUNDS = 3;

const TOO_MANY_STEPS = 'Sorry, that took more steps than I am allowed, so I stopped there.';
const LOST_PARTWAY = 'I lost my language model partway, so that may not be everything.';
const NO_MODEL = 'I have no language model set up, so';
const MODEL_DOWN = "Sorry, I can't reach my language model right now, so";

const COMPLETED: Conclusion = { state: 'completed' };

/** Plans, acts and answers. Once the plan's signal aborts, it winds down and its conclusion means nothing. */
@Injectable()
export class Reasoner {
  constructor(
    private readonly planner: ModelPlanner,
    private readonly fallback: FallbackPlanner,
    private readonly plain: PlainAnswer,
    private readonly runner: CallRunner,
    private readonly responseAgent: ResponseAgent,
    private readonly policy: SkillPolicy,
    private readonly settings: TurnSettings,
    private readonly metrics: Metrics,
  ) {}

  async reason(turn: Deliberation): Promise<Conclusion> {
    const { signal } = turn.plan;
    // A round that was waiting for an approval outlives a restart.
    await this.runner.finishRound(turn);
    if (!this.planner.available) return this.withoutModel(turn);

    let fruitlessRounds = 0;
    for (let step = 0; step < this.settings.maxPlanSteps && !signal.aborted; step++) {
      const planning = this.planner.plan(turn);
      const draft = this.settings.responseOverlap ? this.draft(turn) : undefined;
      const plan = await planning;
      if (plan.kind === 'completed' && plan.calls.length === 0) return this.answer(turn, draft);
      if (plan.kind === 'failed' && plan.reason === 'tools_unsupported')
        return this.withoutTools(turn, draft);

      // A server that cannot be reached is not waited for twice.
      const down = plan.kind === 'failed' && plan.reason === 'unreachable' && draft?.state === 'waiting';
      const writerWorks = !down && draft?.state !== 'failed';
      this.discard(draft);
      if (plan.kind === 'aborted') break;
      if (plan.kind === 'failed') return this.withoutPlanner(turn, plan.reason, writerWorks);
      await this.runner.run(turn, plan.calls);

      const round = turn.calls.all.slice(-plan.calls.length);
      if (fruitless(round, turn.calls.all)) fruitlessRounds += 1;
      const asked = round.some(({ skillId, problem }) => skillId === ASK_SKILL_ID && !problem);
      if (asked || fruitlessRounds === MAX_FRUITLESS_ROUNDS) return this.answer(turn);
    }
    return this.plain.apologise(turn, TOO_MANY_STEPS, 'too_many_steps');
  }

  private async withoutModel(turn: Deliberation): Promise<Conclusion> {
    const { understood, remarks } = await this.fallback.run(turn);
    if (understood) return this.plain.give(turn, remarks);
    const latest = turn.brief().history.findLast((entry) => entry.kind === 'message');
    const excuse = latest?.attachments ? CANNOT_OPEN : `${NO_MODEL} ${this.fallback.offer(turn)}`;
    return this.plain.give(turn, [...remarks, excuse]);
  }

  private async withoutTools(turn: Deliberation, draft: Draft | undefined): Promise<Conclusion> {
    const before = turn.calls.all.length;
    await this.fallback.run(turn);
    if (turn.calls.all.length === before) return this.answer(turn, draft);
    this.discard(draft);
    return this.answer(turn);
  }

  private async withoutPlanner(
    turn: Deliberation,
    reason: ModelFailure,
    writerWorks: boolean,
  ): Promise<Conclusion> {
    const cause = reason === 'unreachable' ? 'model_unreachable' : 'model_failed';
    const local = reason === 'unreachable' ? await this.fallback.run(turn) : undefined;
    const complete = local?.understood === true && local.remarks.length === 0;
    if (writerWorks && !turn.plan.signal.aborted && (await this.draft(turn, !complete).release(turn.reply))) {
      const didSomething = reportable(turn).some(
        ({ plan, problem }) => plan === turn.plan.number && !problem,
      );
      return didSomething ? COMPLETED : { state: 'failed', cause };
    }
    if (!local) return this.plain.apologise(turn, SORRY, cause);
    if (local.leftToModel) return this.plain.give(turn, [LOST_PARTWAY]);
    if (local.understood) return this.plain.give(turn, local.remarks);
    return this.plain.apologise(
      turn,
      [...local.remarks, MODEL_DOWN, this.fallback.offer(turn)].join(' '),
      cause,
    );
  }

  private draft(turn: Deliberation, unplanned = false): Draft {
    const brief = turn.brief();
    const request = {
      ...turn.account,
      situation: brief.situation,
      dialogue: writerDialogue(brief, reportable(turn)),
      skills: this.policy.offeredTo(brief.speaker),
      unplanned,
    };
    return new Draft(
      (sink, signal) => turn.track('answer', this.responseAgent.respond(request, sink, signal)),
      turn.plan.signal,
    );
  }

  private discard(draft: Draft | undefined): void {
    draft?.discard();
    if (draft) this.metrics.wastedWork.inc({ kind: 'discarded_draft' });
  }

  private async answer(turn: Deliberation, draft?: Draft): Promise<Conclusion> {
    if (turn.plan.signal.aborted) return COMPLETED;
    return (await (draft ?? this.draft(turn)).release(turn.reply)) ? COMPLETED : this.plain.standIn(turn);
  }
}
