import { Gate, type ModelRequest, type Script, say } from '../support/scripted-model';
import { nowMs } from './statistics';

const TOKENS_PER_PARAGRAPH = 40;
const MAX_TOKENS_PER_STREAM = 1200;

/** Lets tokens out at an even rate in all, to each of many streams in turn. It starts shut. */
export class TokenTap extends Gate {
  streams = 0;
  tokens = 0;
  private readonly line: (() => void)[] = [];
  private readonly scripts: Script[] = [];

  override pass() {
    return new Promise<void>((resolve) => this.line.push(resolve));
  }

  /** Streams end their paragraphs at different moments, so that bubbles too come evenly. */
  script(request: ModelRequest) {
    const offset = this.streams++ % TOKENS_PER_PARAGRAPH;
    void request.closed.then(() => this.streams--);
    const token = (index: number) => ((index + offset) % TOKENS_PER_PARAGRAPH === 0 ? 'end.\n\n' : 'word ');
    return (this.scripts[offset] ??= say([
      'Once ',
      ...Array.from({ length: MAX_TOKENS_PER_STREAM }, (_, index) => [this, token(index)]).flat(),
    ]));
  }

  run(tokensPerSecond: number) {
    const since = nowMs();
    setInterval(() => {
      const due = Math.floor(((nowMs() - since) * tokensPerSecond) / 1000) - this.tokens;
      for (const release of this.line.splice(0, due)) {
        this.tokens++;
        release();
      }
    }, 1);
  }
}
