import { Module } from '@nestjs/common';
import { ChatModel } from './chat-model';
import { OpenAiChatModel } from './openai-chat-model';
import { WatchedModel } from './watched-model';

@Module({
  providers: [OpenAiChatModel, { provide: ChatModel, useClass: WatchedModel }],
  exports: [ChatModel],
})
export class LlmModule {}
