import { Injectable } from '@nestjs/common';
import { AgentSettings } from '../../../config/settings/agent';
import { EdgeSettings } from '../../../config/settings/edge';
import { Conversations } from '../../conversation/conversations';
import { type PostResult, STORAGE_FAILED } from '../../conversation/inbound-event';
import { SORRY } from '../../reasoner/plain-answer';
import { MessageReader } from '../../reflex/words/message-reader';
import { Clock } from '../../runtime/clock';
import { Log, causeOf } from '../../runtime/log';
import { Problem, acknowledgementOf } from '../problem';
import { AgentSockets } from './agent-sockets';
import type { EdgeResponse } from './edge-response';
import type { EdgeMessage } from './message-body';
import { OpenRequest } from './open-request';
import { ReplyPaths } from './reply-paths';
import { type Answer, Responder, silence } from './responder';
import { ThreadStore } from './thread-store';

/** The HTTP exchange that a message came by. */
export interface Line {
  /** Aborts when there is no more time to wait: the agent has hung up, or the server is stopping. */
  readonly hurry: AbortSignal;
  hungUp(): boolean;
}

const APOLOGY: Answer = {
  response: { should_respond: true, reply_text: SORRY },
  path: 'apology',
  reason: 'the message was stored, but its answer could not be fetched',
};

/** Takes an agent's message from its arrival to its response. */
@Injectable()
export class EdgeMessages {
  constructor(
    private readonly conversations: Conversations,
    private readonly threads: ThreadStore,
    private readonly sockets: AgentSockets,
    private readonly responder: Responder,
    private readonly paths: ReplyPaths,
    private readonly reader: MessageReader,
    private readonly settings: EdgeSettings,
    private readonly agent: AgentSettings,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** @throws Problem with status 503 if the message was not stored: the one error after which agents try again. */
  async receive(message: EdgeMessage, line: Line): Promise<EdgeResponse> {
    const { response, path, reason } = message.text.trim()
      ? await this.serve(message, line)
      : silence('silent', 'the message has no text');
    this.paths.record(message.conversationId, path, reason);
    return response;
  }

  private async serve(message: EdgeMessage, line: Line): Promise<Answer> {
    const deadline = this.clock.now() + this.settings.replyTimeoutMs;
    const saysStop = this.reader.read(message.text, this.agent.language).control === 'cancel';
    const failed = (error: unknown): void =>
      this.log.error(
        { conversation: message.conversationId, cause: causeOf(error) },
        "An edge agent's thread could not be read or stored",
      );
    const result = await this.post(message, saysStop).catch((error: unknown) => {
      failed(error);
      return STORAGE_FAILED;
    });
    const answer = acknowledgementOf(result);
    if (answer instanceof Problem) throw new Problem(503, answer.message, {}, answer.retryAfterMs);
    const request = new OpenRequest(message, answer, deadline);
    return this.respond(request, saysStop, line).catch((error: unknown) => {
      failed(error);
      return APOLOGY;
    });
  }

  private async post(message: EdgeMessage, saysStop: boolean): Promise<PostResult> {
    const { conversationId, agentId, id, speaker, text, group } = message;
    // A stop approves nothing and needs no pace, so it does not wait for the database to say either.
    const bySocket = !saysStop && (await this.sockets.has(agentId));
    const seen = saysStop ? undefined : await this.threads.update(conversationId, (thread) => thread.seen);
    return this.conversations.post(conversationId, {
      ...{ type: 'message', id, speaker, text, group },
      seen: seen ?? { through: null, except: [] },
      pace: bySocket ? 'timed' : 'together',
    });
  }

  private async respond(request: OpenRequest, saysStop: boolean, line: Line): Promise<Answer> {
    const { key, awaitedTurn, deadline, cursor } = request;
    const { conversationId, agentId, speaker } = request.message;
    const bySocket = await this.sockets.has(agentId);
    const waits = await this.threads.update(conversationId, (thread) => {
      // A turn ends with its last bubble in the log, while a socket may still be working through them.
      if (bySocket && (saysStop || request.cancels)) thread.stop(speaker, cursor);
      thread.hold(speaker, bySocket && request.acknowledgement.receipt.read_as === 'pause');
      if (awaitedTurn === null) return false;
      thread.noteSpeaker(awaitedTurn, speaker);
      thread.askAgain(awaitedTurn, cursor);
      // A message that leaves the approval pending changes nothing, so there is no event to wait for.
      if (bySocket || (!request.cancels && thread.stateOf(awaitedTurn) === 'awaiting_approval')) return false;
      thread.claim(key, awaitedTurn, deadline);
      return true;
    });
    // A question that is asked again, or a hold that is lifted here, leaves no mark in the log.
    if (bySocket) this.sockets.wake(conversationId);
    const ending = waits ? await this.responder.wait(request, line.hurry) : 'ready';
    if (!line.hungUp()) return this.responder.answer(request, ending);
    await this.threads.update(conversationId, (thread) => thread.release(key));
    return silence('silent', 'the agent hung up, so its bubbles stay waiting');
  }
}
