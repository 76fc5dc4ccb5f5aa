import type { ChatModel, ChatRequest, ChatResult, Tokens } from '../llm/chat-model';
import { addTokens } from '../llm/tokens';

export interface Exchange {
  readonly request: ChatRequest;
  readonly result: Exclude<ChatResult, { kind: 'aborted' }>;
}

/** What went to the model and came back, from one call of `record` to the next. */
export interface Recording {
  readonly exchanges: Exchange[];
  readonly tokens: Tokens;
}

/** Passes every call on to the real model client, and keeps it. */
export class RecordingModel implements ChatModel {
  readonly configured: boolean;
  private recording: Recording | undefined;
  private released: Promise<unknown> = Promise.resolve();

  constructor(private readonly model: ChatModel) {
    this.configured = model.configured;
  }

  record(): Recording {
    return (this.recording = { exchanges: [], tokens: {} });
  }

  /** Calls wait until `work` has ended, however fast the model is. */
  holdDuring<T>(work: Promise<T>): Promise<T> {
    this.released = work.catch(() => undefined);
    return work;
  }

  async complete(request: ChatRequest, signal: AbortSignal): Promise<ChatResult> {
    const { recording } = this;
    await this.released;
    const onUsage: ChatRequest['onUsage'] = (usage) => {
      if (recording) addTokens(recording.tokens, usage);
      request.onUsage?.(usage);
    };
    const result = await this.model.complete({ ...request, onUsage }, signal);
    if (result.kind !== 'aborted') recording?.exchanges.push({ request, result });
    return result;
  }
}
