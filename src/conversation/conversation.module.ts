import { Module } from '@nestjs/common';
import { AuthorityModule } from '../authority/authority.module';
import { ReasonerModule } from '../reasoner/reasoner.module';
import { ReflexModule } from '../reflex/reflex.module';
import { SkillsModule } from '../skills/skills.module';
import { StoreModule } from '../store/store.module';
import { Arrivals } from './admission/arrivals';
import { EventAdmissionFactory } from './admission/event-admission';
import { EventReader } from './admission/event-reader';
import { ConversationFactory } from './conversation-factory';
import { ReplyShaper } from './delivery/bubbles/reply-shape';
import { Conversations } from './conversations';
import { KeptStops } from './hosting/kept-stops';
import { LogFeed } from './log/log-feed';
import { LogFollower } from './log/log-follower';
import { LogTail } from './log/log-tail';
import { ConversationHosts } from './hosting/conversation-hosts';
import { ConversationHostFactory } from './hosting/conversation-host-factory';
import { StateRepair } from './state/repair';
import { TurnFactory } from './turn/turn-factory';
import { Tapbacks } from './admission/tapbacks';
import { ChannelDirectory } from './delivery/channel-directory';

@Module({
  imports: [ReflexModule, ReasonerModule, AuthorityModule, SkillsModule, StoreModule],
  providers: [
    Arrivals,
    KeptStops,
    Conversations,
    LogFeed,
    LogFollower,
    LogTail,
    ConversationHosts,
    ConversationHostFactory,
    ConversationFactory,
    TurnFactory,
    EventAdmissionFactory,
    EventReader,
    Tapbacks,
    ChannelDirectory,
    StateRepair,
    ReplyShaper,
  ],
  exports: [Conversations, ChannelDirectory, LogFeed, LogFollower, LogTail, ReplyShaper],
})
export class ConversationModule {}
