import { createHash } from 'node:crypto';
import { Body, HttpCode, Post, Req } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { type Caller, Gate } from '../../authority/gate-rule';
import { Log } from '../../runtime/log';
import { OkDto } from '../health.dto';
import { CurrentCaller } from '../keys/key.guard';
import { TwospeedController } from '../twospeed-controller';
import { agentIdOf } from './address';
import { AgentSockets } from './agent-sockets';
import {
  ApiAgentIdHeader,
  CommandAckDto,
  RegisterDto,
  RegistrationDto,
  SyncDto,
  SyncResultDto,
} from './agents.dto';
import { ackOf } from './commands';
import { EdgeChannel } from './edge-channel';

const AGENT_ID_DIGITS = 24;

/** The routes of older agents, which poll for their commands. */
@ApiTags('Edge agents')
@TwospeedController('edge')
export class SyncController {
  constructor(
    private readonly channel: EdgeChannel,
    private readonly sockets: AgentSockets,
    private readonly log: Log,
  ) {}

  /** It stores and grants nothing, which is why it can do without a key. */
  @Post('register')
  @HttpCode(200)
  @Gate({ lane: 'deliberative', access: 'none' })
  @ApiOperation({ operationId: 'edgeRegister', summary: 'Get an agent id for a phone number' })
  @ApiOkResponse({ type: RegistrationDto, description: 'It stores and grants nothing.' })
  register(@Body() body: RegisterDto): RegistrationDto {
    const digest = createHash('sha256').update(body.user_phone);
    return { edge_agent_id: `edge_${digest.digest('hex').slice(0, AGENT_ID_DIGITS)}` };
  }

  @Post('sync')
  @HttpCode(200)
  @Gate({ lane: 'deliberative', access: 'edge' })
  @ApiOperation({ operationId: 'edgeSync', summary: 'Poll for late bubbles and reminders' })
  @ApiAgentIdHeader()
  @ApiOkResponse({ type: SyncResultDto, description: 'Each command is given once.' })
  async sync(
    @CurrentCaller() caller: Caller,
    @Req() request: FastifyRequest,
    @Body() { edge_agent_id, pending_events }: SyncDto,
  ): Promise<SyncResultDto> {
    const commands = await this.channel.sync(agentIdOf(caller, request, edge_agent_id));
    const ids = pending_events.map((event) => event?.event_id);
    return { commands, ack_events: ids.filter((id) => typeof id === 'string' || typeof id === 'number') };
  }

  @Post('command/ack')
  @HttpCode(200)
  @Gate({ lane: 'deliberative', access: 'edge' })
  @ApiOperation({ operationId: 'edgeAck', summary: 'Say how a command went' })
  @ApiAgentIdHeader()
  @ApiOkResponse({ type: OkDto, description: 'Noted.' })
  ack(
    @CurrentCaller() caller: Caller,
    @Req() request: FastifyRequest,
    @Body() { command_id, success, error }: CommandAckDto,
  ): OkDto {
    const agent = agentIdOf(caller, request);
    if (!success) this.log.warn({ agent }, 'An edge agent could not carry out a command');
    this.sockets.acknowledge(agent, command_id, ackOf(success, error));
    return { status: 'ok' };
  }
}
