import { Body, HttpCode, Post } from '@nestjs/common';
import { ServerSettings } from '../../config/settings/server';
import { Profiles } from '../agent/profiles';
import { Gate } from '../authority/gate-rule';
import { answerReaderOf } from '../authority/read-answer';
import { cutBubbles } from '../conversation/delivery/bubbles/bubble-cutter';
import { shaperOf } from '../conversation/delivery/bubbles/reply-shape';
import { planLocally } from '../reasoner/local-planner/plan-locally';
import { responseOf } from './agents/edge-response';
import { ExplainMessageDto, ExplainReplyDto, ExplainedReplyDto, ExplanationDto } from './explain.dto';
import { ApiRoute, DIAGNOSTIC } from './openapi';
import { invalid } from './problem';
import { TwospeedController } from './twospeed-controller';
import { checkText } from './validation/limits';

/** Shows how a text would be read, or a reply split for an edge agent. It has no effect. */
@TwospeedController('v1/explain', 'Admin')
export class ExplainController {
  constructor(
    private readonly profiles: Profiles,
    private readonly server: ServerSettings,
  ) {}

  @Post('message')
  @HttpCode(200)
  @Gate({ lane: 'deliberative', access: 'admin' })
  @ApiRoute('See how a text would be read', { description: DIAGNOSTIC, 200: ExplanationDto })
  explainMessage(@Body() body: ExplainMessageDto): ExplanationDto {
    const { base } = this.profiles;
    const { agent } = base.settings;
    const { text, language = agent.language } = body;
    checkText('text', text, this.server.maxTextChars);
    const { control, tone } = base.reader.read(text, language);
    const plan = planLocally(text, { agentName: agent.name });
    return {
      control,
      tone,
      approval: answerReaderOf(base).read(text, language),
      local_plan: plan.map((request) => ({ skill_id: request.skillId, arguments: request.arguments })),
    };
  }

  @Post('reply')
  @HttpCode(200)
  @Gate({ lane: 'deliberative', access: 'admin' })
  @ApiRoute('See how a reply would be split', { description: DIAGNOSTIC, 200: ExplainedReplyDto })
  explainReply(@Body() body: ExplainReplyDto): ExplainedReplyDto {
    const shape = shaperOf(this.profiles.base).shape(this.bubblesOf(body));
    return Object.assign(responseOf(shape), { reason: shape.reason });
  }

  private bubblesOf({ bubbles, text }: ExplainReplyDto): string[] {
    if (bubbles && text === undefined) {
      checkText('bubbles', bubbles.join(''), this.server.maxTextChars);
      return bubbles;
    }
    if (bubbles || text === undefined)
      throw invalid({ field: 'bubbles', detail: 'Exactly one of bubbles and text is required' });
    checkText('text', text, this.server.maxTextChars);
    return cutBubbles(text, { maxChars: this.profiles.base.settings.reply.maxBubbleChars });
  }
}
