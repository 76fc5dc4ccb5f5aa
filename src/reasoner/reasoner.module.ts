import { Module, type OnModuleInit } from '@nestjs/common';
import { AuthorityModule } from '../authority/authority.module';
import { LlmModule } from '../llm/llm.module';
import { SkillsModule } from '../skills/skills.module';
import { CallRunner } from './call-runner';
import { planLocally } from './local-planner/plan-locally';
import { ModelPlanner } from './model-planner';
import { Reasoner } from './reasoner';

const WARM_UP = ['remind me at 5 to go', 'weather in Oslo today', 'hello'];

@Module({
  imports: [AuthorityModule, LlmModule, SkillsModule],
  providers: [Reasoner, ModelPlanner, CallRunner],
  exports: [Reasoner],
})
export class ReasonerModule implements OnModuleInit {
  constructor(private readonly planner: ModelPlanner) {}

  /** The local planner's patterns are compiled on their first uses, which would hold up the first reflexes. */
  onModuleInit(): void {
    if (this.planner.available) return;
    for (const text of [...WARM_UP, ...WARM_UP]) planLocally(text);
  }
}
