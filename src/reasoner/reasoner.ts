import { Injectable } from '@nestjs/common';
import { TurnSettings } from '../../config/settings/turn';
import type { ModelFailure } from '../llm/chat-model';
import { Metrics } from '../runtime/metrics';
import { ResponseAgent } from '../skills/response-agent/response-agent';
import { ASK_SKILL_ID } from '../skills/skill';
import { SkillsRegistry } from '../skills/skills-registry';
import { CallRunner } from './call-runner';
import type { Conclusion, Deliberation } from './deliberation';
import { dialogue } from './dialogue';
import { Draft } from './draft';
import { FallbackPlanner } from './fallback-planner';
import { ModelPlanner } from './model-planner';
import { PlainAnswer, SORRY, reportable, summariesOf } from './plain-answer';

/** The first try, and two more with the error in hand. */
const MAX_INVALID_ROUNDS = 3;

const TOO_MANY_STEPS = 'Sorry, that took more steps than I am allowed, so I stopped there.';
const LOST_PARTWAY = 'I lost my language model partway, so that may not be everything.';
const WHAT_WORKS =
  'I can only help with lists, reminders, the weather and the time, each asked for in one message.';
const NO_MODEL = `I have no language model set up, so ${WHAT_WORKS}`;
const MODEL_DOWN = `Sorry, I can't reach my language model right now, so ${WHAT_WORKS}`;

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
    private readonly registry: SkillsRegistry,
    private readonly settings: TurnSettings,
    private readonly metrics: Metrics,
  ) {}

  async reason(turn: Deliberation): Promise<Conclusion> {
    const { signal } = turn.plan;
    // A round that was waiting for an approval outlives a restart.
    await this.runner.finishRound(turn);
    if (!this.planner.available) return this.withoutPlanner(turn, 'no_model');

    let invalidRounds = 0;
    for (let step = 0; step < this.settings.maxPlanSteps && !signal.aborted; step++) {
      const planning = turn.track('plan', this.planner.plan(turn.brief(), signal));
      const draft = this.settings.responseOverlap ? this.draft(turn) : undefined;
      const plan = await planning;
      if (plan.kind === 'completed' && plan.calls.length === 0) return this.answer(turn, draft);

      draft?.discard();
      if (draft) this.metrics.wastedWork.inc({ kind: 'discarded_draft' });
      if (plan.kind === 'aborted') break;
      if (plan.kind === 'failed') return this.withoutPlanner(turn, plan.reason);
      await this.runner.run(turn, plan.calls);

      const round = turn.calls.all.slice(-plan.calls.length);
      if (round.some(({ problem }) => problem)) invalidRounds += 1;
      const asked = round.some(({ skillId, problem }) => skillId === ASK_SKILL_ID && !problem);
      if (asked || invalidRounds === MAX_INVALID_ROUNDS) return this.answer(turn);
    }
    return this.plain.apologise(turn, TOO_MANY_STEPS, 'the plan reached MAX_PLAN_STEPS');
  }

  private async withoutPlanner(turn: Deliberation, reason: ModelFailure | 'no_model'): Promise<Conclusion> {
    const cause = `the planner failed: ${reason}`;
    if (reason === 'rejected' || reason === 'refused' || reason === 'broken') {
      return this.plain.apologise(turn, SORRY, cause);
    }
    // The local planner cannot pick up a plan that the model has begun.
    if (turn.calls.all.some(({ plan }) => plan === turn.plan.number)) {
      return this.plain.give(turn, reason === 'unreachable' ? [LOST_PARTWAY] : []);
    }

    this.metrics.fallbacks.inc({ to: 'local_planner' });
    const { calls, withheld, understood } = this.fallback.plan(turn);
    await this.runner.run(turn, calls);
    if (reason === 'tools_unsupported') return this.answer(turn);
    const remarks = withheld.map((request) => `I didn't ${this.registry.describe(request)}.`);
    if (understood) return this.plain.give(turn, remarks);
    if (reason === 'no_model') return this.plain.give(turn, [...remarks, NO_MODEL]);
    return this.plain.apologise(turn, [...remarks, MODEL_DOWN].join(' '), cause);
  }

  private draft(turn: Deliberation): Draft {
    const brief = turn.brief();
    const request = {
      ...brief,
      dialogue: dialogue(brief, 'response_agent'),
      summaries: summariesOf(reportable(turn)),
    };
    return new Draft(
      (write, signal) => turn.track('answer', this.responseAgent.respond(request, write, signal)),
      turn.plan.signal,
    );
  }

  private async answer(turn: Deliberation, draft?: Draft): Promise<Conclusion> {
    if (turn.plan.signal.aborted) return COMPLETED;
    return (await (draft ?? this.draft(turn)).release(turn.reply)) ? COMPLETED : this.plain.standIn(turn);
  }
}
