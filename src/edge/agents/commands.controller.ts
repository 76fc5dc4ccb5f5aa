import { createHash } from 'node:crypto';
import { Body, Get, HttpCode, Post, Query, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Gate } from '../../authority/gate-rule';
import { Log } from '../../runtime/log';
import { OkDto } from '../health.dto';
import { ApiRoute } from '../openapi';
import { TwospeedController } from '../twospeed-controller';
import { agentIdOf } from './address';
import { AgentSockets } from './agent-sockets';
import {
  ApiAgentIdHeader,
  CommandAckDto,
  RegisterDto,
  RegistrationDto,
  SocketQueryDto,
  SyncDto,
  SyncResultDto,
} from './agents.dto';
import { ackOf } from './commands';
import { EdgeChannel } from './edge-channel';
import { Upgrades } from './upgrades';

const AGENT_ID_DIGITS = 24;

/** How an agent gets its commands: over a socket or, for an older one, by polling. */
@TwospeedController('edge', 'Edge agents')
export class CommandsController {
  constructor(
    private readonly channel: EdgeChannel,
    private readonly sockets: AgentSockets,
    private readonly upgrades: Upgrades,
    private readonly log: Log,
  ) {}

  @Get('ws')
  @Gate({ lane: 'deliberative', access: 'edge' })
  @ApiRoute('Open a WebSocket, over which bubbles come as commands', {
    101: 'Its frames are in docs/edge-agents.md.',
    426: 'It is not a WebSocket upgrade.',
  })
  @ApiAgentIdHeader()
  edgeSocket(
    @Query() query: SocketQueryDto,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): void {
    const agentId = agentIdOf(request, query.edge_agent_id);
    this.upgrades.accept(request, reply, (ws) => this.sockets.add(agentId, ws));
  }

  /** It stores and grants nothing, which is why it can do without a key. */
  @Post('register')
  @HttpCode(200)
  @Gate({ lane: 'deliberative', access: 'none' })
  @ApiRoute('Get an agent id for a phone number', { 200: RegistrationDto })
  edgeRegister(@Body() body: RegisterDto): RegistrationDto {
    const digest = createHash('sha256').update(body.user_phone);
    return { edge_agent_id: `edge_${digest.digest('hex').slice(0, AGENT_ID_DIGITS)}` };
  }

  @Post('sync')
  @HttpCode(200)
  @Gate({ lane: 'deliberative', access: 'edge' })
  @ApiRoute('Poll for late bubbles and reminders, each given once', { 200: SyncResultDto })
  @ApiAgentIdHeader()
  async edgeSync(
    @Req() request: FastifyRequest,
    @Body() { edge_agent_id, pending_events }: SyncDto,
  ): Promise<SyncResultDto> {
    const commands = await this.channel.sync(agentIdOf(request, edge_agent_id));
    const ids = pending_events.map((event) => event?.event_id);
    return { commands, ack_events: ids.filter((id) => typeof id === 'string' || typeof id === 'number') };
  }

  @Post('command/ack')
  @HttpCode(200)
  @Gate({ lane: 'deliberative', access: 'edge' })
  @ApiRoute('Say how a command went', { 200: OkDto })
  @ApiAgentIdHeader()
  edgeAck(@Req() request: FastifyRequest, @Body() { command_id, success, error }: CommandAckDto): OkDto {
    const agent = agentIdOf(request);
    if (!success) this.log.warn({ agent }, 'An edge agent could not carry out a command');
    this.sockets.acknowledge(agent, command_id, ackOf(success, error));
    return { status: 'ok' };
  }
}
