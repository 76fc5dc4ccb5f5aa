import { Injectable } from '@nestjs/common';
import { SkillPolicy } from '../authority/skill-policy';
import { Metrics } from '../runtime/metrics';
import { note } from '../skills/response-agent/briefing';
import { ResponseAgent } from '../skills/response-agent/response-agent';
import type { Deliberation } from './deliberation';
import { writerDialogue } from './dialogue';
import { Draft } from './draft';
import { ModelPlanner, type Planned } from './model-planner';
import { reportable } from './plain-answer';

/** For the writer. A planner that asks for nothing after a read ran ahead may not have wanted that read either. */
const GUESSED = 'That was looked up on a guess. Leave it out unless they asked for it.';

/** A call to the planner, and the answer that goes out if the planner asks for nothing. */
export interface Step {
  readonly planning: Promise<Planned>;
  readonly draft?: Draft | undefined;
}

/** Starts a turn's model calls. */
@Injectable()
export class Steps {
  constructor(
    private readonly planner: ModelPlanner,
    private readonly responseAgent: ResponseAgent,
    private readonly policy: SkillPolicy,
    private readonly metrics: Metrics,
  ) {}

  /** @param signal ends the planner's call. */
  begin(turn: Deliberation, signal = turn.plan.signal): Step {
    const planning = this.planner.plan(turn, signal);
    // Nobody awaits a step that is dropped, or whose draft throws.
    planning.catch(() => undefined);
    return { planning, draft: turn.profile.settings.turn.responseOverlap ? this.draft(turn) : undefined };
  }

  planOnly(turn: Deliberation): Step {
    return { planning: this.planner.plan(turn, turn.plan.signal) };
  }

  draft(turn: Deliberation, unplanned = false): Draft {
    const brief = turn.brief();
    const request = {
      ...turn.account,
      profile: turn.profile,
      situation: brief.situation,
      dialogue: turn.assumed
        ? [...writerDialogue(brief, [turn.assumed]), ...note([GUESSED])]
        : writerDialogue(brief, reportable(turn)),
      skills: this.policy.offeredTo(brief.speaker, turn),
      unplanned,
    };
    return new Draft(
      (sink, signal) => turn.track('answer', this.responseAgent.respond(request, sink, signal)),
      turn.plan.signal,
    );
  }

  discard(draft: Draft | undefined): void {
    if (!draft) return;
    draft.discard();
    this.metrics.wastedWork.inc({ kind: 'discarded_draft' });
  }
}
