import { createHash } from 'node:crypto';
import type { ModelSettings } from '../../config/settings/model';
import type { Clock } from '../runtime/clock';
import type { Log } from '../runtime/log';
import { RecentMap } from '../runtime/recent-map';
import { BackOff } from './back-off';
import { ContextBudget } from './context-budget';
import { OLLAMA_DEFAULT_CONTEXT_TOKENS, ollamaContext } from './ollama';
import { OptionalFields } from './optional-fields';
import type { Quirk } from './quirks';
import { ToolCatalogue } from './tool-catalogue';

const MAX_CONVERSATIONS_REMEMBERED = 10_000;
/** Then the conversation gets its history and tools back, and finds out afresh whether the server takes them. */
const CONCESSIONS_LAST_MS = 3_600_000;
const ANSWERS_TO_HOLD = 3;
const ASK_OLLAMA_AGAIN_MS = 60_000;

/** What a request had to give up before the server took it. */
export interface Concessions {
  readonly maxTokens?: number;
  readonly plainForm?: boolean;
  /** Calls before this turn are not sent. */
  readonly callsFromTurn?: string;
  /** `callsFromTurn` was needed twice, so no earlier turn's calls are sent. */
  readonly noEarlierCalls?: boolean;
  /** History before this turn is not sent. */
  readonly fromTurn?: string;
}

/** A model by name, and what has been learnt about it since the start. */
export class ServedModel {
  readonly log: Log;
  /** Identifies the model and its server in stored reasoning. It is a hash, since the address may hold a secret. */
  readonly source: string;
  readonly fields: OptionalFields;
  readonly context: ContextBudget;
  readonly tools: ToolCatalogue;
  readonly backOff: BackOff;
  readonly quirks = new Set<Quirk>();
  /** By purpose and conversation, so that what one person sends costs nobody else their history. */
  private readonly concessions = new RecentMap<string, { made: Concessions; until: number }>(
    MAX_CONVERSATIONS_REMEMBERED,
  );
  takesTools = true;
  /** Some chat templates open the reasoning, so only its closing marker is streamed. This many answers wait for one. */
  private answersToHold = 0;
  private resolveFirstReply: (() => void) | undefined;
  /** Resolves after its first whole reply. Until then, what looks like text may be such reasoning. */
  readonly firstReply = new Promise<void>((resolve) => (this.resolveFirstReply = resolve));
  private ollama: { readonly known: Promise<void>; askAgainAt: number } | undefined;

  /** @param setting the name of the setting that chose this model, for error messages. */
  constructor(
    readonly name: string,
    readonly setting: string,
    readonly settings: ModelSettings,
    private readonly clock: Clock,
    log: Log,
  ) {
    this.log = log.child({ model: name });
    this.source = createHash('sha256')
      .update(`${settings.baseUrl ?? ''} ${name}`)
      .digest('hex')
      .slice(0, 12);
    this.fields = new OptionalFields(settings);
    this.context = new ContextBudget(settings, clock, this.log);
    this.tools = new ToolCatalogue(this.log);
    this.backOff = new BackOff(clock);
  }

  get isOllama(): boolean {
    return this.ollama !== undefined;
  }

  get startsThinking(): boolean {
    return this.answersToHold > 0;
  }

  concessionsOf(key: string): Concessions {
    const known = this.concessions.get(key);
    return known && this.clock.now() < known.until ? known.made : {};
  }

  remember(key: string, made: Concessions): void {
    this.concessions.set(key, { made, until: this.clock.now() + CONCESSIONS_LAST_MS });
  }

  /** A model does not reason every time, so a few answers without it are needed to show that it has stopped. */
  noteReasoning(startedThinking: boolean, isAnswer: boolean): void {
    if (startedThinking) this.answersToHold = ANSWERS_TO_HOLD;
    else if (isAnswer && this.startsThinking) this.answersToHold--;
    this.resolveFirstReply?.();
  }

  /** The server has turned out to be Ollama. Resolves once its context is known, or has been guessed. */
  learnOllamaContext(): Promise<void> {
    this.context.cutsSilently = true;
    if (this.ollama && this.clock.now() < this.ollama.askAgainAt) return this.ollama.known;
    const known = ollamaContext(this.name, this.settings, this.clock).then((tokens) => {
      if (tokens === undefined) ollama.askAgainAt = this.clock.now() + ASK_OLLAMA_AGAIN_MS;
      this.context.learn(tokens ?? this.settings.contextTokens ?? OLLAMA_DEFAULT_CONTEXT_TOKENS);
    });
    const ollama = (this.ollama = { known, askAgainAt: Infinity });
    return known;
  }
}
