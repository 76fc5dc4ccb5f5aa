import { type Prompt, sizeOf } from './fit-prompt';
import { sum, textsOf } from './tokens';

/** No server that cuts prompts silently has a smaller context, so a shorter prompt is always whole. */
const MIN_CONTEXT_TOKENS = 2048;
/** Fewer than any tokenizer makes of ordinary text. */
const MIN_TOKENS_PER_CHAR = 0.16;
/** Tokenizers make very little of a ruled line or of padding. */
const RUNS = /([^\p{L}\p{N}])\1{3,}/gu;
/** Some servers show a model its tools in a far shorter form than JSON. */
const MIN_TOOL_SHARE = 0.35;
const MAX_TEXT_SHARE = 1.25;
/** Prompts that differ by this much cannot have the same count. */
const DIFFERENT_TOKENS = 40;

/** Infers from `prompt_tokens` what a server does not report: that it truncated a prompt, or left the tools out. */
export class PromptCounts {
  dropsTools = false;
  /** False for a server whose count is a constant, or omits cached tokens. Judged on prompts too short to be cut. */
  private honest: boolean | undefined;
  private lastWhole: { readonly estimate: number; readonly input: number } | undefined;
  private largestInput = 0;
  /** The ratio of the server's counts to our estimates. */
  private textShare = MAX_TEXT_SHARE;
  private toolShare = MIN_TOOL_SHARE;
  /** A call or a count has shown that tools reach the model. */
  private toolsSeen = false;

  /** @returns the context that the prompt seems to have been cut to, if it was. */
  read(prompt: Prompt, input: number, called: boolean): number | undefined {
    const { text, tools, total } = sizeOf(prompt);
    const least = leastTokensIn(prompt, input);
    if (total <= MIN_CONTEXT_TOKENS) this.judgeHonesty(total, least, input);
    this.toolsSeen ||= called;
    this.largestInput = Math.max(this.largestInput, input);

    // Beside a long history, the tools are lost in the error of our estimate.
    const fresh = !prompt.messages.some(({ earlier }) => earlier);
    if (fresh && tools === 0 && input >= least) this.textShare = Math.min(this.textShare, input / text);
    const telling = tools > text || (fresh && this.textShare < MAX_TEXT_SHARE && tools > text / 3);
    if (telling && input >= least) {
      this.dropsTools = input < 1.1 * this.textShare * text;
      this.toolsSeen ||= !this.dropsTools;
    }
    this.dropsTools &&= !this.toolsSeen && this.honest !== false;

    const counted = this.dropsTools ? 0 : tools;
    const context = Math.max(MIN_CONTEXT_TOKENS, 2 ** Math.ceil(Math.log2(this.largestInput)));
    if (input < least + 0.9 * this.toolShare * counted && text + counted > context) {
      return (this.honest ?? input >= MIN_CONTEXT_TOKENS / 2) ? context : undefined;
    }
    if (counted > 3 * text) this.toolShare = Math.min(1, Math.max(MIN_TOOL_SHARE, (input - text) / counted));
    return undefined;
  }

  private judgeHonesty(estimate: number, least: number, input: number): void {
    const last = this.lastWhole;
    const differs = last !== undefined && Math.abs(last.estimate - estimate) >= DIFFERENT_TOKENS;
    if (input < least || (differs && last.input === input)) this.honest = false;
    else if (differs) this.honest ??= true;
    if (!last || differs) this.lastWhole = { estimate, input };
  }
}

/** A lower bound on the tokens in the text. `RUNS` are slow to find, so they are discounted only if `input` seems low. */
function leastTokensIn({ messages }: Prompt, input: number): number {
  const least = (texts: string[]): number => MIN_TOKENS_PER_CHAR * sum(texts.map(({ length }) => length));
  const texts = messages.flatMap(textsOf);
  return input >= least(texts) ? least(texts) : least(texts.map((text) => text.replace(RUNS, '$1')));
}
