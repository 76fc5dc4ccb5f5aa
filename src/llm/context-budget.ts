import type { ModelSettings } from '../../config/settings/model';
import type { Clock } from '../runtime/clock';
import type { Log } from '../runtime/log';
import type { Prompt } from './fit-prompt';
import { sum, textsOf, tokensOf } from './tokens';

const DEFAULT_CONTEXT_TOKENS = 32_768;
/** Enough for the whole history, beside the built-in skills. */
const ROOMY_TOKENS = 16_384;
const MIN_NAMED_CONTEXT_TOKENS = 512;
/** No server that cuts prompts silently has less. */
const MIN_INFERRED_CONTEXT_TOKENS = 2048;
/** Text that compresses very well can look like a cut, so a limit that was only inferred does not last. */
const INFERRED_FOR_MS = 3_600_000;
/** Fewer than any tokenizer makes of ordinary text. */
const MIN_TOKENS_PER_CHAR = 0.16;
/** Some servers show a model its tools in a far shorter form than JSON. */
const MIN_TOOL_SHARE = 0.35;

const ADVICE = 'Give the server a larger one, or set MODEL_CONTEXT_TOKENS to the size it has';
const OLLAMA_ADVICE = 'For Ollama, raise OLLAMA_CONTEXT_LENGTH, and restart both';

export function sizeOf({ messages, tools }: Prompt): { text: number; tools: number } {
  return { text: tokensOf(messages), tools: sum(tools.map(({ tokens }) => tokens)) };
}

/** How much one model can take: the setting, lowered by what its server's errors and usage figures show. */
export class ContextBudget {
  cutsSilently = false;
  dropsTools = false;
  private learnt: { readonly tokens: number; readonly until: number } | undefined;
  private largestInput = 0;
  /** The server's count for the tools, to our estimate. */
  private toolShare = MIN_TOOL_SHARE;
  private hasCalled = false;
  private warned = false;

  constructor(
    private readonly settings: ModelSettings,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** What the server has shown that it has. */
  get serverTokens(): number | undefined {
    return this.learnt && this.clock.now() < this.learnt.until ? this.learnt.tokens : undefined;
  }

  /** A quarter of a small context is kept for the reply. */
  get promptTokens(): number {
    const context = Math.min(
      this.settings.contextTokens ?? DEFAULT_CONTEXT_TOKENS,
      this.serverTokens ?? Infinity,
    );
    return context - Math.min(this.settings.maxOutputTokens, context / 4);
  }

  /** The most that the reply to a prompt may take, with a margin for the error in our estimate. */
  outputTokens(promptTokens: number): number {
    const context = Math.min(this.settings.contextTokens ?? Infinity, this.serverTokens ?? Infinity);
    return Math.floor(Math.max(context / 8, context - 1.25 * promptTokens));
  }

  /** The server has named its context. */
  learn(tokens: number): void {
    const before = this.promptTokens;
    if (tokens >= MIN_NAMED_CONTEXT_TOKENS) this.learnt = { tokens, until: Infinity };
    if (this.promptTokens < before && tokens < ROOMY_TOKENS) this.warnOnce();
  }

  /**
   * Compares the server's count of a prompt with what was sent.
   * @returns whether it cut the prompt without saying so.
   */
  wasCut(prompt: Prompt, input: number, called: boolean): boolean {
    const { text, tools } = sizeOf(prompt);
    this.hasCalled ||= called;
    this.largestInput = Math.max(this.largestInput, input);
    const leastOf = (messages: Prompt['messages']): number =>
      MIN_TOKENS_PER_CHAR * sum(messages.flatMap(textsOf).map(({ length }) => length));
    // Less than the system message alone is no count of this prompt.
    if (input < leastOf(prompt.messages.slice(0, 1)) && prompt.messages[0]?.role === 'system') return false;

    // Beside a long history, the tools are lost in the error of our estimate.
    if (tools > text && input >= leastOf(prompt.messages)) this.dropsTools = input < 1.35 * text;
    this.dropsTools &&= !this.hasCalled;
    const counted = this.dropsTools ? 0 : tools;
    const context = Math.max(MIN_INFERRED_CONTEXT_TOKENS, 2 ** Math.ceil(Math.log2(this.largestInput)));
    if (input >= leastOf(prompt.messages) + 0.9 * this.toolShare * counted || text + counted <= context) {
      if (counted > 3 * text)
        this.toolShare = Math.min(1, Math.max(MIN_TOOL_SHARE, (input - text) / counted));
      return false;
    }
    this.cutsSilently = true;
    if (this.serverTokens === undefined)
      this.learnt = { tokens: context, until: this.clock.now() + INFERRED_FOR_MS };
    this.warnOnce();
    return true;
  }

  warnOnce(): void {
    if (this.warned) return;
    this.warned = true;
    const advice = this.cutsSilently ? `${ADVICE}. ${OLLAMA_ADVICE}` : ADVICE;
    this.log.warn(
      { context_tokens: this.serverTokens },
      `The model's context is smaller than expected, so it is sent less of each conversation. ${advice}`,
    );
  }
}
