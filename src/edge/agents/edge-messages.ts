import { Injectable } from '@nestjs/common';
import { EdgeSettings } from '../../../config/settings/edge';
import { ServerSettings } from '../../../config/settings/server';
import { sentencesOf } from '../../agent/profile';
import { Profiles } from '../../agent/profiles';
import { Conversations } from '../../conversation/conversations';
import {
  type InboundMessage,
  type PostResult,
  STORAGE_FAILED,
  unreadable,
} from '../../conversation/inbound-event';
import { Clock } from '../../runtime/clock';
import { Log, causeOf } from '../../runtime/log';
import { Metrics, profileLabel } from '../../runtime/metrics';
import { shorten } from '../../runtime/shorten';
import { Problem, acknowledgementOf } from '../problem';
import { longerThan } from '../validation/limits';
import { AgentSockets } from './agent-sockets';
import type { EdgeResponse } from './edge-response';
import type { EdgeMessage } from './message-body';
import { OpenRequest } from './open-request';
import { type Answer, type ReplyPath, Responder, silence } from './responder';

/** The HTTP exchange that a message came by. */
interface HttpExchange {
  /** Aborts when there is no more time to wait: the agent has hung up, or the server is stopping. */
  readonly stopWaiting: AbortSignal;
  hungUp(): boolean;
}

const LOGGED_CHARS_OF_LONG_TEXT = 200;
/** Replies over an agent's socket are not among these: they are timed turns. */
const COUNTED_PATHS: readonly ReplyPath[] = ['burst', 'together', 'single'];

/** Takes an agent's message from its arrival to its response. */
@Injectable()
export class EdgeMessages {
  private readonly open = new Set<EdgeMessage>();

  constructor(
    private readonly conversations: Conversations,
    private readonly sockets: AgentSockets,
    private readonly responder: Responder,
    private readonly profiles: Profiles,
    private readonly settings: EdgeSettings,
    private readonly server: ServerSettings,
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly metrics: Metrics,
  ) {}

  /** @throws Problem with status 503 if the message was not stored: the one error after which agents try again. */
  async receive(message: EdgeMessage, exchange: HttpExchange): Promise<EdgeResponse> {
    const { response, path, reason, profile } =
      message.text.trim() || message.attachments
        ? await this.serve(message, exchange).finally(() => this.open.delete(message))
        : silence('silent', 'the message has no text');
    const { conversationId: conversation } = message;
    if (COUNTED_PATHS.includes(path))
      this.metrics.replies.inc({ via: 'edge_request', path, ...profileLabel(profile) });
    this.log.info({ conversation, path }, 'An edge request was answered');
    this.log.debug({ conversation, path, reason }, 'Why an edge request took its path');
    return response;
  }

  /** Whether a request of that conversation is open on this instance. */
  isAnswering(conversationId: string): boolean {
    return [...this.open].some((message) => message.conversationId === conversationId);
  }

  private async serve(message: EdgeMessage, exchange: HttpExchange): Promise<Answer> {
    this.open.add(message);
    const deadline = this.clock.now() + this.settings.replyTimeoutMs;
    const failed = (error: unknown): void =>
      this.log.error(
        { conversation: message.conversationId, cause: causeOf(error) },
        "An edge agent's message could not be stored or answered",
      );
    const result = await this.post(message).catch((error: unknown) => {
      failed(error);
      return STORAGE_FAILED;
    });
    const answer = acknowledgementOf(result);
    if (answer instanceof Problem) throw new Problem(503, answer.message, {}, answer.retryAfterMs);
    const request = new OpenRequest(message, answer, deadline);
    try {
      const ending = await this.responder.wait(request, exchange.stopWaiting);
      if (exchange.hungUp()) return silence('silent', 'the agent hung up, so its bubbles stay waiting');
      return await this.responder.answer(request, ending);
    } catch (error) {
      failed(error);
      return this.apology(message);
    }
  }

  private async apology({ conversationId, speaker }: EdgeMessage): Promise<Answer> {
    const sentences = await this.conversations
      .sentencesFor(conversationId, speaker)
      .catch(() => sentencesOf(this.profiles.base));
    return {
      response: { should_respond: true, reply_text: sentences.say('sorry') },
      path: 'apology',
      reason: 'the message was stored, but its answer could not be fetched',
    };
  }

  private async post(message: EdgeMessage): Promise<PostResult> {
    const { conversationId, agentId, id, speaker, text, group, attachments, persona } = message;
    const profile = persona !== undefined && this.profiles.has(persona) ? persona : undefined;
    const common = { type: 'message', id, speaker, text, group, attachments, profile } as const;
    const post = (fields: Partial<InboundMessage>): Promise<PostResult> =>
      this.conversations.post(conversationId, { ...common, ...fields });
    const { maxTextChars } = this.server;
    if (longerThan(text, maxTextChars)) {
      const start = shorten(text, LOGGED_CHARS_OF_LONG_TEXT);
      return post({ text: start, unreadable: unreadable('too_long', false, { limit: maxTextChars }) });
    }
    if (!text.trim()) return post({ unreadable: unreadable('cannot_open', true) });
    // A stop needs no pace, so it does not wait for the database to say whether there is a socket.
    const { reader, settings } = this.profiles.get(profile);
    const saysStop = reader.read(text, settings.agent.language).control === 'cancel';
    const pace = !saysStop && (await this.sockets.has(agentId)) ? 'timed' : 'together';
    return post({ pace, mayBeEcho: true });
  }
}
