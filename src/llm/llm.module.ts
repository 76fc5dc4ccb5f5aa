import { Module } from '@nestjs/common';
import { ModelSettings } from '../../config/settings/model';
import { ChatModel } from './chat-model';
import { OpenAiChatModel } from './openai-chat-model';
import { SdkClient } from './sdk-client';
import { WatchedModel } from './watched-model';

@Module({
  providers: [
    {
      provide: SdkClient,
      useFactory: (settings: ModelSettings) => new SdkClient(settings),
      inject: [ModelSettings],
    },
    OpenAiChatModel,
    { provide: ChatModel, useClass: WatchedModel },
  ],
  exports: [ChatModel],
})
export class LlmModule {}
