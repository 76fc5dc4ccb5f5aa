import type { Reply } from './deliberation';

type Writer = (write: (text: string) => void, signal: AbortSignal) => Promise<boolean>;

/** An answer that is being written before anyone knows whether it will be wanted. */
export class Draft {
  private readonly controller = new AbortController();
  private readonly finished: Promise<boolean>;
  private text = '';
  private failed = false;
  private reply: Reply | undefined;

  /** @param writer resolves to whether it wrote a whole answer. */
  constructor(writer: Writer, planSignal: AbortSignal) {
    const discard = (): void => this.discard();
    planSignal.addEventListener('abort', discard);
    this.finished = writer((text) => this.write(text), this.controller.signal).then((whole) => {
      planSignal.removeEventListener('abort', discard);
      this.failed = !whole;
      return whole;
    });
  }

  discard(): void {
    this.controller.abort();
  }

  /** Passes on what there is, and the rest as it comes. @returns whether that was a whole answer. */
  async release(reply: Reply): Promise<boolean> {
    if (this.failed) return false;
    this.reply = reply;
    reply.write(this.text);
    const whole = await this.finished;
    if (!whole) reply.scrap();
    return whole;
  }

  private write(text: string): void {
    if (this.reply) this.reply.write(text);
    else this.text += text;
  }
}
