import { type Call, Endpoint } from './endpoint';
import { type StreamOptions, streamEvents } from './event-stream';
import type {
  Acknowledgement,
  Approval,
  ApprovalAnswer,
  ApprovalPage,
  AuditPage,
  AuditVerdict,
  BrowserToken,
  BubbleOptions,
  ConversationPage,
  ConversationView,
  EventPage,
  LogEvent,
  MemoryPage,
  NewEvent,
  SkillView,
} from './wire';

const DEFAULT_TIMEOUT_MS = 10_000;

export interface ClientOptions {
  /** Such as `http://127.0.0.1:3000`. It may have a path, for a server behind a proxy. */
  readonly url: string;
  /** A key, or in a page a browser token. */
  readonly key?: string;
  /** The deadline of each call, retries included. By default 10 s. */
  readonly timeoutMs?: number;
}

interface CallOptions {
  readonly signal?: AbortSignal;
  readonly timeoutMs?: number;
}

/** Typed calls for `/v1`. A call that fails rejects with a `TwospeedError`. */
export class TwospeedClient {
  private readonly endpoint: Endpoint;
  private readonly timeoutMs: number;

  constructor({ url, key, timeoutMs = DEFAULT_TIMEOUT_MS }: ClientOptions) {
    this.endpoint = new Endpoint(url, key);
    this.timeoutMs = timeoutMs;
  }

  /** Resolves with the reflex lane's answer, once the event is stored. The reply comes through the log. */
  async post(conversation: string, event: NewEvent, options?: CallOptions): Promise<Acknowledgement> {
    const body = { ...event, id: event.id ?? newId() };
    return this.call({ method: 'POST', path: logPath(conversation), body, idempotent: true }, options);
  }

  /** Follows a conversation's log, or with `null` every conversation's. It reconnects and resumes by itself. */
  events(conversation: string | null, options: StreamOptions = {}): AsyncIterableIterator<LogEvent> {
    return streamEvents(this.endpoint, logPath(conversation), options);
  }

  /** One page of what `events` gives. If there is nothing yet, it waits up to `waitMs` for an event. */
  async read(
    conversation: string | null,
    { after, waitMs = 0, ...options }: CallOptions & { after?: number; waitMs?: number } = {},
  ): Promise<EventPage> {
    const timeoutMs = (options.timeoutMs ?? this.timeoutMs) + waitMs;
    const query = { after, wait: waitMs / 1000 };
    return this.call({ path: logPath(conversation), query }, { ...options, timeoutMs });
  }

  /** Its state, and any pending approval. */
  async view(conversation: string, options?: CallOptions): Promise<ConversationView> {
    return this.call({ path: conversationPath(conversation) }, options);
  }

  /** Never retried: had the first attempt arrived, the second would be refused as too late. */
  async answerApproval(
    conversation: string,
    approvalId: string,
    answer: ApprovalAnswer,
    options?: CallOptions,
  ): Promise<Approval> {
    const path = `${conversationPath(conversation)}/approvals/${segment(approvalId)}`;
    return this.call({ method: 'POST', path, body: answer }, options);
  }

  /** The pending approvals of all conversations, oldest first. Needs an admin key. */
  approvals(query?: { after?: number; limit?: number }, options?: CallOptions): Promise<ApprovalPage> {
    return this.call({ path: '/v1/approvals', query }, options);
  }

  /** Sends the person a notice that no turn wrote. The model is told of it. */
  async say(
    conversation: string,
    text: string,
    { author, id = newId(), ...options }: BubbleOptions & CallOptions = {},
  ): Promise<{ readonly bubble_id: string }> {
    const path = `${conversationPath(conversation)}/bubbles`;
    return this.call({ method: 'POST', path, body: { text, author, id }, idempotent: true }, options);
  }

  /** While staff have a conversation, the agent does nothing in it. */
  async handOver(
    conversation: string,
    to: 'staff' | 'agent',
    options?: CallOptions,
  ): Promise<Pick<ConversationView, 'handled_by'>> {
    const path = `${conversationPath(conversation)}/handover`;
    return this.call({ method: 'PUT', path, body: { to }, idempotent: true }, options);
  }

  /** Makes a token with which a page can talk in this conversation, as this speaker. By default it lasts an hour. */
  async createToken(
    conversation: string,
    body: { readonly speaker: string; readonly ttl_seconds?: number },
    options?: CallOptions,
  ): Promise<BrowserToken> {
    const path = `${conversationPath(conversation)}/tokens`;
    return this.call({ method: 'POST', path, body, idempotent: true }, options);
  }

  /** Cancels its turn, and erases its log, lists, reminders and memories. */
  async erase(conversation: string, options?: CallOptions): Promise<void> {
    return this.call({ method: 'DELETE', path: conversationPath(conversation) }, options);
  }

  /** A speaker's memories, oldest first. A full page has a `cursor`, for the next one's `after`. */
  async memories(
    speaker: string,
    query?: { conversation_id?: string; after?: number },
    options?: CallOptions,
  ): Promise<MemoryPage> {
    return this.call({ path: memoriesPath(speaker), query }, options);
  }

  async eraseMemories(
    speaker: string,
    query?: { conversation_id?: string },
    options?: CallOptions,
  ): Promise<void> {
    return this.call({ method: 'DELETE', path: memoriesPath(speaker), query }, options);
  }

  /** Needs an admin key. */
  conversations(
    query?: { after?: string; limit?: number },
    options?: CallOptions,
  ): Promise<ConversationPage> {
    return this.call({ path: '/v1/conversations', query }, options);
  }

  /** Needs an admin key. */
  skills(options?: CallOptions): Promise<{ readonly skills: readonly SkillView[] }> {
    return this.call({ path: '/v1/skills' }, options);
  }

  /** Needs an admin key. `from` and `to` are ISO dates or times. */
  audit(
    query?: { after?: number; limit?: number; conversation_id?: string; from?: string; to?: string },
    options?: CallOptions,
  ): Promise<AuditPage> {
    return this.call({ path: '/v1/audit', query }, options);
  }

  /** Needs an admin key. */
  verifyAudit(options?: CallOptions): Promise<AuditVerdict> {
    return this.call({ path: '/v1/audit/verify' }, options);
  }

  /** Any other JSON route, such as the diagnostic ones, whose answers may change. */
  request(method: string, path: `/${string}`, body?: unknown, options?: CallOptions): Promise<unknown> {
    return this.call({ method, path, body }, options);
  }

  private call<Answer>(
    { method = 'GET', idempotent = method === 'GET', ...call }: Partial<Call> & { path: string },
    { signal, timeoutMs = this.timeoutMs }: CallOptions = {},
  ): Promise<Answer> {
    return this.endpoint.call({ ...call, method, idempotent, signal, timeoutMs });
  }
}

function conversationPath(conversation: string): string {
  return `/v1/conversations/${segment(conversation)}`;
}

function memoriesPath(speaker: string): string {
  return `/v1/people/${segment(speaker)}/memories`;
}

function logPath(conversation: string | null): string {
  return conversation === null ? '/v1/events' : `${conversationPath(conversation)}/events`;
}

/** URLs normalise "." and ".." even when encoded, so the id ".." would read the log of all conversations. */
function segment(id: string): string {
  if (!id || id === '.' || id === '..') throw new TypeError('An id cannot be empty, "." or "..".');
  return encodeURIComponent(id);
}

/** Browsers offer `crypto.randomUUID` only to pages on HTTPS or localhost. */
function newId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
