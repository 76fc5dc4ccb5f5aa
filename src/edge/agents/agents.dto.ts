import { ApiHeader, ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { ApiAnyObject, ApiCount } from '../api-properties';
import {
  ForbidUnknownFields,
  ValidateBoolean,
  ValidateName,
  ValidateString,
  ValidateThat,
} from '../validation/decorators';
import type { Command } from './commands';
import type { EdgeResponse } from './edge-response';

export class SocketQueryDto {
  @ValidateString({ optional: true }) edge_agent_id?: string;
}

export class RegisterDto {
  @ValidateName({ example: '+15555550100' }) user_phone!: string;
}

export class SyncDto {
  @ValidateString({ optional: true, example: 'kitchen' }) edge_agent_id?: string;

  @ValidateThat('a list', Array.isArray, {
    optional: true,
    type: 'array',
    items: { type: 'object', additionalProperties: true },
    example: [{ event_id: 'e1' }],
  })
  pending_events: ({ event_id?: unknown } | null)[] = [];
}

export class CommandAckDto {
  @ValidateString({ example: '0b9f6c1e-52d4-4f0a-9a57-3c8e7d21b6a4' }) command_id!: string;
  @ValidateBoolean({ optional: true, example: true }) success: boolean = true;
  @ValidateString({ optional: true }) error?: string;
}

@ForbidUnknownFields()
export class ExplainReplyDto {
  @ValidateThat(
    'a list of strings',
    (value) => Array.isArray(value) && value.every((item) => typeof item === 'string'),
    { optional: true, type: [String] },
  )
  bubbles?: string[];

  @ValidateString({ optional: true, example: 'Figs are on the list.' }) text?: string;
}

export class EdgeResponseDto implements EdgeResponse {
  @ApiProperty() should_respond!: boolean;
  @ApiPropertyOptional({ description: 'The opener: show it at once.' }) reflex_message?: string;
  @ApiPropertyOptional({ type: [String], description: 'Show these after `burst_delay_ms`.' })
  burst_messages?: readonly string[];
  @ApiCount({ required: false, nullable: true }) burst_delay_ms?: number | null;
  @ApiPropertyOptional({
    type: [String],
    description: 'Every bubble. Ignore it if you have shown the opener.',
  })
  reply_bubbles?: readonly string[];
  @ApiPropertyOptional({ description: 'A reply of one bubble.' }) reply_text?: string;
}

export class ExplainedReplyDto extends EdgeResponseDto {
  @ApiProperty({ example: 'there is one bubble' }) reason!: string;
}

export class RegistrationDto {
  @ApiProperty({ example: 'edge_7c41e0b95a2d36f8c10e4b7a' }) edge_agent_id!: string;
}

class CommandDto implements Command {
  @ApiProperty() command_id!: string;
  @ApiProperty({ enum: ['schedule_message'] }) command_type!: Command['command_type'];
  @ApiProperty({ enum: ['immediate'] }) priority!: 'immediate';
  @ApiAnyObject({
    example: { thread_id: 'ana', is_group: false, message_text: 'Hi', send_at: '2027-02-04T09:40:00Z' },
  })
  payload!: object;
}

export class SyncResultDto {
  @ApiProperty({ type: [CommandDto] }) commands!: CommandDto[];
  @ApiProperty({ type: 'array', items: { anyOf: [{ type: 'string' }, { type: 'number' }] } })
  ack_events!: unknown[];
}

export function ApiAgentIdHeader(): MethodDecorator {
  return ApiHeader({
    name: 'X-Edge-Agent-Id',
    description: 'Which agent is calling, unless a signed token says so.',
  });
}
