import { Body, HttpCode, Post } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import { ReplySettings } from '../../../config/settings/reply';
import { ServerSettings } from '../../../config/settings/server';
import { Gate } from '../../authority/gate-rule';
import { BubbleCutter } from '../../conversation/delivery/bubbles/bubble-cutter';
import { ReplyShaper } from '../../conversation/delivery/bubbles/reply-shape';
import { DIAGNOSTIC } from '../api-responses';
import { invalid } from '../problem';
import { TwospeedController } from '../twospeed-controller';
import { checkText } from '../validation/limits';
import { ExplainReplyDto, ExplainedReplyDto } from './agents.dto';
import { responseOf } from './edge-response';

/** Shows how a reply would go to an edge agent. It has no effect. */
@ApiTags('Admin')
@TwospeedController('v1/explain')
export class ExplainReplyController {
  constructor(
    private readonly shaper: ReplyShaper,
    private readonly replies: ReplySettings,
    private readonly server: ServerSettings,
  ) {}

  @Post('reply')
  @HttpCode(200)
  @Gate({ lane: 'deliberative', access: 'admin' })
  @ApiOperation({
    operationId: 'explainReply',
    summary: 'See how `bubbles` or a `text` would be split',
    description: DIAGNOSTIC,
  })
  @ApiOkResponse({ type: ExplainedReplyDto, description: 'What /edge/message would answer, and why.' })
  reply(@Body() body: ExplainReplyDto): ExplainedReplyDto {
    const shape = this.shaper.shape(this.bubblesOf(body));
    return { ...responseOf(shape), reason: shape.reason };
  }

  private bubblesOf({ bubbles, text }: ExplainReplyDto): string[] {
    if (bubbles && text === undefined) {
      checkText('bubbles', bubbles.join(''), this.server.maxTextChars);
      return bubbles;
    }
    if (bubbles || text === undefined)
      throw invalid({ field: 'bubbles', detail: 'Exactly one of bubbles and text is required' });
    checkText('text', text, this.server.maxTextChars);
    const cutter = new BubbleCutter({ maxChars: this.replies.maxBubbleChars, bySentence: false });
    return [...cutter.push(text), ...cutter.end()];
  }
}
