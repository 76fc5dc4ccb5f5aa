import { createHash } from 'node:crypto';
import type { ModelSettings } from '../../config/settings/model';
import type { Clock } from '../runtime/clock';
import type { Log } from '../runtime/log';
import { RecentMap } from '../runtime/recent-map';
import { BackOff } from './back-off';
import { ContextBudget } from './context-budget';
import { OptionalFields } from './optional-fields';
import type { Quirk } from './quirks';
import { ToolCatalogue } from './tool-catalogue';

const MAX_CONVERSATIONS_REMEMBERED = 10_000;

/** What a request had to give up before the server took it. */
export interface Concessions {
  readonly maxTokens?: number;
  readonly plainForm?: boolean;
  readonly noEarlierCalls?: boolean;
  /** History before this turn is not sent. */
  readonly fromTurn?: string;
}

/** A model by name, and what has been learnt about it since the start. */
export class ServedModel {
  readonly log: Log;
  /** Stored with its reasoning, so it gives nothing of the address away. */
  readonly source: string;
  readonly fields: OptionalFields;
  readonly context: ContextBudget;
  readonly tools: ToolCatalogue;
  readonly backOff: BackOff;
  readonly quirks = new Set<Quirk>();
  /** By purpose and conversation, so that what one person sends costs nobody else their history. */
  readonly concessions = new RecentMap<string, Concessions>(MAX_CONVERSATIONS_REMEMBERED);
  takesTools = true;
  /** Its template opens the reasoning, so only the closing marker is ever seen. */
  startsThinking = false;
  /** Set once the server has turned out to be Ollama. It resolves when the context is known. */
  ollama: Promise<void> | undefined;

  /** @param setting the one that chose it. */
  constructor(
    readonly name: string,
    readonly setting: string,
    settings: ModelSettings,
    clock: Clock,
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
}
