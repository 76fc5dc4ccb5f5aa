import { Module } from '@nestjs/common';
import { SkillsModule } from '../skills/skills.module';
import { StoreModule } from '../store/store.module';
import { AuditChain } from './audit-chain';
import { Authority } from './authority';
import { AnswerReader, answerReaderProvider } from './read-answer';
import { SkillPolicy } from './skill-policy';

@Module({
  imports: [SkillsModule, StoreModule],
  providers: [Authority, SkillPolicy, AuditChain, answerReaderProvider],
  exports: [Authority, SkillPolicy, AuditChain, AnswerReader],
})
export class AuthorityModule {}
