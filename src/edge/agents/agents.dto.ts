import { ApiHeader, ApiProperty } from '@nestjs/swagger';
import { ANY_OBJECT, ApiAnyObject } from '../openapi';
import { BOOLEAN, Field, NAME, OptionalField, type Rule, STRING } from '../validation/fields';
import type { Command } from './commands';

const LIST: Rule = { allowed: 'a list', valid: Array.isArray, schema: { type: 'array', items: ANY_OBJECT } };

export class SocketQueryDto {
  @OptionalField(STRING) edge_agent_id?: string;
}

export class RegisterDto {
  @Field(NAME, { example: '+15555550100' }) user_phone!: string;
}

export class SyncDto {
  @OptionalField(STRING, { example: 'kitchen' }) edge_agent_id?: string;
  @OptionalField(LIST, { example: [{ event_id: 'e1' }] }) pending_events: ({ event_id?: unknown } | null)[] =
    [];
}

export class CommandAckDto {
  @Field(STRING, { example: '0b9f6c1e-52d4-4f0a-9a57-3c8e7d21b6a4' }) command_id!: string;
  @OptionalField(BOOLEAN, { example: true }) success: boolean = true;
  @OptionalField(STRING) error?: string;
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
    description: 'Who is calling, unless a signed token says so.',
  });
}
