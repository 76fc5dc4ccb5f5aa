import type { ModelSettings } from '../../config/settings/model';
import type { Failure } from './failure';
import { OPENAI_URL } from './sdk-client';

/** A field that is `undefined` is not sent. */
export type Fields = Readonly<Record<string, string | number | object | undefined>>;

const ADAPTABLE = ['reasoning_effort', 'temperature', 'max_completion_tokens', 'stream_options'] as const;
type Adaptable = (typeof ADAPTABLE)[number];

/** The fields that servers disagree about, for one model. Each adapts at most once, and is remembered. */
export class OptionalFields {
  /** Replaced on a change, never altered. */
  current: Fields;
  private readonly adapted = new Set<Adaptable>();

  constructor(private readonly settings: ModelSettings) {
    this.current = {
      reasoning_effort: effortOf(settings),
      temperature: settings.temperature,
      max_completion_tokens: settings.maxOutputTokens,
      stream_options: { include_usage: true },
    };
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
    return { [field]: undefined, ...(field === 'max_completion_tokens' && { max_tokens: sent }) };
  }
}

function effortOf({ reasoningEffort, baseUrl = OPENAI_URL }: ModelSettings): string | undefined {
  if (reasoningEffort === 'omit') return undefined;
  if (reasoningEffort !== 'auto') return reasoningEffort;
  return /(?:^|\.)api\.openai\.com$/.test(new URL(baseUrl).hostname) ? 'none' : undefined;
}
