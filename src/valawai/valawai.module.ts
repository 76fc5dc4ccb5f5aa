import { Module } from '@nestjs/common';
import { BrokerModule } from '../broker/broker.module';
import { ConversationModule } from '../conversation/conversation.module';
import { LlmModule } from '../llm/llm.module';
import { ReflexModule } from '../reflex/reflex.module';
import { Dialogue } from './dialogue';
import { Reflections } from './reflections';
import { ValawaiController } from './valawai.controller';

@Module({
  imports: [BrokerModule, ConversationModule, LlmModule, ReflexModule],
  controllers: [ValawaiController],
  providers: [Dialogue, Reflections],
})
export class ValawaiModule {}
