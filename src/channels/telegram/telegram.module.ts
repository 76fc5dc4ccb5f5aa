import { Module } from '@nestjs/common';
import { ConversationModule } from '../../conversation/conversation.module';
import { StoreModule } from '../../store/store.module';
import { WriteProbe } from '../../store/write-probe';
import { ChannelsModule } from '../channels.module';
import { BotApi } from './bot-api';
import { MovedGroups } from './moved-groups';
import { Poller } from './poller';
import { ShownQuestions } from './questions';
import { SendRate } from './send-rate';
import { Strangers } from './strangers';
import { TelegramChannel } from './telegram-channel';
import { Updates } from './updates';

@Module({
  imports: [ChannelsModule, ConversationModule, StoreModule],
  providers: [
    BotApi,
    MovedGroups,
    Poller,
    SendRate,
    ShownQuestions,
    Strangers,
    TelegramChannel,
    Updates,
    WriteProbe,
  ],
})
export class TelegramModule {}
