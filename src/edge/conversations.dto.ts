import { ApiProperty } from '@nestjs/swagger';
import type { ApprovalAnswer } from '../authority/approval';
import type { Caller } from '../authority/gate-rule';
import { GUEST } from '../reflex/inputs';
import type { ConversationView } from '../conversation/conversations';
import type { Acknowledgement } from '../conversation/inbound-event';
import { ApprovalDto, OPEN_TURN_STATES, ReceiptDto } from './log-events.dto';
import { ApiAnyObject, ApiCount, DIAGNOSTIC } from './openapi';
import {
  BOOLEAN,
  CURSOR,
  Field,
  ForbidUnknownFields,
  NAME,
  OptionalField,
  stringThat,
} from './validation/fields';
import { longerThan } from './validation/limits';

const SECONDS = stringThat('a number of seconds, 0 or more', (text) => /^\d+(\.\d+)?$/.test(text), {
  type: 'number',
  minimum: 0,
});

const MAX_REASON_CHARS = 1000;
const REASON = stringThat(
  `a string of at most ${MAX_REASON_CHARS} characters`,
  (text) => !longerThan(text, MAX_REASON_CHARS),
  { type: 'string', maxLength: MAX_REASON_CHARS },
);

@ForbidUnknownFields()
export class LogQueryDto {
  @OptionalField(CURSOR, 'A cursor. 0, the default, reads from the start.') after: string = '0';
  @OptionalField(SECONDS, 'Seconds to wait for an event: 0 by default, and 60 at most.') wait: string = '0';
}

@ForbidUnknownFields()
export class ApprovalAnswerDto {
  @Field(BOOLEAN, { example: true }) approve!: boolean;
  @OptionalField(NAME, {
    description: 'The speaker who asked (`guest` by default) or, for a review, the member of staff.',
    example: 'Ana',
  })
  speaker?: string;
  @OptionalField(
    REASON,
    'The Response Agent gets it for its reply. With an admin key, it also goes into the audit chain.',
  )
  reason?: string;
}

export function toApprovalAnswer(
  { approve, speaker, reason }: ApprovalAnswerDto,
  { role, token }: Caller,
): ApprovalAnswer {
  return {
    approve,
    speaker: speaker ?? GUEST,
    admin: role === 'admin',
    staffName: speaker,
    reason: reason?.trim() ? reason.trim() : undefined,
    confirmOnly: token !== undefined,
  };
}

class ReactionDto {
  @ApiProperty({ example: 'b_1' }) bubble_id!: string;
  @ApiProperty({ example: 'one sec' }) text!: string;
}

export class AcknowledgementDto implements Acknowledgement {
  @ApiProperty() receipt!: ReceiptDto;
  @ApiProperty({ type: ReactionDto, nullable: true, description: 'To show at once. It is in the log too.' })
  reflex!: ReactionDto | null;
  @ApiCount({ description: 'Read `after` this to see the event and all that follows.' }) cursor!: number;
  @ApiProperty({ type: String, nullable: true, description: 'The turn it started, joined or controlled.' })
  turn_id!: string | null;
}

export class ConversationDto implements ConversationView {
  @ApiProperty({ example: 'ana' }) id!: string;
  @ApiProperty({ enum: ['idle', ...OPEN_TURN_STATES] }) state!: ConversationView['state'];
  @ApiProperty({ enum: ['agent', 'staff'] }) handled_by!: ConversationView['handled_by'];
  @ApiProperty() group!: boolean;
  @ApiProperty({ example: 'Europe/Oslo' }) timezone!: string;
  @ApiProperty({ example: 'en' }) language!: string;
  @ApiProperty({ type: String, nullable: true }) profile!: string | null;
  @ApiAnyObject({ nullable: true, description: DIAGNOSTIC })
  handoff!: ConversationView['handoff'];
  @ApiProperty({ type: ApprovalDto, nullable: true }) pending_approval!: ApprovalDto | null;
}
