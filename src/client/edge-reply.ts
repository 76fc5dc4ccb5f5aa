import type { EdgeResponse } from './wire';

const DEFAULT_BURST_DELAY_MS = 2000;
const MAX_BURST_DELAY_MS = 60_000;

/** `reflex` opens a reply and `burst` is its delayed rest. A reply with no such opening is all `reply`. */
export type Phase = 'reflex' | 'burst' | 'reply';

export interface EdgeReply {
  readonly phase: 'reflex' | 'reply';
  readonly atOnce: readonly string[];
  readonly burst: readonly string[];
  readonly delayMs: number;
}

/** Uses the first of `reflex_message`, `reply_bubbles` and `reply_text` that holds any text. */
export function readReply(response: EdgeResponse): EdgeReply {
  const none: EdgeReply = { phase: 'reply', atOnce: [], burst: [], delayMs: 0 };
  if (!response.should_respond) return none;
  const reflex = texts(response.reflex_message);
  if (reflex.length === 0) {
    const bubbles = texts(response.reply_bubbles);
    return { ...none, atOnce: bubbles.length > 0 ? bubbles : texts(response.reply_text) };
  }
  const asked = response.burst_delay_ms ?? 0;
  const delayMs = asked > 0 ? Math.min(asked, MAX_BURST_DELAY_MS) : DEFAULT_BURST_DELAY_MS;
  return { phase: 'reflex', atOnce: reflex, burst: texts(response.burst_messages), delayMs };
}

function texts(field: unknown): string[] {
  return [field].flat().filter((text): text is string => typeof text === 'string' && text.trim() !== '');
}
