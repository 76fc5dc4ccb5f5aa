import type { ModelSettings } from '../../config/settings/model';
import type { Clock } from '../runtime/clock';
import type { Log } from '../runtime/log';
import type { Prompt } from './fit-prompt';
import { PromptCounts } from './prompt-counts';

const DEFAULT_CONTEXT_TOKENS = 32_768;
/** Enough for the whole history, beside the built-in skills. */
const ROOMY_TOKENS = 16_384;
const MIN_NAMED_CONTEXT_TOKENS = 512;
/** Text that compresses very well can look like a cut, so a limit that was only inferred does not last. */
const INFERRED_FOR_MS = 3_600_000;

const ADVICE = 'Give the server a larger one, or set MODEL_CONTEXT_TOKENS to the size it has';
const OLLAMA_ADVICE = 'For Ollama, raise OLLAMA_CONTEXT_LENGTH, and restart both';

/** How much one model can take: the setting, lowered by what its server's errors and usage figures show. */
export class ContextBudget {
  cutsSilently = false;
  readonly counts = new PromptCounts();
  private learnt: { readonly tokens: number; readonly until: number } | undefined;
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
    const context = this.counts.read(prompt, input, called);
    if (context === undefined) return false;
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
