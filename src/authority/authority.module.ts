import { Module } from '@nestjs/common';
import { ProfilesModule } from '../agent/profiles.module';
import { SkillsModule } from '../skills/skills.module';
import { StoreModule } from '../store/store.module';
import { AuditChain } from './audit-chain';
import { Authority } from './authority';
import { SkillPolicy } from './skill-policy';

@Module({
  imports: [ProfilesModule, SkillsModule, StoreModule],
  providers: [Authority, SkillPolicy, AuditChain],
  exports: [Authority, SkillPolicy, AuditChain],
})
export class AuthorityModule {}
