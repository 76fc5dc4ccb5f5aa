import { Get, Query, Req, Res } from '@nestjs/common';
import { ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Caller, Gate } from '../../authority/gate-rule';
import { CurrentCaller } from '../keys/key.guard';
import { TwospeedController } from '../twospeed-controller';
import { agentIdOf } from './address';
import { AgentSockets } from './agent-sockets';
import { ApiAgentIdHeader, SocketQueryDto } from './agents.dto';
import { Upgrades } from './upgrades';

@ApiTags('Edge agents')
@TwospeedController('edge')
export class SocketController {
  constructor(
    private readonly upgrades: Upgrades,
    private readonly sockets: AgentSockets,
  ) {}

  @Get('ws')
  @Gate({ lane: 'deliberative', access: 'edge' })
  @ApiOperation({
    operationId: 'edgeSocket',
    summary: 'Open a WebSocket, over which bubbles come as commands',
  })
  @ApiAgentIdHeader()
  @ApiResponse({ status: 101, description: 'Its frames are in docs/edge-agents.md.' })
  @ApiResponse({ status: 426, description: 'It is not a WebSocket upgrade.' })
  connect(
    @CurrentCaller() caller: Caller,
    @Query() query: SocketQueryDto,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): void {
    const agentId = agentIdOf(caller, request, query.edge_agent_id);
    this.upgrades.accept(request, reply, (ws) => this.sockets.adopt(agentId, ws));
  }
}
