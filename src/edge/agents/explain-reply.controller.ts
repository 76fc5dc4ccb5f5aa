import { Body, Controller, HttpCode, Post } from '@nestjs/common';
import { ReplySettings } from '../../../config/settings/reply';
import { ServerSettings } from '../../../config/settings/server';
import { Gate } from '../../authority/gate-rule';
import { BubbleCutter } from '../../conversation/delivery/bubbles/bubble-cutter';
import { ReplyShaper } from '../../conversation/delivery/bubbles/reply-shape';
import { Field, STRING, checkText, readFields } from '../fields';
import { invalid } from '../problem';
import { type EdgeResponse, responseOf } from './edge-response';

const STRINGS = {
  allowed: 'a list of strings',
  valid: (value: unknown) => Array.isArray(value) && value.every(STRING.valid),
};

class ReplyBody {
  @Field(STRINGS) bubbles?: string[];
  @Field(STRING) text?: string;
}

/** Shows how a reply would go to an edge agent. It has no effect. */
@Controller('v1/explain')
export class ExplainReplyController {
  constructor(
    private readonly shaper: ReplyShaper,
    private readonly replies: ReplySettings,
    private readonly server: ServerSettings,
  ) {}

  @Post('reply')
  @HttpCode(200)
  @Gate({ lane: 'deliberative', access: 'admin' })
  reply(@Body() body: unknown): EdgeResponse & { reason: string } {
    const shape = this.shaper.shape(this.bubblesOf(readFields(ReplyBody, body, 'refuse')));
    return { ...responseOf(shape), reason: shape.reason };
  }

  private bubblesOf({ bubbles, text }: ReplyBody): string[] {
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
