import { Module } from '@nestjs/common';
import { ProfilesModule } from '../agent/profiles.module';
import { LlmModule } from '../llm/llm.module';
import { SkillsModule } from '../skills/skills.module';
import { StoreModule } from '../store/store.module';
import { AuditChain } from './audit-chain';
import { Authority } from './authority';
import { GateRecords } from './gate-records';
import { PolicyRules } from './policy-rules';
import { Rulings } from './rulings';
import { SkillPolicy } from './skill-policy';
import { ValuesCheck } from './values-check';

@Module({
  imports: [ProfilesModule, LlmModule, SkillsModule, StoreModule],
  providers: [Authority, GateRecords, Rulings, SkillPolicy, PolicyRules, ValuesCheck, AuditChain],
  exports: [Authority, SkillPolicy, AuditChain],
})
export class AuthorityModule {}
