import { Module } from '@nestjs/common';
import { ProfilesModule } from '../agent/profiles.module';
import { AuthorityModule } from '../authority/authority.module';
import { ReasonerModule } from '../reasoner/reasoner.module';
import { SkillsModule } from '../skills/skills.module';
import { StoreModule } from '../store/store.module';
import { Arrivals } from './admission/arrivals';
import { EventAdmission } from './admission/event-admission';
import { EventReader } from './admission/event-reader';
import { Tapbacks } from './admission/tapbacks';
import { ConversationFactory } from './conversation-factory';
import { Conversations } from './conversations';
import { ChannelDirectory } from './delivery/channel-directory';
import { CommandForwarder } from './hosting/command-forwarder';
import { CommandRunner } from './hosting/command-runner';
import { ConversationHosts } from './hosting/conversation-hosts';
import { ConversationLoader } from './hosting/conversation-loader';
import { KeptStops } from './hosting/kept-stops';
import { LogFeed } from './log/log-feed';
import { LogFollower } from './log/log-follower';
import { LogTail } from './log/log-tail';
import { PendingApprovals } from './log/pending-approvals';
import { StateRepair } from './state/repair';
import { TurnMemories } from './turn/turn-memories';
import { TurnRunner } from './turn/turn-runner';

@Module({
  imports: [ProfilesModule, ReasonerModule, AuthorityModule, SkillsModule, StoreModule],
  providers: [
    Arrivals,
    KeptStops,
    Conversations,
    LogFeed,
    LogFollower,
    LogTail,
    PendingApprovals,
    ConversationHosts,
    CommandRunner,
    CommandForwarder,
    ConversationLoader,
    ConversationFactory,
    TurnRunner,
    TurnMemories,
    EventAdmission,
    EventReader,
    Tapbacks,
    ChannelDirectory,
    StateRepair,
  ],
  exports: [Conversations, ChannelDirectory, LogFeed, LogFollower, LogTail, PendingApprovals, ProfilesModule],
})
export class ConversationModule {}
