import type { ChatRequest, Usage } from './chat-model';
import { type Failure, broken } from './failure';
import { type JsonObject, listOf, objectOf, textOf } from './json';
import { StreamedCalls, type WireCall } from './streamed-calls';
import { StreamedReasoning } from './streamed-reasoning';
import { ThinkFilter } from './think-filter';

/** Reasoning and calls included. It stops a server that ignores the token limit. */
export const MAX_OUTPUT_CHARS = 262_144;
export const MAX_CALLS_PER_REPLY = 32;

export interface Reply {
  readonly kind: 'completed';
  readonly text: string;
  readonly calls: readonly WireCall[];
  /** The fields in which reasoning came, for servers that want it back with the calls. */
  readonly reasoning: JsonObject | undefined;
}

/** Reads the chunks of one response, and judges what they add up to. */
export class StreamedReply {
  /** Grows with every token, visible or not. */
  outputChars = 0;
  /** Empty until the server gives one. */
  finishReason = '';
  /** The last that the server gave: some repeat a running total in every chunk. */
  usage: Usage | undefined;
  fingerprint = '';
  text = '';
  /** It began with reasoning that had no opening marker. */
  startedThinking = false;
  private passedOn = false;
  private sent = false;
  private refused = false;
  private readonly think = new ThinkFilter(() => this.restart());
  private readonly calls = new StreamedCalls();
  private readonly reasoning = new StreamedReasoning();

  /** @param holding keeps text back until reasoning has closed, for a model that is known to start in it. */
  constructor(
    private readonly request: Pick<ChatRequest, 'purpose' | 'maxPreambleChars' | 'onText' | 'takeBack'>,
    private holding = false,
  ) {}

  /** It has gone on for longer than its request allows before a call. */
  get rambles(): boolean {
    const { maxPreambleChars = Infinity } = this.request;
    return this.text.length > maxPreambleChars && this.calls.all.length === 0 && !this.holding;
  }

  /** Withdraws the text so far, before a retry. @returns false if the person has been sent some of it. */
  takeBack(): boolean {
    this.sent ||= this.passedOn && !this.request.takeBack?.();
    return !this.sent;
  }

  /** Returns a failure when the response has passed a bound. */
  read(chunk: unknown): Failure | undefined {
    this.usage = usageIn(objectOf(chunk)) ?? this.usage;
    this.fingerprint ||= textOf(objectOf(chunk).system_fingerprint);
    const choice = objectOf(listOf(objectOf(chunk).choices)[0]);
    const delta = objectOf(choice.delta);
    const content = contentOf(delta.content);
    const refusal = textOf(delta.refusal);
    this.outputChars +=
      content.text.length + content.unseenChars + refusal.length + this.reasoning.add(delta);
    for (const call of listOf(delta.tool_calls)) {
      this.outputChars += this.calls.add(call);
      if (this.calls.all.length > MAX_CALLS_PER_REPLY) {
        return broken(`The model asked for over ${MAX_CALLS_PER_REPLY} tool calls at once.`);
      }
    }
    if (this.outputChars > MAX_OUTPUT_CHARS)
      return broken(`The model wrote over ${MAX_OUTPUT_CHARS} characters.`);

    this.refused ||= refusal !== '';
    this.finishReason = textOf(choice.finish_reason) || this.finishReason;
    if (content.text !== '') this.show(this.think.push(content.text));
    return undefined;
  }

  /** Call once, when the stream has ended. */
  end(): Reply | Failure {
    const calls = this.calls.all;
    if (this.refused || this.finishReason === 'content_filter') {
      return { kind: 'failed', reason: 'refused', cause: 'The model declined to answer.' };
    }
    if (this.finishReason === '') {
      const hint = this.outputChars === 0 ? ' Check that OPENAI_BASE_URL is a Chat Completions server.' : '';
      return broken(`The stream ended with no finish reason.${hint}`);
    }
    if (this.finishReason === 'error' || this.finishReason === 'abort') {
      return broken('The model server gave up part of the way through.');
    }
    const rest = this.think.end();
    // Text that ran out of tokens before its reasoning closed is still reasoning.
    if (this.holding && this.finishReason === 'length') this.text = '';
    else this.show(rest, true);
    if (this.finishReason === 'length' && (this.text === '' || calls.length > 0)) {
      return broken('The model ran out of tokens before it had a result. Raise MODEL_MAX_OUTPUT_TOKENS.');
    }
    const nothingToCall = this.request.purpose === 'plan' && !this.think.thinking;
    if (this.text === '' && calls.length === 0 && !nothingToCall)
      return broken('The model wrote nothing visible.');
    return { kind: 'completed', text: this.text, calls, reasoning: this.reasoning.fields };
  }

  private show(visible: string, ended = false): void {
    const held = this.passedOn ? '' : this.text;
    const text = this.text === '' ? visible.trimStart() : visible;
    this.text += text;
    if ((this.holding && !ended) || held + text === '' || !this.request.onText) return;
    this.passedOn = true;
    this.request.onText(held + text);
  }

  private restart(): void {
    this.takeBack();
    this.startedThinking = true;
    this.holding = false;
    this.text = '';
    this.passedOn = false;
  }
}

/** Mistral's reasoning models send a list of `text` and `thinking` parts. */
function contentOf(content: unknown): { text: string; unseenChars: number } {
  if (!Array.isArray(content)) return { text: textOf(content), unseenChars: 0 };
  const parts = listOf(content).map((part) => (typeof part === 'string' ? { text: part } : objectOf(part)));
  const texts = parts.filter(({ type = 'text' }: JsonObject) => type === 'text' || type === 'output_text');
  return { text: texts.map(({ text }) => textOf(text)).join(''), unseenChars: parts.length - texts.length };
}

function usageIn({ usage, timings }: JsonObject): Usage | undefined {
  const { prompt_tokens: input, completion_tokens: output, ...more } = objectOf(usage);
  if (!isCount(input) || !isCount(output)) return undefined;
  // As OpenAI, DeepSeek and llama.cpp report it.
  const cached = [
    objectOf(more.prompt_tokens_details).cached_tokens,
    more.prompt_cache_hit_tokens,
    objectOf(timings).cache_n,
  ];
  const cachedInput = cached.find(isCount);
  // A few servers leave what was cached out of the prompt's count.
  return {
    input: input + (cachedInput !== undefined && cachedInput > input ? cachedInput : 0),
    output,
    cachedInput,
  };
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && Number(value) >= 0;
}
