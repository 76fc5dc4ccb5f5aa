import { Body, HttpCode, Post } from '@nestjs/common';
import { AgentSettings } from '../../config/settings/agent';
import { ServerSettings } from '../../config/settings/server';
import { Gate } from '../authority/gate-rule';
import { AnswerReader } from '../authority/read-answer';
import { planLocally } from '../reasoner/local-planner/plan-locally';
import type { Control, Tone } from '../reflex/reading';
import { MessageReader } from '../reflex/words/message-reader';
import type { SkillArguments } from '../skills/skill';
import { ValidateLanguage } from './event.dto';
import { TwospeedController } from './twospeed-controller';
import { ForbidUnknownFields, ValidateString } from './validation/decorators';
import { checkText } from './validation/limits';

@ForbidUnknownFields()
class ExplainMessageDto {
  @ValidateString({ example: 'never mind' }) text!: string;
  @ValidateLanguage('LANGUAGE by default.') language?: string;
}

interface Explanation {
  readonly control: Control;
  readonly tone: Tone;
  readonly approval: ReturnType<AnswerReader['read']>;
  readonly local_plan: readonly { skill_id: string; arguments: SkillArguments }[];
}

/** Shows how a text would be read. It has no effect. */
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
  message(@Body() body: ExplainMessageDto): Explanation {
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
