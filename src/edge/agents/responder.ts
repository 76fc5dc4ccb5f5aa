import { Injectable } from '@nestjs/common';
import { EdgeSettings } from '../../../config/settings/edge';
import { ReplyShaper } from '../../conversation/delivery/bubbles/reply-shape';
import { LogFeed } from '../../conversation/log/log-feed';
import { Clock } from '../../runtime/clock';
import { AgentSockets } from './agent-sockets';
import { type EdgeResponse, responseOf } from './edge-response';
import type { Ending, OpenRequest } from './open-request';
import type { ReplyPath } from './reply-paths';
import type { Thread } from './thread';
import { ThreadStore } from './thread-store';

/** An erasure, a new socket and the answer to a repeat leave no mark in the log, so they are looked for. */
const LOOK_AROUND_MS = 1000;

export interface Answer {
  readonly response: EdgeResponse;
  readonly path: ReplyPath;
  readonly reason: string;
}

export function silence(path: ReplyPath, reason: string): Answer {
  return { response: { should_respond: false }, path, reason };
}

const ERASED = silence('silent', 'the conversation was erased');

/** Waits with a request until it can be answered, and then gives it its bubbles. */
@Injectable()
export class Responder {
  constructor(
    private readonly threads: ThreadStore,
    private readonly sockets: AgentSockets,
    private readonly feed: LogFeed,
    private readonly shaper: ReplyShaper,
    private readonly settings: EdgeSettings,
    private readonly clock: Clock,
  ) {}

  /** @param signal makes it `late` at once. */
  async wait(request: OpenRequest, signal: AbortSignal): Promise<Ending> {
    const { conversationId } = request.message;
    let lookAt = this.clock.now() + LOOK_AROUND_MS;
    for (let { cursor } = request; ;) {
      const waitMs = Math.min(request.deadline, lookAt) - this.clock.now();
      const page = await this.feed.next(conversationId, cursor, waitMs, signal);
      for (const event of page.events) {
        const ending = request.hear(event);
        if (ending) return ending;
      }
      ({ cursor } = page);
      if (signal.aborted || this.clock.now() >= request.deadline) return 'late';
      if (this.clock.now() < lookAt) continue;
      if (await this.needsNoWait(request)) return 'ready';
      lookAt = this.clock.now() + LOOK_AROUND_MS;
    }
  }

  /** Takes the bubbles and stores the response in one step, so that a repeat gets the same and no other does. */
  async answer(request: OpenRequest, ending: Ending): Promise<Answer> {
    const { conversationId, agentId, id } = request.message;
    const answer = await this.threads.update(conversationId, async (thread, keep): Promise<Answer> => {
      if (await this.threads.erased(request.cursor)) return ERASED;
      thread.release(request.key);
      const response = await this.threads.responseTo(conversationId, id);
      if (response) return { response, path: 'repeat', reason: 'the same message was answered before' };
      const fresh = (await this.sockets.has(agentId))
        ? silence('socket', 'the agent has a socket')
        : this.compose(thread, request, ending);
      if (id !== undefined) keep(id, fresh.response);
      return fresh;
    });
    return answer ?? ERASED;
  }

  private compose(thread: Thread, request: OpenRequest, ending: Ending): Answer {
    if (ending === 'superseded') return silence('silent', 'a newer request took its place');
    const { awaitedTurn: turnId, acknowledgement, cancels } = request;
    const texts = thread.takeAll({ turnId, reactionId: acknowledgement.reflex?.bubble_id });
    const holds = ending === 'late' && !cancels && thread.stateOf(turnId) !== 'paused';
    const shape = this.shaper.shape(holds ? [...texts, this.settings.holdingLine] : texts);
    const response = responseOf(shape);
    if (holds) return { response, path: 'holding', reason: 'the answer was not ready in time' };
    return { response, path: shape.path, reason: shape.reason };
  }

  private async needsNoWait({ message, cursor }: OpenRequest): Promise<boolean> {
    return (
      (await this.threads.erased(cursor)) ||
      (await this.sockets.has(message.agentId)) ||
      (await this.threads.responseTo(message.conversationId, message.id)) !== undefined
    );
  }
}
