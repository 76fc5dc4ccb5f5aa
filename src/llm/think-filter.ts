const OPEN = '<think>';
const CLOSE = '</think>';
const TAG = /(<\/?think>)/;

/** Takes `<think>…</think>` out of a stream of text, wherever the chunks split it. */
export class ThinkFilter {
  /** Inside a block that has not been closed. */
  thinking = false;
  /** The end of the stream so far, while it could be the start of a tag. */
  private held = '';

  /** The text that is now known to be visible. */
  push(chunk: string): string {
    const text = this.held + chunk;
    const tail = text.slice(Math.max(0, text.lastIndexOf('<')));
    this.held = [OPEN, CLOSE].some((tag) => tag !== tail && tag.startsWith(tail)) ? tail : '';
    let visible = '';
    for (const part of text.slice(0, text.length - this.held.length).split(TAG)) {
      if (part === OPEN || part === CLOSE) this.thinking = part === OPEN;
      else if (!this.thinking) visible += part;
    }
    return visible;
  }

  /** What was held back and turned out to be no tag. */
  end(): string {
    return this.thinking ? '' : this.held;
  }
}
