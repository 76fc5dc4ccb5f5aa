import { Module } from '@nestjs/common';
import { LlmModule } from '../llm/llm.module';
import { BuiltInSkillsModule } from './built-in/built-in-skills.module';
import { ResponseAgent } from './response-agent/response-agent';
import { SkillsRegistry } from './skills-registry';

@Module({
  imports: [BuiltInSkillsModule, LlmModule],
  providers: [SkillsRegistry, ResponseAgent],
  exports: [BuiltInSkillsModule, SkillsRegistry, ResponseAgent],
})
export class SkillsModule {}
