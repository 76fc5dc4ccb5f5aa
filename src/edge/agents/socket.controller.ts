import { Controller, Get, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Caller, Gate } from '../../authority/gate-rule';
import { Field, STRING, readFields } from '../fields';
import { CurrentCaller } from '../keys/key.guard';
import { agentIdOf } from './address';
import { AgentSockets } from './agent-sockets';
import { Upgrades } from './upgrades';

class SocketQuery {
  @Field(STRING) edge_agent_id?: string;
}

@Controller('edge')
export class SocketController {
  constructor(
    private readonly upgrades: Upgrades,
    private readonly sockets: AgentSockets,
  ) {}

  @Get('ws')
  @Gate({ lane: 'deliberative', access: 'edge' })
  connect(@CurrentCaller() caller: Caller, @Req() request: FastifyRequest, @Res() reply: FastifyReply): void {
    const agentId = agentIdOf(
      caller,
      request,
      readFields(SocketQuery, request.query, 'ignore').edge_agent_id,
    );
    this.upgrades.accept(request, reply, (ws) => this.sockets.adopt(agentId, ws));
  }
}
