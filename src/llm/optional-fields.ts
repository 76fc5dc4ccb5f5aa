import { type ModelSettings, OPENAI_URL } from '../../config/settings/model';
import type { Failure } from './failure';

/** A field that is `undefined` is not sent. */
export type Fields = Readonly<Record<string, string | number | object | undefined>>;

const ADAPTABLE = [
  'reasoning_effort',
  'temperature',
  'max_tokens',
  'max_completion_tokens',
  'stream_options',
] as const;
const OTHER_NAME: Partial<Record<string, string>> = {
  max_tokens: 'max_completion_tokens',
  max_completion_tokens: 'max_tokens',
};
const REFUSES_NAME = /unsupported|unrecogni[sz]ed|unknown|not (?:supported|permitted|allowed)|extra|instead/i;
type Adaptable = (typeof ADAPTABLE)[number];

/** The fields that servers disagree about, for one model. Each adapts at most once, and is remembered. */
export class OptionalFields {
  /** Replaced on a change, never altered. */
  current: Fields;
  private readonly adapted = new Set<string>();

  constructor(private readonly settings: ModelSettings) {
    this.current = {
      reasoning_effort: effortOf(settings),
      temperature: settings.temperature,
      // OpenAI's newer models refuse the older name, and Ollama silently ignores the newer one.
      [isOpenAi(settings) ? 'max_completion_tokens' : 'max_tokens']: settings.maxOutputTokens,
      stream_options: { include_usage: true },
    };
  }

  /** Some servers refuse a request whose prompt and token limit together pass the context. */
  limitedTo(outputTokens: number): Fields {
    const name = this.current.max_tokens === undefined ? 'max_completion_tokens' : 'max_tokens';
    return { ...this.current, [name]: Math.min(outputTokens, this.settings.maxOutputTokens) };
  }

  /** Learns from a refused request that was sent with `current`. Returns the fields that changed. */
  adapt({ complaint = '', said = '' }: Failure): string[] {
    const named = complaint.replace('include_usage', 'stream_options');
    return ADAPTABLE.filter((field) => {
      const change = named.includes(field) && !this.adapted.has(field) && this.changeFor(field, said);
      if (!change) return false;
      this.adapted.add(field);
      this.current = { ...this.current, ...change };
      return true;
    });
  }

  private changeFor(field: Adaptable, said: string): Fields | undefined {
    const sent = this.current[field];
    // A model that takes tools only with no reasoning can also be behind a proxy.
    if (field === 'reasoning_effort' && sent !== 'none' && /\btools\b/.test(said) && /\bnone\b/.test(said)) {
      return this.settings.reasoningEffort === 'omit' ? undefined : { [field]: 'none' };
    }
    if (sent === undefined) return undefined;
    const other = OTHER_NAME[field];
    if (other === undefined) return { [field]: undefined };
    // A complaint about the limit's value is no reason to send it under a name that the server may ignore.
    if (!REFUSES_NAME.test(said)) return undefined;
    this.adapted.add(other);
    return { [field]: undefined, [other]: sent };
  }
}

function effortOf(settings: ModelSettings): string | undefined {
  const { reasoningEffort } = settings;
  if (reasoningEffort === 'omit') return undefined;
  if (reasoningEffort !== 'auto') return reasoningEffort;
  return isOpenAi(settings) ? 'none' : undefined;
}

function isOpenAi({ baseUrl = OPENAI_URL }: ModelSettings): boolean {
  return /(?:^|\.)api\.openai\.com$/.test(new URL(baseUrl).hostname);
}
