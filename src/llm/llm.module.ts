import { Module } from '@nestjs/common';
import { ChatModel } from './chat-model';
import { ModelClients } from './model-clients';
import { WatchedModel } from './watched-model';

@Module({ providers: [ModelClients, { provide: ChatModel, useClass: WatchedModel }], exports: [ChatModel] })
export class LlmModule {}
