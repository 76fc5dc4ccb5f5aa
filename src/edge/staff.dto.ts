import { randomUUID } from 'node:crypto';
import { ApiProperty } from '@nestjs/swagger';
import type { Announcement } from '../conversation/delivery/announce';
import type { HandledBy } from '../conversation/log/log-events';
import type { ApprovalPage, PendingApproval } from '../conversation/log/pending-approvals';
import { ApprovalDto } from './log-events.dto';
import { ApiCount, ApiTime } from './openapi';
import { invalid } from './problem';
import { Field, ForbidUnknownFields, NAME, OptionalField, STRING, oneOf } from './validation/fields';
import { checkText } from './validation/limits';

const HANDLERS: HandledBy[] = ['staff', 'agent'];

@ForbidUnknownFields()
export class NewBubbleDto {
  @Field(STRING, {
    description: 'Not blank, and at most MAX_TEXT_CHARS.',
    example: 'Your order has shipped.',
  })
  text!: string;
  @OptionalField(NAME, 'The member of staff who wrote it. With none, the agent says it.') author?: string;
  @OptionalField(NAME, 'An idempotency key: a repeat sends nothing and gets the first answer.') id?: string;
}

/** @throws Problem naming the field. */
export function toAnnouncement({ text, author, id }: NewBubbleDto, maxTextChars: number): Announcement {
  if (!text.trim()) throw invalid({ field: 'text', detail: 'text must not be blank' });
  checkText('text', text, maxTextChars);
  return { id: id ?? randomUUID(), text, author };
}

export class SaidDto {
  @ApiProperty({ example: 'b_1' }) bubble_id!: string;
}

@ForbidUnknownFields()
export class HandoverDto {
  @Field(oneOf(HANDLERS), { example: 'agent' }) to!: HandledBy;
}

export class HandledByDto {
  @ApiProperty({ enum: HANDLERS }) handled_by!: HandledBy;
}

class PendingApprovalDto extends ApprovalDto implements PendingApproval {
  @ApiProperty({ example: 'ana' }) conversation_id!: string;
  @ApiTime() asked_at!: string;
}

export class ApprovalPageDto implements ApprovalPage {
  @ApiProperty({ type: [PendingApprovalDto] }) approvals!: PendingApprovalDto[];
  @ApiCount({ description: 'The next `after`.' }) cursor!: number;
}
