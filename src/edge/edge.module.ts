import { Module } from '@nestjs/common';
import { AuthorityModule } from '../authority/authority.module';
import { ConversationModule } from '../conversation/conversation.module';
import { LlmModule } from '../llm/llm.module';
import { SkillsModule } from '../skills/skills.module';
import { StoreModule } from '../store/store.module';
import { WriteProbe } from '../store/write-probe';
import { AdminController } from './admin.controller';
import { EarlyBubbles } from './browser/early-bubbles';
import { TokenFeeds } from './browser/token-feeds';
import { TokenView } from './browser/token-view';
import { TokensController } from './browser/tokens.controller';
import { ConversationsController } from './conversations.controller';
import { ExplainController } from './explain.controller';
import { HealthController } from './health.controller';
import { KeysModule } from './keys/keys.module';
import { LogReader } from './log-reader';
import { Completions } from './openai/completions';
import { OpenAiController } from './openai/openai.controller';
import { PeopleController } from './people.controller';
import { StaffController } from './staff.controller';

@Module({
  imports: [ConversationModule, AuthorityModule, KeysModule, LlmModule, SkillsModule, StoreModule],
  controllers: [
    ConversationsController,
    OpenAiController,
    StaffController,
    TokensController,
    PeopleController,
    ExplainController,
    AdminController,
    HealthController,
  ],
  providers: [LogReader, Completions, EarlyBubbles, TokenFeeds, TokenView, WriteProbe],
})
export class EdgeModule {}
