import { Body, Get, HttpCode, Post, Put, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { ServerSettings } from '../../config/settings/server';
import { Gate } from '../authority/gate-rule';
import { Conversations } from '../conversation/conversations';
import { PendingApprovals } from '../conversation/log/pending-approvals';
import { PageQueryDto } from './admin.dto';
import { ConversationId } from './conversation-id';
import { ApiRoute, UNAVAILABLE } from './openapi';
import { unavailable } from './problem';
import {
  ApprovalPageDto,
  HandledByDto,
  HandoverDto,
  NewBubbleDto,
  SaidDto,
  toAnnouncement,
} from './staff.dto';
import { TwospeedController } from './twospeed-controller';

@TwospeedController('v1', 'Staff')
export class StaffController {
  constructor(
    private readonly conversations: Conversations,
    private readonly pending: PendingApprovals,
    private readonly settings: ServerSettings,
  ) {}

  @Get('approvals')
  @Gate({ lane: 'deliberative', access: 'admin' })
  @ApiRoute('List the pending approvals of all conversations, oldest first', {
    description: 'An empty page is the last.',
    200: ApprovalPageDto,
    503: UNAVAILABLE,
  })
  listApprovals(@Query() { after, limit }: PageQueryDto): Promise<ApprovalPageDto> {
    return this.pending.page(Number(after), Number(limit));
  }

  @Post('conversations/:id/bubbles')
  @HttpCode(202)
  @Gate({ lane: 'deliberative', access: 'client' })
  @ApiRoute("Say something in the agent's name, or a member of staff's", {
    description: "It is a `notice`, which the conversation's channel sends and the model is told of.",
    202: SaidDto,
    200: { type: SaidDto, description: 'Its `id` had been seen. This is the first answer again.' },
    503: UNAVAILABLE,
  })
  async postBubble(
    @ConversationId({ speaks: true }) id: string,
    @Body() body: NewBubbleDto,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<SaidDto> {
    const result = await this.conversations.announce(id, toAnnouncement(body, this.settings.maxTextChars));
    if (result.kind === 'unavailable') throw unavailable(result);
    if (result.kind === 'repeat') reply.status(200);
    return { bubble_id: result.bubbleId };
  }

  @Put('conversations/:id/handover')
  @Gate({ lane: 'deliberative', access: 'client' })
  @ApiRoute('Hand a conversation to staff, or back to the agent', {
    description: 'With staff, work in progress is cancelled, and messages get no reaction and no turn.',
    200: HandledByDto,
    503: UNAVAILABLE,
  })
  async handOver(
    @ConversationId({ speaks: true }) id: string,
    @Body() { to }: HandoverDto,
  ): Promise<HandledByDto> {
    const failure = await this.conversations.handOver(id, to);
    if (failure) throw unavailable(failure);
    return { handled_by: to };
  }
}
