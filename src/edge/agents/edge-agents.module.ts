import { Module } from '@nestjs/common';
import { ConversationModule } from '../../conversation/conversation.module';
import { RetentionModule } from '../../conversation/retention/retention.module';
import { ReflexModule } from '../../reflex/reflex.module';
import { StoreModule } from '../../store/store.module';
import { AgentSockets } from './agent-sockets';
import { EdgeMessages } from './edge-messages';
import { ExplainReplyController } from './explain-reply.controller';
import { LogFollower } from './log-follower';
import { MessageController } from './message.controller';
import { ReplyPaths } from './reply-paths';
import { Responder } from './responder';
import { SocketPresence } from './socket-presence';
import { SocketController } from './socket.controller';
import { SyncController } from './sync.controller';
import { ThreadRetention } from './thread-retention';
import { ThreadStore } from './thread-store';
import { Upgrades } from './upgrades';

@Module({
  imports: [ConversationModule, ReflexModule, RetentionModule, StoreModule],
  controllers: [MessageController, SocketController, SyncController, ExplainReplyController],
  providers: [
    EdgeMessages,
    Responder,
    ReplyPaths,
    ThreadStore,
    ThreadRetention,
    LogFollower,
    AgentSockets,
    SocketPresence,
    Upgrades,
  ],
  exports: [ReplyPaths],
})
export class EdgeAgentsModule {}
