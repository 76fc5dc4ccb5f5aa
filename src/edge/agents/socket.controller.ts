import { Get, Query, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Caller, Gate } from '../../authority/gate-rule';
import { CurrentCaller } from '../keys/key.guard';
import { TwospeedController } from '../twospeed-controller';
import { agentIdOf } from './address';
import { AgentSockets } from './agent-sockets';
import { SocketQueryDto } from './agents.dto';
import { Upgrades } from './upgrades';

@TwospeedController('edge')
export class SocketController {
  constructor(
    private readonly upgrades: Upgrades,
    private readonly sockets: AgentSockets,
  ) {}

  @Get('ws')
  @Gate({ lane: 'deliberative', access: 'edge' })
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
