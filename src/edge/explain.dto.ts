import { ApiProperty } from '@nestjs/swagger';
import { isString } from 'class-validator';
import type { AnswerReader } from '../authority/read-answer';
import type { Control, Tone } from '../reflex/reading';
import type { SkillArguments } from '../skills/skill';
import { EdgeResponse } from './agents/edge-response';
import { LANGUAGE } from './event.dto';
import { ApiAnyObject } from './openapi';
import { Field, ForbidUnknownFields, OptionalField, type Rule, STRING } from './validation/fields';

const STRINGS: Rule = {
  allowed: 'a list of strings',
  valid: (value) => Array.isArray(value) && value.every(isString),
  schema: { type: [String] },
};

@ForbidUnknownFields()
export class ExplainMessageDto {
  @Field(STRING, { example: 'never mind' }) text!: string;
  @OptionalField(LANGUAGE, "A BCP 47 tag. The agent's own by default.") language?: string;
}

@ForbidUnknownFields()
export class ExplainReplyDto {
  @OptionalField(STRINGS, 'Give these or `text`, of at most MAX_TEXT_CHARS in all.') bubbles?: string[];
  @OptionalField(STRING, { example: 'Figs are on the list.' }) text?: string;
}

class PlannedCallDto {
  @ApiProperty() skill_id!: string;
  @ApiAnyObject() arguments!: SkillArguments;
}

export class ExplanationDto {
  @ApiProperty({
    enum: ['message', 'backchannel', 'pause', 'resume', 'cancel'],
    description: 'How it would be read during a turn.',
  })
  control!: Control;
  @ApiProperty({ enum: ['good_news', 'bad_news', 'request', 'greeting', 'thanks', 'neutral'] }) tone!: Tone;
  @ApiProperty({
    enum: ['yes', 'no', 'other'],
    description: 'How it would be read as the answer to an approval.',
  })
  approval!: ReturnType<AnswerReader['read']>;
  @ApiProperty({ type: [PlannedCallDto], description: 'The calls that would be planned with no model.' })
  local_plan!: PlannedCallDto[];
}

export class ExplainedReplyDto extends EdgeResponse {
  @ApiProperty({ example: 'there is one bubble' }) reason!: string;
}
