import type { ReplyShape } from '../../conversation/delivery/bubbles/reply-shape';

export interface EdgeResponse {
  readonly should_respond: boolean;
  readonly reflex_message?: string;
  readonly burst_messages?: readonly string[];
  readonly burst_delay_ms?: number | null;
  readonly reply_bubbles?: readonly string[];
  readonly reply_text?: string;
}

export function responseOf(shape: ReplyShape): EdgeResponse {
  switch (shape.path) {
    case 'silent':
      return { should_respond: false };
    case 'single':
      return {
        should_respond: true,
        ...(shape.opener && { reflex_message: shape.text, burst_messages: [], burst_delay_ms: null }),
        reply_text: shape.text,
      };
    case 'together':
      return { should_respond: true, reply_bubbles: shape.bubbles };
    case 'burst':
      return {
        should_respond: true,
        reflex_message: shape.opener,
        burst_messages: shape.burst,
        burst_delay_ms: shape.delayMs,
        // All that the oldest agents read.
        reply_bubbles: [shape.opener, ...shape.burst],
      };
  }
}
