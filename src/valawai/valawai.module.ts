import { Module } from '@nestjs/common';
import { BrokerModule } from '../broker/broker.module';
import { ConversationModule } from '../conversation/conversation.module';
import { LlmModule } from '../llm/llm.module';
import { ReflexModule } from '../reflex/reflex.module';
import { StoreModule } from '../store/store.module';
import { Dialogue } from './dialogue';
import { Followers } from './followers';
import { Reflections } from './reflections';
import { ValawaiController } from './valawai.controller';

@Module({
  imports: [BrokerModule, ConversationModule, LlmModule, ReflexModule, StoreModule],
  controllers: [ValawaiController],
  providers: [Dialogue, Reflections, Followers],
})
export class ValawaiModule {}
