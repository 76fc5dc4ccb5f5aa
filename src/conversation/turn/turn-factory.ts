import { Injectable } from '@nestjs/common';
import { Settings } from '../../../config/settings';
import { Authority } from '../../authority/authority';
import { Reasoner } from '../../reasoner/reasoner';
import type { Handoff } from '../../reflex';
import { Metrics } from '../../runtime/metrics';
import { SkillsRegistry } from '../../skills/skills-registry';
import { ReplyShaper } from '../delivery/bubbles/reply-shape';
import type { FailureCause } from '../log/log-events';
import type { SavedTurn } from '../state/conversation-state';
import { Planner, type PlannedTurn } from './planner';
import { Turn } from './turn';
import type { TurnContext } from './turn-context';
import { TurnReporter } from './turn-reporter';

@Injectable()
export class TurnFactory {
  constructor(
    private readonly settings: Settings,
    private readonly metrics: Metrics,
    private readonly skills: SkillsRegistry,
    private readonly authority: Authority,
    private readonly reasoner: Reasoner,
    private readonly shaper: ReplyShaper,
  ) {}

  create(
    context: TurnContext,
    handoff: Handoff,
    saved: SavedTurn | null,
    onEnd: (cause?: FailureCause) => void,
  ): Turn {
    const { settings, metrics, skills, authority, reasoner, shaper } = this;
    const reporter = new TurnReporter(context, skills, onEnd, handoff, saved?.usage);
    const plannerFor = (turn: PlannedTurn): Planner =>
      new Planner(reasoner, metrics, shaper, settings, context, turn, saved);
    return new Turn(context, reporter, skills, authority, settings.turn.timeoutMs, plannerFor, saved);
  }
}
