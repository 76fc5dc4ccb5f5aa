import { Injectable } from '@nestjs/common';
import { EdgeSettings } from '../../../config/settings/edge';
import { Profiles } from '../../agent/profiles';
import { Conversations } from '../../conversation/conversations';
import { type ReplyShape, shaperOf } from '../../conversation/delivery/bubbles/reply-shape';
import { LogFeed } from '../../conversation/log/log-feed';
import { Clock } from '../../runtime/clock';
import { ConversationStore } from '../../store/conversation-store';
import { OutboxStore } from '../../store/outbox-store';
import { AgentSockets } from './agent-sockets';
import { type EdgeResponse, responseOf } from './edge-response';
import type { Ending, OpenRequest } from './open-request';

/** An erasure, a new socket and the answer to a repeat add no event to the log, so a waiting request polls for them. */
const POLL_EVERY_MS = 1000;

export type ReplyPath = ReplyShape['path'] | 'socket' | 'holding' | 'repeat' | 'apology';

export interface Answer {
  readonly response: EdgeResponse;
  readonly path: ReplyPath;
  readonly reason: string;
  readonly profile?: string;
}

export function silence(path: ReplyPath, reason: string): Answer {
  return { response: { should_respond: false }, path, reason };
}

/** Waits with a request until it can be answered, and then collects its bubbles from the outbox. */
@Injectable()
export class Responder {
  constructor(
    private readonly conversations: Conversations,
    private readonly sockets: AgentSockets,
    private readonly feed: LogFeed,
    private readonly store: ConversationStore,
    private readonly outbox: OutboxStore,
    private readonly profiles: Profiles,
    private readonly settings: EdgeSettings,
    private readonly clock: Clock,
  ) {}

  /** @param signal makes it `late` at once. */
  async wait(request: OpenRequest, signal: AbortSignal): Promise<Ending> {
    const { conversationId } = request.message;
    if (request.awaitedTurn === null || (await this.needsNoWait(request))) return 'ready';
    // A message that leaves the approval pending changes nothing, so there is no event to wait for.
    if (!request.cancels && (await this.stateOfTurn(request)) === 'awaiting_approval') return 'ready';
    let pollAt = this.clock.now() + POLL_EVERY_MS;
    for (let { cursor } = request; ;) {
      const waitMs = Math.min(request.deadline, pollAt) - this.clock.now();
      const page = await this.feed.next(conversationId, cursor, waitMs, signal);
      for (const event of page.events) {
        const ending = request.endingAt(event);
        if (ending) return ending;
      }
      ({ cursor } = page);
      if (signal.aborted || this.clock.now() >= request.deadline) return 'late';
      if (this.clock.now() < pollAt) continue;
      if (await this.needsNoWait(request)) return 'ready';
      pollAt = this.clock.now() + POLL_EVERY_MS;
    }
  }

  async answer(request: OpenRequest, ending: Ending): Promise<Answer> {
    const { conversationId, agentId, id, speaker } = request.message;
    const bySocket = await this.sockets.has(agentId);
    const takesNone = bySocket || ending === 'superseded';
    const state = takesNone ? undefined : await this.stateOfTurn(request);
    const addsHoldingLine = !takesNone && ending === 'late' && !request.cancels && state !== 'paused';
    const collected = await this.conversations.outbox(conversationId, {
      op: 'collect',
      takesNone,
      reactionId: request.acknowledgement.reflex?.bubble_id,
      closingLine: addsHoldingLine ? await this.holdingLine(request) : undefined,
      answers: { id, speaker, cursor: request.cursor },
    });
    if (!collected) return silence('silent', 'the conversation was erased');
    if ('reason' in collected) throw new Error(`The conversation is unavailable: ${collected.reason}`);

    const { texts, repeat, asks, profile, speed } = collected;
    const shape = shaperOf(this.profiles.get(profile), speed).shape(texts);
    // An agent shows a burst after a delay, in which an "ok" would approve a question that nobody has seen.
    const response = responseOf(
      asks && shape.path === 'burst' ? { ...shape, path: 'together', bubbles: texts } : shape,
    );
    if (repeat) return { response, path: 'repeat', reason: 'the same message was answered before' };
    if (bySocket) return silence('socket', 'the agent has a socket');
    if (takesNone) return silence('silent', 'a newer request took its place');
    if (addsHoldingLine) return { response, path: 'holding', reason: 'the answer was not ready in time' };
    return { response, path: shape.path, reason: shape.reason, profile };
  }

  private async holdingLine({ message: { conversationId, speaker } }: OpenRequest): Promise<string> {
    return (
      this.settings.holdingLine ??
      (await this.conversations.sentencesFor(conversationId, speaker)).say('holding_line')
    );
  }

  /** Undefined for a turn that has ended or has yet to start. */
  private async stateOfTurn({ message, awaitedTurn }: OpenRequest): Promise<string | undefined> {
    const view = await this.conversations.view(message.conversationId);
    return 'state' in view && view.handoff?.turn_id === awaitedTurn ? view.state : undefined;
  }

  private async needsNoWait({ message, cursor }: OpenRequest): Promise<boolean> {
    const { agentId, conversationId, id } = message;
    return (
      (await this.sockets.has(agentId)) ||
      !(await this.store.hasRow(cursor)) ||
      (id !== undefined && (await this.outbox.collected(conversationId, id)) !== undefined)
    );
  }
}
