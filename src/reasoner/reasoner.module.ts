import { Module } from '@nestjs/common';
import { AuthorityModule } from '../authority/authority.module';
import { LlmModule } from '../llm/llm.module';
import { SkillsModule } from '../skills/skills.module';
import { CallRunner } from './call-runner';
import { ModelPlanner } from './model-planner';
import { Reasoner } from './reasoner';

@Module({
  imports: [AuthorityModule, LlmModule, SkillsModule],
  providers: [Reasoner, ModelPlanner, CallRunner],
  exports: [Reasoner],
})
export class ReasonerModule {}
