import { Module } from '@nestjs/common';
import { APP_FILTER, APP_GUARD } from '@nestjs/core';
import { AuthorityModule } from '../authority/authority.module';
import { ReflexPathGuard } from '../authority/reflex-path.guard';
import { ConversationModule } from '../conversation/conversation.module';
import { LlmModule } from '../llm/llm.module';
import { ReflexModule } from '../reflex/reflex.module';
import { SkillsModule } from '../skills/skills.module';
import { StoreModule } from '../store/store.module';
import { WriteProbe } from '../store/write-probe';
import { AdminController } from './admin.controller';
import { ConversationsController } from './conversations.controller';
import { ExplainController } from './explain.controller';
import { HealthController } from './health.controller';
import { Authenticator } from './keys/authenticator';
import { KeyGuard } from './keys/key.guard';
import { Keyring } from './keys/keyring';
import { LogReader } from './log-reader';
import { ProblemFilter } from './problem.filter';

@Module({
  imports: [ConversationModule, AuthorityModule, LlmModule, ReflexModule, SkillsModule, StoreModule],
  controllers: [ConversationsController, ExplainController, AdminController, HealthController],
  providers: [
    LogReader,
    WriteProbe,
    Keyring,
    Authenticator,
    { provide: APP_FILTER, useClass: ProblemFilter },
    // In this order: the lane guard needs to know who is calling.
    { provide: APP_GUARD, useClass: KeyGuard },
    { provide: APP_GUARD, useClass: ReflexPathGuard },
  ],
})
export class EdgeModule {}
