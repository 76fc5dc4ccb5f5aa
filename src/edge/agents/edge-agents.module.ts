import { Module } from '@nestjs/common';
import { ChannelsModule } from '../../channels/channels.module';
import { ConversationModule } from '../../conversation/conversation.module';
import { StoreModule } from '../../store/store.module';
import { AgentSockets } from './agent-sockets';
import { CommandsController } from './commands.controller';
import { EdgeChannel } from './edge-channel';
import { EdgeMessages } from './edge-messages';
import { MessageController } from './message.controller';
import { PhotoController } from './photo.controller';
import { Responder } from './responder';
import { SocketPresence } from './socket-presence';
import { Upgrades } from './upgrades';

@Module({
  imports: [ChannelsModule, ConversationModule, StoreModule],
  controllers: [MessageController, PhotoController, CommandsController],
  providers: [EdgeMessages, Responder, EdgeChannel, AgentSockets, SocketPresence, Upgrades],
})
export class EdgeAgentsModule {}
