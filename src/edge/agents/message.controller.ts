import { Body, HttpCode, type OnModuleDestroy, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Gate } from '../../authority/gate-rule';
import { Changes } from '../../runtime/changes';
import { Clock, within } from '../../runtime/clock';
import { ApiRoute, UNAVAILABLE } from '../openapi';
import { unavailable } from '../problem';
import { TwospeedController } from '../twospeed-controller';
import { AgentId } from './address';
import { ApiAgentIdHeader } from './agents.dto';
import { EdgeMessages } from './edge-messages';
import { EdgeResponse } from './edge-response';
import { EdgeMessageDto, readMessage } from './message-body';

const SHUTDOWN_GRACE_MS = 2000;

@TwospeedController('edge', 'Edge agents')
export class MessageController implements OnModuleDestroy {
  /** One for each request that has not been answered. */
  private readonly open = new Set<AbortController>();
  private readonly changes = new Changes();
  private closing = false;

  constructor(
    private readonly messages: EdgeMessages,
    private readonly clock: Clock,
  ) {}

  @Post('message')
  @HttpCode(200)
  @Gate({ lane: 'deliberative', access: 'edge' })
  @ApiRoute("Pass on a messenger's text, and get the reply", {
    description: 'A thread and a text are required, under either name. Unknown fields are ignored.',
    200: { type: EdgeResponse, description: 'With a socket open, the bubbles go that way instead.' },
    503: UNAVAILABLE,
  })
  @ApiAgentIdHeader()
  edgeMessage(
    @AgentId() agentId: string,
    @Body() body: EdgeMessageDto,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<EdgeResponse> {
    const message = readMessage(agentId, body);
    if (this.closing) throw unavailable({ kind: 'unavailable', reason: 'shutting_down' });
    const stopWaiting = new AbortController();
    this.open.add(stopWaiting);
    const { socket } = reply.raw.req;
    const closed = (): void => {
      socket.off('close', closed);
      this.open.delete(stopWaiting);
      stopWaiting.abort();
      this.changes.notify();
    };
    reply.raw.once('close', closed);
    // A response that is pipelined behind another gets no `close` event when the connection breaks.
    socket.setMaxListeners(0).once('close', closed);
    return this.messages.receive(message, {
      stopWaiting: stopWaiting.signal,
      hungUp: () => !this.open.has(stopWaiting),
    });
  }

  /** The server cuts every connection after this, so open requests are answered first. */
  async onModuleDestroy(): Promise<void> {
    this.closing = true;
    for (const stopWaiting of this.open) stopWaiting.abort();
    const answered = this.changes.until(() => this.open.size === 0);
    await within(this.clock, SHUTDOWN_GRACE_MS, answered);
  }
}
