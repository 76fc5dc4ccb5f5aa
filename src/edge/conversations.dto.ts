import { ApiProperty } from '@nestjs/swagger';
import type { ConversationView } from '../conversation/conversations';
import type { Acknowledgement } from '../conversation/inbound-event';
import { GUEST } from '../reflex/inputs';
import { ApiAnyObject, ApiCount } from './api-properties';
import { ApprovalDto, OPEN_TURN_STATES, ReceiptDto } from './log-events.dto';
import {
  ForbidUnknownFields,
  ValidateBoolean,
  ValidateName,
  ValidateStringThat,
} from './validation/decorators';

export const A_CURSOR = 'a cursor: a whole number, 0 or more';

export function isCursor(text: string): boolean {
  return /^\d{1,15}$/.test(text);
}

export function ValidateCursor(description: string): PropertyDecorator {
  return ValidateStringThat(A_CURSOR, isCursor, { optional: true, type: 'integer', minimum: 0, description });
}

@ForbidUnknownFields()
export class LogQueryDto {
  @ValidateCursor('A cursor. 0, the default, reads from the start.')
  after: string = '0';

  @ValidateStringThat('a number of seconds, 0 or more', (text) => /^\d+(\.\d+)?$/.test(text), {
    optional: true,
    type: 'number',
    minimum: 0,
    description: 'Seconds to wait for an event. 0 by default; over 60 counts as 60.',
  })
  wait: string = '0';
}

@ForbidUnknownFields()
export class ApprovalAnswerDto {
  @ValidateBoolean({ example: true }) approve!: boolean;
  @ValidateName({ optional: true, example: 'Ana' }) speaker: string = GUEST;
}

class ReactionDto {
  @ApiProperty({ example: 'b_1' }) bubble_id!: string;
  @ApiProperty({ example: 'one sec' }) text!: string;
}

export class AcknowledgementDto implements Acknowledgement {
  @ApiProperty() receipt!: ReceiptDto;
  @ApiProperty({
    type: ReactionDto,
    nullable: true,
    description: 'What to show at once. It is in the log too.',
  })
  reflex!: ReactionDto | null;
  @ApiCount({ description: 'Read `after` this to see the event and all that follows.' }) cursor!: number;
  @ApiProperty({
    type: String,
    nullable: true,
    description: 'The turn that it started, joined or controlled.',
  })
  turn_id!: string | null;
}

export class ConversationDto implements ConversationView {
  @ApiProperty({ example: 'ana' }) id!: string;
  @ApiProperty({ enum: ['idle', ...OPEN_TURN_STATES] }) state!: ConversationView['state'];
  @ApiProperty() group!: boolean;
  @ApiProperty({ example: 'Europe/Oslo' }) timezone!: string;
  @ApiProperty({ example: 'en' }) language!: string;
  @ApiAnyObject({
    nullable: true,
    description: 'What the reflex lane has passed on. Diagnostic: it may change.',
  })
  handoff!: ConversationView['handoff'];
  @ApiProperty({ type: ApprovalDto, nullable: true }) pending_approval!: ApprovalDto | null;
}
