import { Module } from '@nestjs/common';
import { ConversationModule } from '../conversation/conversation.module';
import { StoreModule } from '../store/store.module';
import { BrokerLink } from './broker-link';
import { BrokerServer } from './broker-server';
import { Intake } from './intake';
import { NativeEventsController } from './native-events.controller';
import { Relay } from './relay';
import { Said } from './said';

@Module({
  imports: [ConversationModule, StoreModule],
  controllers: [NativeEventsController],
  providers: [BrokerLink, BrokerServer, Intake, Relay, Said],
  exports: [BrokerLink, Relay, Said],
})
export class BrokerModule {}
