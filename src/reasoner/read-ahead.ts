import { Injectable } from '@nestjs/common';
import { ABORT_REASON, abortWith } from '../runtime/abort-with';
import { Clock, within } from '../runtime/clock';
import { SkillsRegistry } from '../skills/skills-registry';
import { CallRunner } from './call-runner';
import type { Call, Deliberation, HistoryEntry, PlannedCall } from './deliberation';
import { ModelPlanner, type Planned } from './model-planner';
import { identical } from './repeats';
import { type Step, Steps } from './steps';

/** The models wait for the read this share of a plan's time, which is all that a wrong prediction can cost. */
const HEAD_START = { share: 1 / 12, minMs: 30, maxMs: 500 };
const NOTHING_MORE: Planned = { kind: 'completed', text: '', calls: [] };

type Reading = Promise<Call | undefined>;

/**
 * Runs a predicted read before the planner is asked. Its result is only a guess until the planner agrees, by asking
 * for the same read or for nothing more. A guess that is not agreed to is shown to no model again.
 */
@Injectable()
export class ReadAhead {
  constructor(
    private readonly runner: CallRunner,
    private readonly registry: SkillsRegistry,
    private readonly steps: Steps,
    private readonly planner: ModelPlanner,
    private readonly clock: Clock,
  ) {}

  /** @returns the step to go on from. By then the read has ended, or has been given up. */
  async begin(turn: Deliberation, read: PlannedCall): Promise<Step> {
    const unwanted = new AbortController();
    const unlink = abortWith(unwanted, turn.plan.signal);
    const reading = this.runner.runAhead(turn, read, unwanted.signal);
    const { share, minMs, maxMs } = HEAD_START;
    const headStartMs = Math.min(Math.max(share * this.planner.recent(turn.profile).ms, minMs), maxMs);
    try {
      const guess = await within(this.clock, headStartMs, reading);
      if (!guess) return await this.withoutResult(turn, read, reading);
      // A failure is more often the prediction's fault than news for the person.
      return succeeded(guess) ? await this.withResult(turn, guess) : this.steps.begin(turn);
    } finally {
      unlink();
      unwanted.abort(ABORT_REASON);
      await reading;
    }
  }

  private async withResult(turn: Deliberation, guess: Call): Promise<Step> {
    const assumed = this.assuming(turn, guess);
    const step = this.steps.begin(assumed);
    const plan = await step.planning;
    if (plan.kind !== 'completed') {
      // With no planner to agree, the draft must not go out. Its state still tells whether the server is up.
      if (plan.kind === 'aborted' || plan.reason !== 'tools_unsupported') return step;
      this.steps.discard(step.draft);
      return { planning: step.planning };
    }
    if (plan.calls.length === 0) {
      // Only this view tells the writer that nobody has asked for the read.
      const draft = step.draft ?? this.steps.draft(assumed);
      await this.runner.run(turn, [guess.wire]);
      return { ...step, draft };
    }
    const asks = this.asksFor(plan, guess);
    // The planner may be counting on the guess. It gets another step, in which it can ask for it.
    if (asks === 'no') return { ...step, planning: Promise.resolve({ ...plan, final: false }) };
    if (asks === 'with_others') return step;
    await this.runner.run(turn, plan.calls);
    return {
      ...step,
      ...(plan.final ? { planning: Promise.resolve(NOTHING_MORE) } : this.steps.planOnly(turn)),
    };
  }

  /** For a slow read, the turn starts as if nothing had been predicted. Its second step starts when the read ends. */
  private async withoutResult(turn: Deliberation, read: PlannedCall, reading: Reading): Promise<Step> {
    const first = this.steps.begin(turn);
    const guess = await Promise.race([reading, first.planning.then(() => undefined)]);
    const spare = new AbortController();
    const early = guess && succeeded(guess) && turn.profile.settings.turn.responseOverlap;
    const second = early
      ? this.steps.begin(this.assuming(turn, guess), AbortSignal.any([spare.signal, turn.plan.signal]))
      : undefined;

    const plan = await first.planning;
    const asks = this.asksFor(plan, read);
    if (second && asks === 'alone' && plan.kind === 'completed') {
      this.steps.discard(first.draft);
      await this.runner.run(turn, plan.calls);
      return second;
    }
    spare.abort(ABORT_REASON);
    this.steps.discard(second?.draft);
    if (asks === 'no') return first;
    this.steps.discard(first.draft);
    await reading;
    return { planning: first.planning };
  }

  /** A read that is planned after a write is not the same read. */
  private asksFor(plan: Planned, read: PlannedCall): 'alone' | 'with_others' | 'no' {
    const calls = plan.kind === 'completed' ? plan.calls.map((call) => this.runner.prepare(call)) : [];
    const same = (call: PlannedCall): boolean => !call.problem && identical(call, read);
    if (calls.find((call) => call.write || same(call))?.write !== false) return 'no';
    return calls.length === 1 ? 'alone' : 'with_others';
  }

  /** The turn as the models would see it if the planner had asked for the guess. */
  private assuming(turn: Deliberation, guess: Call): Deliberation {
    const { id, wire, skillId, result } = guess;
    return {
      ...turn,
      assumed: guess,
      brief: () => {
        const brief = turn.brief();
        const entry: HistoryEntry = {
          kind: 'calls',
          turnId: brief.turnId,
          calls: result ? [{ id, wire, result: this.registry.forModels(skillId, result) }] : [],
        };
        return { ...brief, history: [...brief.history, entry] };
      },
    };
  }
}

function succeeded({ result }: Call): boolean {
  return result?.status === 'success';
}
