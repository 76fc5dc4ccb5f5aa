import { Injectable } from '@nestjs/common';
import { Metrics } from '../runtime/metrics';
import { Readiness } from '../runtime/readiness';
import type { ChatModel, ChatRequest, ChatResult, ModelFailure, Usage } from './chat-model';
import { ModelClients } from './model-clients';

/** `untried` until a call has ended, and from then on how the last one did. */
type ModelState = 'off' | 'untried' | 'up' | Exclude<ModelFailure, 'refused' | 'tools_unsupported'>;

/** Calls the request's model. It counts each call for `/metrics`, and keeps the state of the deployment's own for `/ready`. */
@Injectable()
export class WatchedModel implements ChatModel {
  readonly configured: boolean;
  private state: ModelState;

  constructor(
    private readonly clients: ModelClients,
    private readonly metrics: Metrics,
    readiness: Readiness,
  ) {
    this.configured = clients.for().configured;
    this.state = this.configured ? 'untried' : 'off';
    readiness.report('model', () => this.state);
    metrics.gauge('model_queue_depth', 'Calls waiting under MODEL_MAX_CONCURRENCY.', () => clients.waiting);
  }

  async complete(request: ChatRequest, signal: AbortSignal): Promise<ChatResult> {
    const model = this.clients.for(request.profile?.settings.model);
    if (!model.configured || signal.aborted) return model.complete(request, signal);
    const { purpose } = request;
    const { modelCalls, tokens } = this.metrics;
    const onUsage = (usage: Usage): void => {
      if (usage.input !== undefined) tokens.inc({ purpose, direction: 'input' }, usage.input);
      if (usage.output !== undefined) tokens.inc({ purpose, direction: 'output' }, usage.output);
      request.onUsage?.(usage);
    };
    const stopTimer = modelCalls.startTimer();
    const result = await model.complete({ ...request, onUsage }, signal);
    const outcome = result.kind === 'failed' ? result.reason : result.kind;
    stopTimer({ purpose, outcome });
    if (model !== this.clients.for()) return result;
    // A model that declines has still answered. One without tools is known to be, and is not asked again.
    if (outcome === 'completed' || outcome === 'refused') this.state = 'up';
    else if (outcome !== 'aborted' && outcome !== 'tools_unsupported') this.state = outcome;
    return result;
  }
}
