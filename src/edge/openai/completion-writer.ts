import type { ServerResponse } from 'node:http';
import type { Pulled } from '../../conversation/delivery/responses';
import type { TurnUsage } from '../../conversation/turn/usage';
import { Alarm, type Clock } from '../../runtime/clock';
import { EVENT_STREAM_HEADERS } from '../event-stream';
import type { Problem } from '../problem';
import { openAiError } from './openai-error';
import type { ChatCompletionDto, ChatRequestDto } from './openai.dto';

/** Voice stacks give up on a stream after as little as five seconds of silence. */
const KEEP_ALIVE_EVERY_MS = 2000;
/** LiveKit's Node agent hangs up on an interruption only when more text comes, or after four seconds. */
const SPACE_EVERY_MS = 200;

/** One response in OpenAI's form, streamed or whole. Its size is bounded by a reply's, so it needs no backpressure. */
export class CompletionWriter {
  private content = '';
  private readonly silence: Alarm;
  private spoken = false;

  constructor(
    private readonly response: ServerResponse,
    private readonly asked: Pick<ChatRequestDto, 'stream' | 'stream_options'>,
    private readonly heading: Pick<ChatCompletionDto, 'id' | 'created' | 'model'>,
    private readonly clock: Clock,
  ) {
    this.silence = new Alarm(clock, () => this.keepAlive());
  }

  /** The text that has gone to the client so far. */
  get written(): string {
    return this.asked.stream ? this.content : '';
  }

  add({ texts, spoken }: Pulled): void {
    const before = this.content.length;
    this.spoken ||= spoken;
    for (const text of texts) {
      if (this.content) this.content += spoken ? ' ' : '\n\n';
      // A speech pipeline waits for the end of a sentence, which "one sec" lacks.
      this.content += spoken && /[\p{L}\p{N}]$/u.test(text) ? `${text}.` : text;
    }
    if (!this.asked.stream) return;
    const content = this.content.slice(before);
    if (!this.response.headersSent) {
      this.response.writeHead(200, EVENT_STREAM_HEADERS);
      this.sendDelta({ role: 'assistant', content });
    } else if (content) this.sendDelta({ content });
  }

  end({ input_tokens = 0, output_tokens = 0 }: Partial<TurnUsage> = {}): void {
    const { response, asked, heading, content } = this;
    const usage = {
      prompt_tokens: input_tokens,
      completion_tokens: output_tokens,
      total_tokens: input_tokens + output_tokens,
    };
    if (asked.stream) {
      this.sendDelta({}, 'stop');
      if (asked.stream_options?.include_usage) this.sendChunk({ choices: [], usage });
      this.close('[DONE]');
      return;
    }
    const choice = { index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' } as const;
    const body: ChatCompletionDto = { ...heading, object: 'chat.completion', choices: [choice], usage };
    response.writeHead(200, { 'content-type': 'application/json; charset=utf-8' });
    response.end(JSON.stringify(body));
  }

  /** @throws the problem, while it can still be the response's status. */
  fail(problem: Problem): void {
    if (!this.response.headersSent) throw problem;
    this.close(JSON.stringify(openAiError(problem)));
  }

  private get sendsSpaces(): boolean {
    return this.spoken && this.content !== '';
  }

  private keepAlive(): void {
    if (this.response.destroyed) return;
    if (this.sendsSpaces) this.sendDelta({ content: ' ' });
    else this.send(': keep-alive');
  }

  private sendDelta(delta: object, finish_reason: 'stop' | null = null): void {
    this.sendChunk({ choices: [{ index: 0, delta, finish_reason }] });
  }

  private sendChunk(fields: object): void {
    const chunk = { ...this.heading, object: 'chat.completion.chunk', ...fields };
    this.send(`data: ${JSON.stringify(chunk)}`);
  }

  private send(frame: string): void {
    this.response.write(`${frame}\n\n`);
    this.silence.set(this.clock.now() + (this.sendsSpaces ? SPACE_EVERY_MS : KEEP_ALIVE_EVERY_MS));
  }

  private close(data: string): void {
    this.silence.set(null);
    this.response.end(`data: ${data}\n\n`);
  }
}
