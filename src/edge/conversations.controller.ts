import { Body, Delete, Get, HttpCode, Param, Post, Query, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ServerSettings } from '../../config/settings/server';
import { type Caller, Gate, type Lane } from '../authority/gate-rule';
import { type ConversationView, Conversations } from '../conversation/conversations';
import type { ApprovalView } from '../conversation/log/log-events';
import type { Acknowledgement, InboundEvent } from '../conversation/inbound-event';
import { CONTROL_TYPES } from '../reflex/inputs';
import { ConversationId, refuseReserved } from './conversation-id';
import { ApprovalAnswerDto, LogQueryDto } from './conversations.dto';
import { EventDto, toInboundEvent } from './event.dto';
import { CurrentCaller } from './keys/key.guard';
import { LogReader } from './log-reader';
import { Problem, acknowledgementOf, unavailable } from './problem';
import { TwospeedController } from './twospeed-controller';

function laneOfEvent(body: unknown): Lane {
  const type = (body as { type?: unknown } | null | undefined)?.type;
  return CONTROL_TYPES.some((control) => control === type) ? 'reflex' : 'deliberative';
}

@TwospeedController('v1')
export class ConversationsController {
  constructor(
    private readonly conversations: Conversations,
    private readonly reader: LogReader,
    private readonly settings: ServerSettings,
  ) {}

  @Post('conversations/:id/events')
  @HttpCode(202)
  @Gate({ lane: laneOfEvent, access: 'reflex' })
  async post(
    @ConversationId() id: string,
    @Body() body: EventDto,
    @CurrentCaller() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Acknowledgement> {
    const event = toInboundEvent(body, this.settings.maxTextChars);
    if (event.type === 'message') refuseReserved(id, caller);
    const result = await this.conversations.post(id, caller.role === 'reflex' ? fromDevice(event) : event);
    const acknowledgement = acknowledgementOf(result);
    if (acknowledgement instanceof Problem) throw acknowledgement;
    if (result.kind === 'repeat') reply.status(200);
    return acknowledgement;
  }

  @Get('conversations/:id/events')
  @Gate({ lane: 'deliberative', access: 'client' })
  read(
    @ConversationId() id: string,
    @Query() query: LogQueryDto,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return this.reader.serve(id, query, request, reply);
  }

  @Get('events')
  @Gate({ lane: 'deliberative', access: 'client' })
  readAll(
    @Query() query: LogQueryDto,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return this.reader.serve(null, query, request, reply);
  }

  @Get('conversations/:id')
  @Gate({ lane: 'deliberative', access: 'client' })
  async view(@ConversationId() id: string): Promise<ConversationView> {
    const view = await this.conversations.view(id);
    if ('kind' in view) throw unavailable(view);
    return view;
  }

  @Delete('conversations/:id')
  @HttpCode(204)
  @Gate({ lane: 'deliberative', access: 'client' })
  async erase(@ConversationId() id: string): Promise<void> {
    const failure = await this.conversations.erase(id);
    if (failure) throw unavailable(failure);
  }

  @Post('conversations/:id/approvals/:approval_id')
  @HttpCode(200)
  @Gate({ lane: 'deliberative', access: 'client' })
  async answer(
    @ConversationId({ speaks: true }) id: string,
    @Param('approval_id') approvalId: string,
    @Body() { approve, speaker }: ApprovalAnswerDto,
    @CurrentCaller() caller: Caller,
  ): Promise<ApprovalView> {
    const admin = caller.role === 'admin';
    const result = await this.conversations.answerApproval(id, approvalId, { approve, speaker, admin });
    switch (result.kind) {
      case 'answered':
        return result.approval;
      case 'forbidden': {
        const who = result.policy === 'review' ? 'an admin key' : 'the speaker who asked';
        throw new Problem(403, `Only ${who} may answer this approval.`);
      }
      case 'not_found':
        throw new Problem(404, 'This conversation has no approval with that id.');
      case 'not_pending':
        throw new Problem(409, 'That approval is no longer pending.');
      case 'unavailable':
        throw unavailable(result);
    }
  }
}

/** A device controls turns and nothing else: it cannot change what the conversation remembers. */
function fromDevice(event: InboundEvent): InboundEvent {
  if (event.type === 'message' || event.type === 'delivered') return event;
  const { type, id, speaker, seq } = event;
  return { type, speaker, seq, device: true, id: id && `device:${id}` };
}
