import { Module, type OnModuleInit } from '@nestjs/common';
import { Profiles } from '../agent/profiles';
import { ProfilesModule } from '../agent/profiles.module';
import { AuthorityModule } from '../authority/authority.module';
import { LlmModule } from '../llm/llm.module';
import { SkillsModule } from '../skills/skills.module';
import { CallRunner } from './call-runner';
import { FallbackPlanner } from './fallback-planner';
import { planLocally } from './local-planner/plan-locally';
import { ModelPlanner } from './model-planner';
import { PlainAnswer } from './plain-answer';
import { Predictor } from './predictor';
import { ReadAhead } from './read-ahead';
import { Reasoner } from './reasoner';
import { Steps } from './steps';

const WARM_UP = ['remind me at 5 to go', 'weather in Oslo today', 'hello'];

@Module({
  imports: [AuthorityModule, LlmModule, ProfilesModule, SkillsModule],
  providers: [Reasoner, Steps, Predictor, ReadAhead, ModelPlanner, FallbackPlanner, CallRunner, PlainAnswer],
  exports: [Reasoner],
})
export class ReasonerModule implements OnModuleInit {
  constructor(
    private readonly planner: ModelPlanner,
    private readonly profiles: Profiles,
  ) {}

  /** The local planner's patterns are compiled on their first uses, which would hold up the first reflexes. */
  onModuleInit(): void {
    if (this.profiles.all.every((each) => this.planner.available(each) && !each.settings.turn.readAhead))
      return;
    for (const text of [...WARM_UP, ...WARM_UP]) planLocally(text);
  }
}
