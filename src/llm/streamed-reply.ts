import type { ChatRequest, Usage } from './chat-model';
import { type Failure, broken } from './failure';
import { listOf, objectOf, textOf } from './json';
import { StreamedCalls, type WireCall } from './streamed-calls';
import { ThinkFilter } from './think-filter';

/** Reasoning and calls included. It stops a server that ignores the token limit. */
export const MAX_OUTPUT_CHARS = 262_144;
export const MAX_CALLS_PER_REPLY = 32;

export interface Reply {
  readonly kind: 'completed';
  readonly text: string;
  readonly calls: readonly WireCall[];
}

/** Reads the chunks of one response, and judges what they add up to. */
export class StreamedReply {
  /** Grows with every token, visible or not. */
  outputChars = 0;
  /** Empty until the server gives one. */
  finishReason = '';
  /** The last that the server gave: some repeat a running total in every chunk. */
  usage: Usage | undefined;
  private text = '';
  private refused = false;
  private readonly think = new ThinkFilter();
  private readonly calls = new StreamedCalls();

  constructor(private readonly request: ChatRequest) {}

  /** The caller has been given text, so the request cannot be tried again. */
  get released(): boolean {
    return this.request.onText !== undefined && this.text !== '';
  }

  /** Returns a failure when the response has passed a bound. */
  read(chunk: unknown): Failure | undefined {
    const { prompt_tokens: input, completion_tokens: output } = objectOf(objectOf(chunk).usage);
    if (isCount(input) && isCount(output)) this.usage = { input, output };
    const choice = objectOf(listOf(objectOf(chunk).choices)[0]);
    const delta = objectOf(choice.delta);
    const content = textOf(delta.content);
    const refusal = textOf(delta.refusal);
    const reasoning = textOf(delta.reasoning_content) || textOf(delta.reasoning);
    this.outputChars += content.length + refusal.length + reasoning.length;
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
    if (content !== '') this.show(this.think.push(content));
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
    this.show(this.think.end());
    if (this.finishReason === 'length' && (this.text === '' || calls.length > 0)) {
      return broken('The model ran out of tokens before it had a result. Raise MODEL_MAX_OUTPUT_TOKENS.');
    }
    const nothingToCall = this.request.purpose === 'plan' && !this.think.thinking;
    if (this.text === '' && calls.length === 0 && !nothingToCall)
      return broken('The model wrote nothing visible.');
    return { kind: 'completed', text: this.text, calls };
  }

  private show(visible: string): void {
    const text = this.text === '' ? visible.trimStart() : visible;
    if (text === '') return;
    this.text += text;
    this.request.onText?.(text);
  }
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && Number(value) >= 0;
}
