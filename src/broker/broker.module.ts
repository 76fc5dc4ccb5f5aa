import { Module } from '@nestjs/common';
import { ConversationModule } from '../conversation/conversation.module';
import { StoreModule } from '../store/store.module';
import { BrokerLink } from './broker-link';
import { BrokerServer } from './broker-server';
import { BrokerConsumer } from './broker-consumer';
import { NativeEventsController } from './native-events.controller';
import { LogPublisher } from './log-publisher';
import { Said } from './said';

@Module({
  imports: [ConversationModule, StoreModule],
  controllers: [NativeEventsController],
  providers: [BrokerLink, BrokerServer, BrokerConsumer, LogPublisher, Said],
  exports: [BrokerLink, LogPublisher, Said],
})
export class BrokerModule {}
