import { Injectable } from '@nestjs/common';
import { Conversations } from '../../conversation/conversations';
import type { Acknowledgement, Unavailable } from '../../conversation/inbound-event';
import { LogFeed } from '../../conversation/log/log-feed';
import { isOneTurn } from '../../conversation/one-turn';
import type { TurnUsage } from '../../conversation/turn/usage';
import { Problem, acknowledgementOf, unavailable } from '../problem';
import type { CompletionWriter } from './completion-writer';
import type { ChatRequest } from './read-request';

/** An erasure, and a retry that replaces a request, add no event to the log, so a waiting request polls for them. */
const POLL_EVERY_MS = 2000;
/** The error after an abort. The other cause of one is that the client left, and then nobody reads the error. */
const STOPPING: Unavailable = { kind: 'unavailable', reason: 'shutting_down' };

/** Posts a request's message, and fills its response from the conversation's outbox. */
@Injectable()
export class Completions {
  constructor(
    private readonly conversations: Conversations,
    private readonly feed: LogFeed,
  ) {}

  /** @param signal aborts when the client leaves or the server stops. */
  async answer(request: ChatRequest, completion: CompletionWriter, signal: AbortSignal): Promise<void> {
    const posted = acknowledgementOf(await this.conversations.post(request.conversationId, request.message));
    if (posted instanceof Problem) throw posted;
    try {
      await this.fill(request, posted, completion, signal);
    } catch (error) {
      await this.hangUp(request, completion);
      if (!(error instanceof Problem)) throw error;
      completion.fail(error);
    }
  }

  /** @throws Problem if the response cannot be finished. */
  private async fill(
    { conversationId, message }: ChatRequest,
    { cursor, turn_id }: Acknowledgement,
    completion: CompletionWriter,
    signal: AbortSignal,
  ): Promise<void> {
    const pull = { op: 'pull', requestId: message.request.id } as const;
    let usage: TurnUsage | undefined;
    const gone = (): boolean => signal.aborted;
    while (!gone()) {
      const pulled = await this.conversations.response(conversationId, pull);
      if ('reason' in pulled) throw unavailable(pulled);
      if (gone()) break;
      completion.add(pulled);
      const page = await this.feed.next(conversationId, cursor, pulled.over ? 0 : POLL_EVERY_MS, signal);
      for (const event of page.events)
        if (event.type === 'turn' && event.turn_id === turn_id) ({ usage } = event);
      ({ cursor } = page);
      if (!pulled.over || gone()) continue;
      completion.end(usage);
      return;
    }
    throw unavailable(STOPPING);
  }

  private hangUp({ conversationId, message }: ChatRequest, { written }: CompletionWriter): Promise<unknown> {
    return isOneTurn(conversationId)
      ? this.conversations.post(conversationId, { type: 'cancel' })
      : this.conversations.response(conversationId, {
          op: 'hang_up',
          requestId: message.request.id,
          received: written,
        });
  }
}
