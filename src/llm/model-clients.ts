import { Injectable } from '@nestjs/common';
import { ModelSettings, OPENAI_URL } from '../../config/settings/model';
import { Clock } from '../runtime/clock';
import { Log } from '../runtime/log';
import { ModelServer } from './model-server';
import { OpenAiChatModel } from './openai-chat-model';
import { SdkClient } from './sdk-client';
import { sum } from './tokens';

/** A client for each set of model settings. Those that call one server share its queue. */
@Injectable()
export class ModelClients {
  private readonly clients = new Map<ModelSettings, OpenAiChatModel>();
  private readonly servers = new Map<string, ModelServer>();

  constructor(
    private readonly deployment: ModelSettings,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** Calls that have yet to get a place. */
  get waiting(): number {
    return sum([...this.servers.values()].map(({ waiting }) => waiting));
  }

  for(settings: ModelSettings = this.deployment): OpenAiChatModel {
    const client =
      this.clients.get(settings) ??
      new OpenAiChatModel(settings, this.clock, this.log, this.serverOf(settings));
    this.clients.set(settings, client);
    return client;
  }

  private serverOf(settings: ModelSettings): ModelServer {
    const url = new URL(settings.baseUrl ?? OPENAI_URL).href.replace(/\/$/, '');
    const server = this.servers.get(url) ?? new ModelServer(settings, this.clock, new SdkClient(settings));
    this.servers.set(url, server);
    return server;
  }
}
