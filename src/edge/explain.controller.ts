import { Body, HttpCode, Post } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProperty, ApiTags } from '@nestjs/swagger';
import { AgentSettings } from '../../config/settings/agent';
import { ServerSettings } from '../../config/settings/server';
import { Gate } from '../authority/gate-rule';
import { AnswerReader } from '../authority/read-answer';
import { planLocally } from '../reasoner/local-planner/plan-locally';
import type { Control, Tone } from '../reflex/reading';
import { MessageReader } from '../reflex/words/message-reader';
import type { SkillArguments } from '../skills/skill';
import { ApiAnyObject } from './api-properties';
import { DIAGNOSTIC } from './api-responses';
import { ValidateLanguage } from './event.dto';
import { TwospeedController } from './twospeed-controller';
import { ForbidUnknownFields, ValidateString } from './validation/decorators';
import { checkText } from './validation/limits';

@ForbidUnknownFields()
class ExplainMessageDto {
  @ValidateString({ example: 'never mind' }) text!: string;
  @ValidateLanguage("A BCP 47 tag. The agent's own by default.") language?: string;
}

class PlannedCallDto {
  @ApiProperty() skill_id!: string;
  @ApiAnyObject() arguments!: SkillArguments;
}

class ExplanationDto {
  @ApiProperty({
    enum: ['message', 'backchannel', 'pause', 'resume', 'cancel'],
    description: 'During a turn.',
  })
  control!: Control;
  @ApiProperty({ enum: ['good_news', 'bad_news', 'request', 'greeting', 'thanks', 'neutral'] }) tone!: Tone;
  @ApiProperty({ enum: ['yes', 'no', 'other'], description: 'As the answer to an approval.' })
  approval!: ReturnType<AnswerReader['read']>;
  @ApiProperty({ type: [PlannedCallDto], description: 'With no model.' }) local_plan!: PlannedCallDto[];
}

/** Shows how a text would be read. It has no effect. */
@ApiTags('Admin')
@TwospeedController('v1/explain')
export class ExplainController {
  constructor(
    private readonly reader: MessageReader,
    private readonly answerReader: AnswerReader,
    private readonly agent: AgentSettings,
    private readonly server: ServerSettings,
  ) {}

  @Post('message')
  @HttpCode(200)
  @Gate({ lane: 'deliberative', access: 'admin' })
  @ApiOperation({
    operationId: 'explainMessage',
    summary: 'See how a text would be read',
    description: DIAGNOSTIC,
  })
  @ApiOkResponse({ type: ExplanationDto, description: 'It has no effect.' })
  message(@Body() body: ExplainMessageDto): ExplanationDto {
    const { text, language = this.agent.language } = body;
    checkText('text', text, this.server.maxTextChars);
    const { control, tone } = this.reader.read(text, language);
    const plan = planLocally(text, { agentName: this.agent.name });
    return {
      control,
      tone,
      approval: this.answerReader.read(text, language),
      local_plan: plan.map((request) => ({ skill_id: request.skillId, arguments: request.arguments })),
    };
  }
}
