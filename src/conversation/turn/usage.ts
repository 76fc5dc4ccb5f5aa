import type { ModelCalls } from '../../authority/capability';
import type { EventOf } from '../log/log-events';

/** What a turn has cost. Dropped drafts and retries are calls too, but a server reports no tokens for an aborted one. */
export type TurnUsage = NonNullable<EventOf<'turn'>['usage']>;

export const NO_USAGE: TurnUsage = { model_calls: 0 };

export function addUsage(total: TurnUsage, used: Parameters<ModelCalls['account']['onUsage']>[0]): TurnUsage {
  const add = (before: number | undefined, more: number | undefined): number | undefined =>
    more === undefined ? before : (before ?? 0) + more;
  return {
    model_calls: total.model_calls + (used.calls ?? 0),
    input_tokens: add(total.input_tokens, used.input),
    cached_input_tokens: add(total.cached_input_tokens, used.cachedInput),
    output_tokens: add(total.output_tokens, used.output),
  };
}
