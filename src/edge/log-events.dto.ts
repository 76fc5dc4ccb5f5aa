import { ApiProperty, ApiPropertyOptional, IntersectionType, getSchemaPath } from '@nestjs/swagger';
import {
  type ApprovalView,
  type CallReference,
  FAILURE_CAUSES,
  type LoggedEvent,
  type Outcome,
} from '../conversation/log/log-events';
import type { TurnUsage } from '../conversation/turn/usage';
import type { Receipt } from '../reflex';
import type { SkillArguments, SkillResult } from '../skills/skill';
import { AttachmentDto, EVENT_TYPES } from './event.dto';
import { ApiAnyObject, ApiCount, ApiTime } from './openapi';

type Logged<Type> = Extract<LoggedEvent, { type: Type }>;

export const OPEN_TURN_STATES = ['working', 'paused', 'awaiting_approval'];
export const SKILL_STATUSES = ['success', 'failed', 'unknown'];
const ACTIONS = [
  'acknowledge',
  'backchannel',
  'pause_output',
  'resume_output',
  'request_cancel',
  'forward_to_reasoner',
];

export class ReceiptDto implements Receipt {
  @ApiCount({ example: 1 }) sequence!: number;
  @ApiProperty({ enum: [...EVENT_TYPES, 'timer'] }) event!: Receipt['event'];
  @ApiProperty({
    enum: [...EVENT_TYPES, 'filler'],
    description: 'How the event was interpreted: "never mind" during a turn is a `cancel`.',
  })
  read_as!: Receipt['read_as'];
  @ApiProperty({ enum: ['accepted', 'coalesced', 'stale', 'overflow'] }) disposition!: Receipt['disposition'];
  @ApiProperty({ enum: ACTIONS, isArray: true }) actions!: Receipt['actions'];
  @ApiCount({ description: 'Messages that the reasoner has yet to take.' }) queued!: number;
  @ApiCount({ description: 'Model and skill calls that this event cut off.' }) cancelled_work_units!: number;
  @ApiProperty({ enum: ['none'], description: 'The reflex lane can never use a tool.' }) authority!: 'none';
}

export class ApprovalDto implements ApprovalView {
  @ApiProperty() approval_id!: string;
  @ApiProperty() turn_id!: string;
  @ApiProperty({ description: 'The speaker who asked, and so may answer a `confirm`.' }) speaker!: string;
  @ApiProperty({ example: 'reminders.clear_list' }) skill_id!: string;
  @ApiAnyObject({ description: 'Exactly what would run.', example: { list: 'shopping' } })
  arguments!: SkillArguments;
  @ApiProperty({ enum: ['confirm', 'review'], description: 'Only an admin key answers a `review`.' })
  policy!: ApprovalView['policy'];
  @ApiPropertyOptional({ description: 'The rule that asks for it, or `VALUES_CHECK`.' }) rule?: string;
  @ApiTime({ description: 'If it changes, the approval is logged again.' }) expires_at!: string;
  @ApiPropertyOptional() answered_by?: string;
  @ApiPropertyOptional({ description: 'Given with the answer.' }) reason?: string;
  @ApiProperty({ enum: ['pending', 'granted', 'denied', 'expired', 'void'] }) state!: ApprovalView['state'];
}

class CallDto implements CallReference {
  @ApiProperty() call_id!: string;
  @ApiProperty() skill_id!: string;
  @ApiAnyObject() arguments!: SkillArguments;
}

class OutcomeDto implements Outcome {
  @ApiProperty({ type: [CallDto] }) done!: CallDto[];
  @ApiProperty({ type: [CallDto] }) prevented!: CallDto[];
  @ApiProperty({ type: [CallDto] }) unknown!: CallDto[];
}

class UsageDto implements TurnUsage {
  @ApiCount() model_calls!: number;
  @ApiCount({ required: false }) input_tokens?: number;
  @ApiCount({ required: false }) cached_input_tokens?: number;
  @ApiCount({ required: false }) output_tokens?: number;
}

class LogPositionDto {
  @ApiCount({ description: 'Cursors rise, with gaps.' }) cursor!: number;
  @ApiTime() at!: string;
  @ApiPropertyOptional({ description: 'On /v1/events only.' }) conversation_id?: string;
}

class MessageEventDto extends LogPositionDto implements Logged<'message'> {
  @ApiProperty({ enum: ['message'] }) type!: 'message';
  @ApiProperty() id!: string;
  @ApiProperty() speaker!: string;
  @ApiPropertyOptional() speaker_name?: string;
  @ApiProperty() text!: string;
  @ApiPropertyOptional({ description: 'The text that it quotes.' }) reply_to?: string;
  @ApiPropertyOptional({ type: [AttachmentDto] }) attachments?: AttachmentDto[];
}

class ReceiptEventDto extends LogPositionDto implements Logged<'receipt'> {
  @ApiProperty({ enum: ['receipt'] }) type!: 'receipt';
  @ApiProperty() receipt!: ReceiptDto;
}

class BubbleEventDto extends LogPositionDto implements Logged<'bubble'> {
  @ApiProperty({ enum: ['bubble'] }) type!: 'bubble';
  @ApiProperty() bubble_id!: string;
  @ApiProperty({ type: String, nullable: true }) turn_id!: string | null;
  @ApiProperty({ description: 'To be shown now.' }) text!: string;
  @ApiProperty({
    enum: ['reflex', 'reply', 'notice'],
    description:
      '`reflex` is an instant reaction. A `notice` is an approval question, a report, a reminder or a posted bubble.',
  })
  kind!: Logged<'bubble'>['kind'];
  @ApiPropertyOptional({ description: 'The member of staff who wrote it.' }) author?: string;
  @ApiPropertyOptional({ type: Boolean, description: 'Set on a notice that reports which skill calls ran.' })
  report?: true;
}

class TurnEventDto extends LogPositionDto implements Logged<'turn'> {
  @ApiProperty({ enum: ['turn'] }) type!: 'turn';
  @ApiProperty() turn_id!: string;
  @ApiProperty({ type: [String] }) message_ids!: string[];
  @ApiProperty({
    enum: [...OPEN_TURN_STATES, 'completed', 'cancelled', 'failed'],
    description: 'The last three close the turn, after its last bubble.',
  })
  state!: Logged<'turn'>['state'];
  @ApiPropertyOptional({
    enum: FAILURE_CAUSES,
    description: 'Why the turn failed. docs/turns.md explains each cause.',
  })
  cause?: Logged<'turn'>['cause'];
  @ApiPropertyOptional({ description: 'What became of the skill calls of a turn that was stopped.' })
  outcome?: OutcomeDto;
  @ApiPropertyOptional({
    description: 'On the closing event. Tokens are given if the model server reports them.',
  })
  usage?: UsageDto;
}

class SkillEventDto extends LogPositionDto implements Logged<'skill'> {
  @ApiProperty({ enum: ['skill'] }) type!: 'skill';
  @ApiProperty() turn_id!: string;
  @ApiProperty() call_id!: string;
  @ApiProperty() skill_id!: string;
  @ApiProperty({ enum: SKILL_STATUSES }) status!: SkillResult['status'];
  @ApiProperty() summary!: string;
  @ApiAnyObject({ required: false }) details?: SkillResult['details'];
  @ApiPropertyOptional({
    type: Boolean,
    description: 'It ran on a prediction, before the planner was asked.',
  })
  ahead?: true;
}

class ApprovalEventDto extends IntersectionType(LogPositionDto, ApprovalDto) implements Logged<'approval'> {
  @ApiProperty({ enum: ['approval'] }) type!: 'approval';
}

class ValuesCheckEventDto extends LogPositionDto implements Logged<'values_check'> {
  @ApiProperty({ enum: ['values_check'] }) type!: 'values_check';
  @ApiProperty() turn_id!: string;
  @ApiProperty() call_id!: string;
  @ApiProperty() skill_id!: string;
  @ApiProperty({ enum: ['clear', 'against', 'unclear'] }) verdict!: Logged<'values_check'>['verdict'];
  @ApiProperty({ type: [String], description: 'The values that the approval question quotes.' })
  values!: string[];
}

class HandoverEventDto extends LogPositionDto implements Logged<'handover'> {
  @ApiProperty({ enum: ['handover'] }) type!: 'handover';
  @ApiProperty({ enum: ['agent', 'staff'] }) to!: Logged<'handover'>['to'];
}

class ReflectionEventDto extends LogPositionDto implements Logged<'reflection'> {
  @ApiProperty({ enum: ['reflection'] }) type!: 'reflection';
  @ApiProperty() text!: string;
  @ApiPropertyOptional({ enum: ['peer'] }) source?: 'peer';
}

/** The members of the `LogEvent` schema. */
export const LOG_EVENT_DTOS = [
  MessageEventDto,
  ReceiptEventDto,
  BubbleEventDto,
  TurnEventDto,
  SkillEventDto,
  ApprovalEventDto,
  ValuesCheckEventDto,
  HandoverEventDto,
  ReflectionEventDto,
];

export class EventPageDto {
  @ApiProperty({ type: 'array', items: { $ref: getSchemaPath('LogEvent') } }) events!: LoggedEvent[];
  @ApiCount({ description: 'The next `after`.' }) cursor!: number;
}
