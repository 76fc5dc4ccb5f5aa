import { Module } from '@nestjs/common';
import { AuthorityModule } from '../authority/authority.module';
import { ReasonerModule } from '../reasoner/reasoner.module';
import { ReflexModule } from '../reflex/reflex.module';
import { SkillsModule } from '../skills/skills.module';
import { StoreModule } from '../store/store.module';
import { Arrivals } from './arrivals';
import { ReplyShaper } from './bubbles/reply-shape';
import { Conversations } from './conversations';
import { KeptStops } from './kept-stops';
import { LogFeed } from './log-feed';
import { LogTail } from './log-tail';
import { Residents } from './residents';
import { Services } from './services';

@Module({
  imports: [ReflexModule, ReasonerModule, AuthorityModule, SkillsModule, StoreModule],
  providers: [Arrivals, KeptStops, Conversations, LogFeed, LogTail, Residents, Services, ReplyShaper],
  exports: [Conversations, LogFeed, LogTail, ReplyShaper],
})
export class ConversationModule {}
