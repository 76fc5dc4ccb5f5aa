import { Module } from '@nestjs/common';
import { BrokerModule } from '../broker/broker.module';
import { ChannelsModule } from '../channels/channels.module';
import { ConversationModule } from '../conversation/conversation.module';
import { LlmModule } from '../llm/llm.module';
import { ReflexModule } from '../reflex/reflex.module';
import { SkillsModule } from '../skills/skills.module';
import { Dialogue } from './dialogue';
import { DialogueChannel } from './dialogue-channel';
import { Reflections } from './reflections';
import { ValawaiController } from './valawai.controller';

@Module({
  imports: [BrokerModule, ChannelsModule, ConversationModule, LlmModule, ReflexModule, SkillsModule],
  controllers: [ValawaiController],
  providers: [Dialogue, DialogueChannel, Reflections],
})
export class ValawaiModule {}
