import { randomInt } from 'node:crypto';
import type { ModelSettings } from '../../../config/settings/model';
import { failureOf } from '../../llm/failure';
import { listOf, objectOf } from '../../llm/json';
import { ollamaContext } from '../../llm/ollama';
import { OptionalFields } from '../../llm/optional-fields';
import { SdkClient } from '../../llm/sdk-client';
import type { ServedModel } from '../../llm/served-model';
import { StreamedReply } from '../../llm/streamed-reply';
import { type Clock, sleep, withDeadline } from '../../runtime/clock';

const LIST_TIMEOUT_MS = 5000;
const TRIAL_TIMEOUT_MS = 60_000;
/** llama.cpp closes a connection after a stream, so a request that follows at once is often reset. */
const MAX_TRIES = 3;
const RETRY_DELAY_MS = 200;
const TRIAL_OUTPUT_TOKENS = 16;
/** Room for the chat template's own tokens, the question and the reply. */
const TRIAL_MARGIN_TOKENS = 160;
/** Each is one token in every common vocabulary. */
const WORDS = 'the and for you not but all can one out day new old way see two'.split(' ');
const MIN_WHOLE_SHARE = 0.95;
/** A smaller count is a placeholder, not a context. */
const MIN_CREDIBLE_TOKENS = 256;

export type ServerContext =
  | { readonly kind: 'exactly'; readonly tokens: number; readonly cuts: boolean }
  /** What a trial showed. */
  | { readonly kind: 'at_least' | 'under'; readonly tokens: number }
  | { readonly kind: 'unknown'; readonly why: string };

/** The context that the server says it gives the planner's model. Asking costs no tokens. */
export async function reportedContext(
  { settings, context }: ServedModel,
  clock: Clock,
): Promise<ServerContext | undefined> {
  const { cutsSilently: cuts, serverTokens } = context;
  const tokens = cuts
    ? await ollamaContext(settings.name, settings, clock)
    : (serverTokens ?? (await listedContext(settings, clock)));
  return tokens ? { kind: 'exactly', tokens, cuts } : undefined;
}

async function listedContext(settings: ModelSettings, clock: Clock): Promise<number | undefined> {
  const list = await withDeadline(clock, LIST_TIMEOUT_MS, (signal) =>
    new SdkClient(settings)
      .get('/models', { signal, maxRetries: MAX_TRIES - 1 })
      .asResponse()
      .then(async (response): Promise<unknown> => JSON.parse(await response.text()))
      .catch(() => undefined),
  );
  const models = listOf(objectOf(list).data).map(objectOf);
  // llama.cpp serves its one model under any name.
  const model = objectOf(models.length === 1 ? models[0] : models.find(({ id }) => id === settings.name));
  // As llama.cpp, vLLM, OpenRouter and Groq name it.
  const sizes = [objectOf(model.meta).n_ctx, model.max_model_len, model.context_length, model.context_window];
  return sizes.find((size): size is number => typeof size === 'number' && size >= MIN_CREDIBLE_TOKENS);
}

/** Sends one prompt that nearly fills `tokens`. It goes past the model client, which would shorten it to fit. */
export function tryContext(tokens: number, settings: ModelSettings, clock: Clock): Promise<ServerContext> {
  const length = tokens - TRIAL_MARGIN_TOKENS;
  // New each time, because some servers leave what they had cached out of their count.
  const filler = Array.from({ length }, () => WORDS[randomInt(WORDS.length)]).join(' ');
  const messages = [{ role: 'user' as const, content: `${filler}\n\nReply with one word: ready` }];
  const fields = new OptionalFields(settings);
  const unknown = (why: string): ServerContext => ({ kind: 'unknown', why });
  const slow = unknown(`A long prompt got no answer in ${TRIAL_TIMEOUT_MS / 1000} s.`);

  let tries = MAX_TRIES;
  const send = async (signal: AbortSignal): Promise<ServerContext> => {
    const reply = new StreamedReply({ purpose: 'plan' });
    try {
      const body = {
        model: settings.name,
        messages,
        stream: true as const,
        ...fields.limitedTo(TRIAL_OUTPUT_TOKENS),
      };
      await new SdkClient(settings).streamChat(body, signal, (chunk) => !reply.read(chunk));
    } catch (error) {
      if (signal.aborted) return slow;
      const failure = failureOf(error, { modelSetting: 'MODEL_NAME', hadTools: false, now: clock.now() });
      if (failure.contextTokens) return { kind: 'exactly', tokens: failure.contextTokens, cuts: false };
      if (failure.fault === 'too_long') return { kind: 'under', tokens };
      // Each field adapts only once, so this ends.
      if (fields.adapt(failure).length > 0) return send(signal);
      if (failure.retryAfterMs === undefined || --tries === 0)
        return unknown(`A long prompt failed. ${failure.cause}`);
      await sleep(clock, RETRY_DELAY_MS, signal);
      return send(signal);
    }
    const input = reply.usage?.input ?? 0;
    if (input < MIN_CREDIBLE_TOKENS)
      return signal.aborted ? slow : unknown('It took a long prompt, but gave no token count.');
    return input < MIN_WHOLE_SHARE * length
      ? { kind: 'exactly', tokens: input, cuts: true }
      : { kind: 'at_least', tokens };
  };
  return withDeadline(clock, TRIAL_TIMEOUT_MS, send);
}
