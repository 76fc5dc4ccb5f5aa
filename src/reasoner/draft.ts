import type { ModelFailure } from '../llm/chat-model';
import { ABORT_REASON, abortWith } from '../runtime/abort-with';
import type { AnswerSink } from '../skills/response-agent/response-agent';

type Writer = (sink: AnswerSink, signal: AbortSignal) => Promise<'whole' | ModelFailure>;

/** An answer that is being written before anyone knows whether it will be wanted. */
export class Draft implements AnswerSink {
  /** The writer has given no text yet, and has not ended. */
  waiting = true;
  failure: ModelFailure | undefined;
  private readonly controller = new AbortController();
  private readonly finished: Promise<boolean>;
  private text = '';
  private reply: AnswerSink | undefined;

  constructor(writer: Writer, planSignal: AbortSignal) {
    const unlink = abortWith(this.controller, planSignal);
    this.finished = writer(this, this.controller.signal).then((outcome) => {
      unlink();
      if (outcome !== 'whole') this.failure = outcome;
      this.waiting = false;
      return !this.failure;
    });
  }

  discard(): void {
    this.controller.abort(ABORT_REASON);
  }

  /** Passes on what there is, and the rest as it comes. @returns whether that was a whole answer. */
  async release(reply: AnswerSink): Promise<boolean> {
    if (this.failure) return false;
    this.reply = reply;
    reply.write(this.text);
    const whole = await this.finished;
    if (!whole) reply.takeBack();
    return whole;
  }

  write(text: string): void {
    this.waiting = false;
    if (this.reply) this.reply.write(text);
    else this.text += text;
  }

  takeBack(): boolean {
    this.text = '';
    return this.reply?.takeBack() ?? true;
  }
}
