import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { DateTime } from 'luxon';
import type { ChainedEntry } from '../authority/audit-chain';
import type { Policy, SkillDefinition, SkillResult } from '../skills/skill';
import { SKILL_STATUSES } from './log-events.dto';
import { ApiAnyObject, ApiCount, ApiTime } from './openapi';
import { CURSOR, ForbidUnknownFields, NAME, OptionalField, stringThat } from './validation/fields';

const MAX_PAGE_ITEMS = 1000;
const POLICIES: Policy[] = ['allow', 'confirm', 'review', 'deny'];

export function toMillis(time: string): number {
  return DateTime.fromISO(time, { zone: 'utc' }).toMillis();
}

const LIMIT = stringThat(
  `a whole number from 1 to ${MAX_PAGE_ITEMS}`,
  (text) => /^[1-9]\d*$/.test(text) && Number(text) <= MAX_PAGE_ITEMS,
  { type: 'integer', minimum: 1, maximum: MAX_PAGE_ITEMS, description: '100 by default.' },
);
const TIME = stringThat('an ISO date or time, such as 2027-02-04', (text) => !Number.isNaN(toMillis(text)));

@ForbidUnknownFields()
export class ConversationsQueryDto {
  @OptionalField(NAME, "The last page's `cursor`.") after?: string;
  @OptionalField(LIMIT) limit: string = '100';
}

@ForbidUnknownFields()
export class PageQueryDto {
  @OptionalField(CURSOR, "The last page's `cursor`.") after: string = '0';
  @OptionalField(LIMIT) limit: string = '100';
}

@ForbidUnknownFields()
export class AuditQueryDto extends PageQueryDto {
  @OptionalField(NAME) conversation_id?: string;
  @OptionalField(TIME, 'An ISO date or time, in UTC unless it says otherwise.') from?: string;
  @OptionalField(TIME, 'Like `from`. Entries at that very time are left out.') to?: string;
}

class ConversationSummaryDto {
  @ApiProperty({ example: 'ana' }) id!: string;
  @ApiProperty() busy!: boolean;
  @ApiTime() updated_at!: string;
}

export class ConversationPageDto {
  @ApiProperty({ type: [ConversationSummaryDto] }) conversations!: ConversationSummaryDto[];
  @ApiProperty({ type: String, nullable: true }) cursor!: string | null;
}

class SkillDto {
  @ApiProperty({ example: 'clock.now' }) id!: string;
  @ApiProperty() description!: string;
  @ApiProperty({ enum: ['built_in', 'code', 'mcp'] }) source!: string;
  @ApiProperty({ enum: ['read', 'write'] }) effect!: SkillDefinition['effect'];
  @ApiProperty({ enum: POLICIES }) policy!: Policy;
  @ApiProperty() open_to_guests!: boolean;
  @ApiProperty() includes_in_response_agent!: boolean;
  @ApiAnyObject({ description: 'JSON Schema.' }) parameters!: SkillDefinition['parameters'];
}

export class SkillListDto {
  @ApiProperty({ type: [SkillDto] }) skills!: SkillDto[];
}

export class AuditEntryDto {
  @ApiCount() position!: number;
  @ApiProperty({ enum: ['grant', 'refusal', 'outcome', 'erasure', 'unreadable'] })
  kind!: ChainedEntry['kind'];
  @ApiProperty() hash!: string;
  @ApiTime({ required: false }) at?: string;
  @ApiPropertyOptional() conversation_id?: string;
  @ApiPropertyOptional({ type: String, nullable: true }) turn_id?: string | null;
  @ApiPropertyOptional({ type: String, nullable: true }) speaker?: string | null;
  @ApiPropertyOptional() call_id?: string;
  @ApiPropertyOptional() skill_id?: string;
  @ApiPropertyOptional({ description: 'The arguments themselves are erased with their conversation.' })
  arguments_hash?: string;
  @ApiPropertyOptional({ enum: POLICIES }) policy?: Policy;
  @ApiPropertyOptional({ description: 'The rule that asked for that policy, or `VALUES_CHECK`.' })
  rule?: string;
  @ApiPropertyOptional() approval_id?: string;
  @ApiPropertyOptional() approved_by?: string;
  @ApiPropertyOptional() denied_by?: string;
  @ApiPropertyOptional({ description: 'Given by the member of staff who answered.' }) answer_reason?: string;
  @ApiPropertyOptional({ description: 'Why the call was refused.' }) reason?: string;
  @ApiPropertyOptional({ enum: SKILL_STATUSES, description: 'How the call ended, in an `outcome` entry.' })
  status?: SkillResult['status'];
}

export class AuditPageDto {
  @ApiProperty({ type: [AuditEntryDto] }) entries!: AuditEntryDto[];
  @ApiCount() cursor!: number;
}

export class AuditVerdictDto {
  @ApiProperty() valid!: boolean;
  @ApiCount() entries!: number;
  @ApiPropertyOptional({ description: 'The last hash of a valid chain.' }) head?: string;
  @ApiCount({ required: false }) first_bad_entry?: number;
  @ApiPropertyOptional() reason?: string;
}
