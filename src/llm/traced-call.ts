import { SpanKind } from '@opentelemetry/api';
import { type SpanPlan, traced } from '../runtime/tracing';
import type { ChatRequest, ChatResult, Tokens, Usage } from './chat-model';
import { addTokens } from './tokens';

/** Gives a model call a span, by OpenTelemetry's conventions for generative AI. It covers queueing and retries. */
export function tracedCall(
  model: string,
  request: ChatRequest,
  call: (request: ChatRequest) => Promise<ChatResult>,
): Promise<ChatResult> {
  const total: Tokens = {};
  const onUsage = (usage: Usage): void => {
    addTokens(total, usage);
    request.onUsage?.(usage);
  };
  const span: SpanPlan<ChatResult> = {
    name: `chat ${model}`,
    kind: SpanKind.CLIENT,
    root: !request.turn,
    attributes: {
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': 'openai',
      'gen_ai.request.model': model,
      'gen_ai.conversation.id': request.turn?.conversationId,
      'twospeed.purpose': request.purpose,
    },
    ended: (result) => ({
      'gen_ai.usage.input_tokens': total.input,
      'gen_ai.usage.cache_read.input_tokens': total.cachedInput,
      'gen_ai.usage.output_tokens': total.output,
      'twospeed.outcome': result.kind,
      'error.type': result.kind === 'failed' ? result.reason : undefined,
    }),
  };
  return traced(span, () => call({ ...request, onUsage }));
}
