import { Injectable } from '@nestjs/common';
import { AgentSettings } from '../../config/settings/agent';
import { TurnSettings } from '../../config/settings/turn';
import type { ModelFailure } from '../llm/chat-model';
import { Metrics } from '../runtime/metrics';
import { ResponseAgent } from '../skills/response-agent/response-agent';
import { ASK_SKILL_ID, type Summary } from '../skills/skill';
import { SkillsRegistry } from '../skills/skills-registry';
import { CallRunner } from './call-runner';
import type { Call, Conclusion, Deliberation } from './deliberation';
import { dialogue } from './dialogue';
import { Draft } from './draft';
import { localCalls } from './local-calls';
import { ModelPlanner } from './model-planner';

/** The first try, and two more with the error in hand. */
const MAX_INVALID_ROUNDS = 3;

export const SORRY = "Sorry, something went wrong on my side and I couldn't finish that.";
const TOO_MANY_STEPS = 'Sorry, that took more steps than I am allowed, so I stopped there.';
const WHAT_WORKS = 'I can only help with lists, reminders, the weather and the time.';
const NO_MODEL = `I have no language model set up, so ${WHAT_WORKS}`;
const MODEL_DOWN = `Sorry, I can't reach my language model right now, so ${WHAT_WORKS}`;

const COMPLETED: Conclusion = { state: 'completed' };

/** Plans, acts and answers. Once the plan's signal aborts, it winds down and its conclusion means nothing. */
@Injectable()
export class Reasoner {
  constructor(
    private readonly planner: ModelPlanner,
    private readonly runner: CallRunner,
    private readonly responseAgent: ResponseAgent,
    private readonly registry: SkillsRegistry,
    private readonly settings: TurnSettings,
    private readonly agent: AgentSettings,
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
    return this.giveUp(turn, TOO_MANY_STEPS, 'the plan reached MAX_PLAN_STEPS');
  }

  private async withoutPlanner(turn: Deliberation, reason: ModelFailure | 'no_model'): Promise<Conclusion> {
    const cause = `the planner failed: ${reason}`;
    if (reason === 'rejected' || reason === 'refused' || reason === 'broken')
      return this.giveUp(turn, SORRY, cause);

    // The local planner cannot pick up a plan that the model has begun.
    const begun = turn.calls.all.some(({ plan }) => plan === turn.plan.number);
    if (!begun) {
      this.metrics.fallbacks.inc({ to: 'local_planner' });
      await this.runner.run(turn, localCalls(turn, this.registry, this.agent.name));
    }
    if (reason === 'tools_unsupported') return this.answer(turn);
    if (reportable(turn).length > 0) return this.answerPlainly(turn);
    if (reason === 'unreachable') return this.giveUp(turn, MODEL_DOWN, cause);
    turn.reply.write(NO_MODEL);
    return COMPLETED;
  }

  private draft(turn: Deliberation): Draft {
    const brief = turn.brief();
    const request = {
      ...brief,
      dialogue: dialogue(brief, 'response_agent'),
      summaries: summaries(reportable(turn)),
    };
    return new Draft(
      (write, signal) => turn.track('answer', this.responseAgent.respond(request, write, signal)),
      turn.plan.signal,
    );
  }

  private async answer(turn: Deliberation, draft?: Draft): Promise<Conclusion> {
    if (turn.plan.signal.aborted) return COMPLETED;
    return (await (draft ?? this.draft(turn)).release(turn.reply)) ? COMPLETED : this.answerPlainly(turn);
  }

  private answerPlainly(turn: Deliberation): Conclusion {
    const calls = reportable(turn);
    const untold = calls.filter(({ told }) => !told);
    if (calls.length > 0 && untold.length === 0) return COMPLETED;
    const text = this.responseAgent.fallback(summaries(untold));
    if (!turn.plan.signal.aborted) this.metrics.fallbacks.inc({ to: text ? 'plain_answer' : 'apology' });
    turn.reply.write(text ?? SORRY);
    return text
      ? COMPLETED
      : { state: 'failed', cause: 'there was no answer from the model, and no summary to give' };
  }

  /** What did get done is still told. */
  private giveUp(turn: Deliberation, apology: string, cause: string): Conclusion {
    if (!turn.plan.signal.aborted) this.metrics.fallbacks.inc({ to: 'apology' });
    const done = reportable(turn).filter(({ told, problem }) => !told && !problem);
    turn.reply.write([this.responseAgent.fallback(summaries(done)) ?? [], apology].flat().join('\n\n'));
    return { state: 'failed', cause };
  }
}

/** The calls that the answer should cover: not repeats, nor slips that the planner went on to put right. */
function reportable({ calls: { all } }: Deliberation): Call[] {
  const putRight = (call: Call, index: number): boolean =>
    all.some((later, at) => at > index && later.skillId === call.skillId);
  return all.filter((call, index) => call.result && !call.repeat && !(call.problem && putRight(call, index)));
}

function summaries(calls: readonly Call[]): Summary[] {
  return calls.flatMap(({ skillId, result }) => (result ? { skillId, ...result } : []));
}
