import { Body, Delete, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import { ApiHeader, ApiParam } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { ServerSettings } from '../../config/settings/server';
import { Profiles } from '../agent/profiles';
import { type Caller, Gate, type Lane } from '../authority/gate-rule';
import { Conversations } from '../conversation/conversations';
import { ChannelDirectory } from '../conversation/delivery/channel-directory';
import { CONTROL_TYPES } from '../reflex/inputs';
import { TokenView } from './browser/token-view';
import { asSpeakerOf } from './browser/token-writes';
import { ConversationId, maySpeak, refuseReserved } from './conversation-id';
import {
  AcknowledgementDto,
  ApprovalAnswerDto,
  ConversationDto,
  LogQueryDto,
  toApprovalAnswer,
} from './conversations.dto';
import { EventDto, fromDevice, toInboundEvent } from './event.dto';
import { CurrentCaller } from './keys/key.guard';
import { ApprovalDto, EventPageDto } from './log-events.dto';
import { LogReader } from './log-reader';
import { ApiRoute, UNAVAILABLE, jsonOrEventStream } from './openapi';
import { Problem, acknowledgementOf, answeredApproval, unavailable } from './problem';
import { TwospeedController } from './twospeed-controller';

function laneOfEvent(body: unknown): Lane {
  const type = (body as { type?: unknown } | null | undefined)?.type;
  return CONTROL_TYPES.some((control) => control === type) ? 'reflex' : 'deliberative';
}

const LAST_EVENT_ID = { name: 'Last-Event-ID', description: 'Where a stream resumes. It wins over `after`.' };
const PAGE_OR_STREAM = jsonOrEventStream(
  EventPageDto,
  'A page or, with `Accept: text/event-stream`, a stream whose ids are cursors.',
);

@TwospeedController('v1', 'Conversations')
export class ConversationsController {
  constructor(
    private readonly conversations: Conversations,
    private readonly channels: ChannelDirectory,
    private readonly reader: LogReader,
    private readonly tokenView: TokenView,
    private readonly settings: ServerSettings,
    private readonly profiles: Profiles,
  ) {}

  @Post('conversations/:id/events')
  @HttpCode(202)
  @Gate({ lane: laneOfEvent, access: 'reflex', browser: true })
  @ApiRoute('Say something, or interrupt, pause, resume or cancel', {
    description: 'The reflex lane answers as soon as the event is stored. The reply follows in the log.',
    202: AcknowledgementDto,
    200: { type: AcknowledgementDto, description: 'Its `id` had been seen. This is the first answer again.' },
    409: 'Stale, by its `seq`.',
    429: 'Over REFLEX_QUEUE_DEPTH or MAX_MESSAGES_PER_MINUTE.',
    503: UNAVAILABLE,
  })
  async postEvent(
    @ConversationId() id: string,
    @Body() body: EventDto,
    @CurrentCaller() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<AcknowledgementDto> {
    const event = toInboundEvent(asSpeakerOf(caller.token, body), this.settings.maxTextChars, this.profiles);
    if (event.type === 'message') refuseReserved(this.channels, id, caller);
    const controlOnly = caller.role === 'reflex' || !maySpeak(this.channels, id, caller);
    const result = await this.conversations.post(id, controlOnly ? fromDevice(event) : event);
    const acknowledgement = acknowledgementOf(result);
    if (acknowledgement instanceof Problem) throw acknowledgement;
    if (result.kind === 'repeat') reply.status(200);
    return acknowledgement;
  }

  @Get('conversations/:id/events')
  @Gate({ lane: 'deliberative', access: 'client', browser: true })
  @ApiRoute("Read a conversation's log", { 200: PAGE_OR_STREAM, 503: UNAVAILABLE })
  @ApiHeader(LAST_EVENT_ID)
  readEvents(
    @ConversationId() id: string,
    @Query() query: LogQueryDto,
    @CurrentCaller() { token }: Caller,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return this.reader.serve(id, query, reply.raw, token);
  }

  @Get('events')
  @Gate({ lane: 'deliberative', access: 'client' })
  @ApiRoute("Read every conversation's log, on one connection", { 200: PAGE_OR_STREAM, 503: UNAVAILABLE })
  @ApiHeader(LAST_EVENT_ID)
  readAllEvents(@Query() query: LogQueryDto, @Res() reply: FastifyReply): Promise<void> {
    return this.reader.serve(null, query, reply.raw);
  }

  @Get('conversations/:id')
  @Gate({ lane: 'deliberative', access: 'client', browser: true })
  @ApiRoute("See a conversation's state", { 200: ConversationDto, 503: UNAVAILABLE })
  async viewConversation(
    @ConversationId() id: string,
    @CurrentCaller() { token }: Caller,
  ): Promise<ConversationDto> {
    const view = await this.conversations.view(id);
    if ('kind' in view) throw unavailable(view);
    return token ? this.tokenView.state(view) : view;
  }

  @Delete('conversations/:id')
  @HttpCode(204)
  @Gate({ lane: 'deliberative', access: 'client' })
  @ApiRoute('Cancel its turn, and erase its log, lists, reminders and memories', {
    204: 'Erased, or there was nothing.',
    503: UNAVAILABLE,
  })
  async eraseConversation(@ConversationId() id: string): Promise<void> {
    const failure = await this.conversations.erase(id);
    if (failure) throw unavailable(failure);
  }

  @Post('conversations/:id/approvals/:approval_id')
  @HttpCode(200)
  @Gate({ lane: 'deliberative', access: 'client', browser: true })
  @ApiRoute('Approve or deny a skill call', {
    200: ApprovalDto,
    403: 'It is for another speaker, or for an admin key.',
    404: 'There is no such approval.',
    409: 'It is no longer pending.',
    503: UNAVAILABLE,
  })
  @ApiParam({ name: 'approval_id', description: 'From the `approval` event.', example: 'paste-it-here' })
  async answerApproval(
    @ConversationId({ speaks: true }) id: string,
    @Param('approval_id') approvalId: string,
    @Body() body: ApprovalAnswerDto,
    @CurrentCaller() caller: Caller,
  ): Promise<ApprovalDto> {
    const { token } = caller;
    const answer = toApprovalAnswer(asSpeakerOf(token, body), caller);
    const approval = answeredApproval(await this.conversations.answerApproval(id, approvalId, answer));
    return token ? this.tokenView.approval(approval) : approval;
  }
}
