import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import type { ReplyShape } from '../../conversation/delivery/bubbles/reply-shape';
import { ApiCount } from '../openapi';

export class EdgeResponse {
  @ApiProperty() should_respond!: boolean;
  @ApiPropertyOptional({ description: 'The opener: show it at once.' }) reflex_message?: string;
  @ApiPropertyOptional({ type: [String], description: 'Show these after `burst_delay_ms`.' })
  burst_messages?: readonly string[];
  @ApiCount({ required: false, nullable: true }) burst_delay_ms?: number | null;
  @ApiPropertyOptional({ type: [String], description: 'Every bubble. Ignore it once the opener is shown.' })
  reply_bubbles?: readonly string[];
  @ApiPropertyOptional({ description: 'A reply of one bubble.' }) reply_text?: string;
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
        // The oldest agents read only this field.
        reply_bubbles: [shape.opener, ...shape.burst],
      };
  }
}
