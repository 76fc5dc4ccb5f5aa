import {
  ForbidUnknownFields,
  ValidateBoolean,
  ValidateName,
  ValidateString,
  ValidateThat,
} from '../validation/decorators';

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
