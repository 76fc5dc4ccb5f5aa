import { Module } from '@nestjs/common';
import { ConversationModule } from '../conversation/conversation.module';
import { StoreModule } from '../store/store.module';
import { Channels } from './channels';

@Module({ imports: [ConversationModule, StoreModule], providers: [Channels], exports: [Channels] })
export class ChannelsModule {}
