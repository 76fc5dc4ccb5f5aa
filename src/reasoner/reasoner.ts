import { Injectable } from '@nestjs/common';
import { TurnSettings } from '../../config/settings/turn';
import type { ModelFailure } from '../llm/chat-model';
import { ASK_SKILL_ID } from '../skills/skill';
import { CallRunner } from './call-runner';
import type { Conclusion, Deliberation } from './deliberation';
import type { Draft } from './draft';
import { FallbackPlanner } from './fallback-planner';
import { ModelPlanner } from './model-planner';
import { PlainAnswer, reportable } from './plain-answer';
import { type Prediction, Predictor } from './predictor';
import { ReadAhead } from './read-ahead';
import { fruitless } from './repeats';
import { type Step, Steps } from './steps';

/** The first try, and two more with the error or the repeat in hand. */
const MAX_FRUITLESS_ROUNDS = 3;

const COMPLETED: Conclusion = { state: 'completed' };

/** Plans, acts and answers. Once the plan's signal aborts, it returns early and its conclusion is ignored. */
@Injectable()
export class Reasoner {
  constructor(
    private readonly planner: ModelPlanner,
    private readonly fallback: FallbackPlanner,
    private readonly plain: PlainAnswer,
    private readonly runner: CallRunner,
    private readonly steps: Steps,
    private readonly predictor: Predictor,
    private readonly readAhead: ReadAhead,
    private readonly settings: TurnSettings,
  ) {}

  async reason(turn: Deliberation): Promise<Conclusion> {
    const { signal } = turn.plan;
    // A round that was waiting for an approval outlives a restart.
    await this.runner.finishRound(turn);
    if (!this.planner.available(turn.profile)) return this.withoutModel(turn);
    const prediction = this.predictor.predict(turn);
    if (prediction.kind === 'courtesy') return this.greet(turn);

    let fruitlessRounds = 0;
    for (let step = 0; step < this.settings.maxPlanSteps && !signal.aborted; step++) {
      const { planning, draft } =
        step === 0 ? await this.firstStep(turn, prediction) : this.steps.begin(turn);
      const plan = await planning;
      if (plan.kind === 'completed' && plan.calls.length === 0) return this.answer(turn, draft);
      if (plan.kind === 'failed' && plan.reason === 'tools_unsupported')
        return this.withoutTools(turn, draft);

      // A server that cannot be reached is not waited for twice.
      const writerSilent = draft?.waiting ?? turn.profile.settings.turn.responseOverlap;
      const down = plan.kind === 'failed' && plan.reason === 'unreachable' && writerSilent;
      const writerWorks = !down && !draft?.failure;
      this.steps.discard(draft);
      if (plan.kind === 'aborted') break;
      if (plan.kind === 'failed') return this.withoutPlanner(turn, plan.reason, writerWorks);
      await this.runner.run(turn, plan.calls);

      const round = turn.calls.all.slice(-plan.calls.length);
      if (fruitless(round, turn.calls.all)) fruitlessRounds += 1;
      const asked = round.some(({ skillId, problem }) => skillId === ASK_SKILL_ID && !problem);
      const finished = plan.final === true && round.every(({ result }) => result?.status === 'success');
      if (asked || finished || fruitlessRounds === MAX_FRUITLESS_ROUNDS) return this.answer(turn);
    }
    return this.plain.apologise(turn, turn.sentences().say('stopped_too_many_steps'), 'too_many_steps');
  }

  private firstStep(turn: Deliberation, prediction: Prediction): Step | Promise<Step> {
    if (prediction.kind === 'read') return this.readAhead.begin(turn, prediction.call);
    return prediction.kind === 'call' ? this.steps.planOnly(turn) : this.steps.begin(turn);
  }

  private async greet(turn: Deliberation): Promise<Conclusion> {
    const draft = this.steps.draft(turn);
    if ((await draft.release(turn.reply)) || turn.plan.signal.aborted) return COMPLETED;
    return this.withoutPlanner(turn, draft.failure ?? 'broken', false);
  }

  private async withoutModel(turn: Deliberation): Promise<Conclusion> {
    const { understood, remarks } = await this.fallback.run(turn);
    return this.plain.give(turn, understood ? remarks : [...remarks, this.fallback.reply(turn, 'none')]);
  }

  private async withoutTools(turn: Deliberation, draft: Draft | undefined): Promise<Conclusion> {
    const before = turn.calls.all.length;
    await this.fallback.run(turn);
    if (turn.calls.all.length === before) return this.answer(turn, draft);
    this.steps.discard(draft);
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
    if (
      writerWorks &&
      !turn.plan.signal.aborted &&
      (await this.steps.draft(turn, !complete).release(turn.reply))
    ) {
      const didSomething = reportable(turn).some(
        ({ plan, problem }) => plan === turn.plan.number && !problem,
      );
      return didSomething ? COMPLETED : { state: 'failed', cause };
    }
    if (!local) return this.plain.apologise(turn, turn.sentences().say('sorry'), cause);
    if (local.leftToModel) return this.plain.give(turn, [turn.sentences().say('lost_partway')]);
    if (local.understood) return this.plain.give(turn, local.remarks);
    return this.plain.apologise(turn, [...local.remarks, this.fallback.reply(turn, 'down')].join(' '), cause);
  }

  private async answer(turn: Deliberation, draft?: Draft): Promise<Conclusion> {
    if (turn.plan.signal.aborted) return COMPLETED;
    return (await (draft ?? this.steps.draft(turn)).release(turn.reply))
      ? COMPLETED
      : this.plain.afterWriterFailed(turn);
  }
}
