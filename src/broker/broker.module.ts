import { Module } from '@nestjs/common';
import { ConversationModule } from '../conversation/conversation.module';
import { StoreModule } from '../store/store.module';
import { BrokerLink } from './broker-link';
import { BrokerServer } from './broker-server';
import { BrokerConsumer } from './broker-consumer';
import { NativeEventsController } from './native-events.controller';
import { LogPublisher } from './log-publisher';
import { ReturnedNotices } from './returned-notices';

@Module({
  imports: [ConversationModule, StoreModule],
  controllers: [NativeEventsController],
  providers: [BrokerLink, BrokerServer, BrokerConsumer, LogPublisher, ReturnedNotices],
  exports: [BrokerLink, LogPublisher],
})
export class BrokerModule {}
