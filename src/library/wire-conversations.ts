import { setMaxListeners } from 'node:events';
import { STATUS_CODES } from 'node:http';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { ServerSettings } from '../../config/settings/server';
import { Profiles } from '../agent/profiles';
import { TwospeedError } from '../client/error';
import type {
  Acknowledgement,
  Approval,
  ApprovalAnswer,
  ApprovalPage,
  BubbleOptions,
  EventPage,
  LogEvent,
  NewEvent,
} from '../client/wire';
import { Conversations as Core } from '../conversation/conversations';
import { STORAGE_FAILED } from '../conversation/inbound-event';
import type { HandledBy } from '../conversation/log/log-events';
import { LogFeed } from '../conversation/log/log-feed';
import { PendingApprovals } from '../conversation/log/pending-approvals';
import { PageQueryDto } from '../edge/admin.dto';
import { checkConversationId } from '../edge/conversation-id';
import { ApprovalAnswerDto, toApprovalAnswer } from '../edge/conversations.dto';
import { EventDto, toInboundEvent } from '../edge/event.dto';
import { Problem, acknowledgementOf, answeredApproval, mustBe, unavailable } from '../edge/problem';
import { HandoverDto, NewBubbleDto, toAnnouncement } from '../edge/staff.dto';
import { validateDto } from '../edge/validation/dto.pipe';
import { CURSOR, NAME } from '../edge/validation/fields';
import { abortWith } from '../runtime/abort-with';
import { StorageError } from '../store/storage-error';
import type { Conversations, EventsOptions } from './conversations';

const WAIT_MS = 60_000;

/** Implements `Conversations` with the same DTOs and errors as the HTTP routes. */
@Injectable()
export class WireConversations implements Conversations, OnModuleInit, OnModuleDestroy {
  private readonly closing = new AbortController();
  private started = false;

  constructor(
    private readonly core: Core,
    private readonly feed: LogFeed,
    private readonly pending: PendingApprovals,
    private readonly settings: ServerSettings,
    private readonly profiles: Profiles,
  ) {
    setMaxListeners(0, this.closing.signal);
  }

  post(id: string, event: NewEvent): Promise<Acknowledgement> {
    return this.asOnTheWire(async () => {
      checkConversationId(id);
      const dto = validateDto(EventDto, copyOf(event));
      const inbound = toInboundEvent(dto, this.settings.maxTextChars, this.profiles);
      const answer = acknowledgementOf(await this.core.post(id, inbound));
      if (answer instanceof Problem) throw answer;
      return answer;
    });
  }

  events(
    id: string,
    { after = 0, signal }: EventsOptions = {},
  ): Promise<EventPage> & AsyncIterable<LogEvent> {
    const first = this.asOnTheWire(() => {
      this.checkReadable();
      const cursor = String(after);
      if (!CURSOR.valid(cursor)) throw mustBe('after', CURSOR.allowed);
      return this.feed.page(checkConversationId(id), Number(cursor));
    });
    // Avoids an unhandled rejection: a `for await` that starts later gets the error then.
    first.catch(() => undefined);
    return Object.assign(first, { [Symbol.asyncIterator]: () => this.follow(id, first, signal) });
  }

  say(id: string, text: string, options?: BubbleOptions): Promise<{ bubble_id: string }> {
    return this.asOnTheWire(async () => {
      const dto = validateDto(NewBubbleDto, copyOf({ ...options, text }));
      const bubble = toAnnouncement(dto, this.settings.maxTextChars);
      const result = await this.core.announce(checkConversationId(id), bubble);
      if (result.kind === 'unavailable') throw unavailable(result);
      return { bubble_id: result.bubbleId };
    });
  }

  handOver(id: string, to: HandledBy): Promise<{ handled_by: HandledBy }> {
    return this.asOnTheWire(async () => {
      const failure = await this.core.handOver(checkConversationId(id), validateDto(HandoverDto, { to }).to);
      if (failure) throw unavailable(failure);
      return { handled_by: to };
    });
  }

  approvals({ after, limit }: { after?: number; limit?: number } = {}): Promise<ApprovalPage> {
    return this.asOnTheWire(() => {
      this.checkReadable();
      const query = validateDto(PageQueryDto, copyOf({ after: after?.toString(), limit: limit?.toString() }));
      return this.pending.page(Number(query.after), Number(query.limit));
    });
  }

  answerApproval(id: string, approvalId: string, answer: ApprovalAnswer): Promise<Approval> {
    return this.asOnTheWire(async () => {
      if (!NAME.valid(approvalId)) throw mustBe('approval_id', NAME.allowed);
      const given = toApprovalAnswer(validateDto(ApprovalAnswerDto, copyOf(answer)), { role: 'admin' });
      return answeredApproval(await this.core.answerApproval(checkConversationId(id), approvalId, given));
    });
  }

  onModuleInit(): void {
    this.started = true;
  }

  onModuleDestroy(): void {
    this.closing.abort();
  }

  /** The result is a copy: readers share pages, and a receipt is part of its conversation's state. */
  private async asOnTheWire<T>(work: () => Promise<T>): Promise<T> {
    try {
      if (!this.started)
        throw new Problem(503, 'twospeed starts after onModuleInit. Call it later than that.');
      return copyOf(await work());
    } catch (error) {
      const refusal = error instanceof StorageError ? unavailable(STORAGE_FAILED) : error;
      if (!(refusal instanceof Problem)) throw error;
      const { message: detail, members, retryAfterMs } = refusal;
      const status = refusal.getStatus();
      const problem = { title: STATUS_CODES[status] ?? '', status, detail, ...members };
      throw new TwospeedError(detail, { status, problem, retryAfterMs });
    }
  }

  private checkReadable(): void {
    if (this.closing.signal.aborted) throw new Problem(503, 'The server is shutting down.');
  }

  private async *follow(
    id: string,
    first: Promise<EventPage>,
    signal?: AbortSignal,
  ): AsyncGenerator<LogEvent> {
    const over = new AbortController();
    const unlinks = [this.closing.signal, signal].map((cause) => cause && abortWith(over, cause));
    const next = ({ cursor }: EventPage): Promise<EventPage> =>
      this.asOnTheWire(() => this.feed.next(id, cursor, WAIT_MS, over.signal));
    try {
      for (let page = await first; ; page = await next(page)) {
        for (const event of page.events) if (!over.signal.aborted) yield event;
        if (over.signal.aborted) return;
      }
    } finally {
      for (const unlink of unlinks) unlink?.();
    }
  }
}

function copyOf<T>(value: T): T {
  return JSON.parse(JSON.stringify(value ?? null)) as T;
}
