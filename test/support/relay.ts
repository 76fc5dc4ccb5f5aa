import { createHmac } from 'node:crypto';
import type { EdgeResponse } from '../../src/edge/agents/edge-response';
import { RelaySocket, type SocketOptions, type WireCommand } from './relay-socket';
import type { TestServer } from './test-server';

export const EDGE_SECRET = 'a-secret-for-tests';
export const THREAD = 'iMessage;-;+15555550123';
export const SENDER = '+15555550123';
export const SILENT = { should_respond: false };

/**
 * `oldest` signs tokens, sends the older body and reads only `reply_bubbles` and `reply_text`.
 * `older` also reads `reflex_message`, and its socket knows only `schedule_message`.
 * `newest` presents the secret itself, and sends the newer body.
 */
export type Generation = 'oldest' | 'older' | 'newest';

export interface Incoming {
  readonly thread?: string;
  readonly sender?: string;
  readonly group?: boolean;
}

export function signToken(agentId: string, seconds = Math.floor(Date.now() / 1000), secret = EDGE_SECRET) {
  const signed = `${agentId}:+15555550100:${seconds}`;
  return btoa(`${signed}:${createHmac('sha256', secret).update(signed).digest('hex')}`);
}

/** Stands in for a deployed edge agent, on the wire. */
export class Relay {
  private seconds = 1_800_000_000;

  constructor(
    private readonly server: TestServer,
    readonly generation: Generation = 'newest',
    readonly agentId = 'mac',
  ) {}

  get headers(): Record<string, string> {
    return this.generation === 'newest'
      ? { authorization: `Bearer ${EDGE_SECRET}`, 'x-edge-agent-id': this.agentId }
      : { authorization: `Bearer ${signToken(this.agentId)}` };
  }

  /** The thread's conversation, as a REST client sees it. */
  chat(thread = THREAD, key?: string) {
    return this.server.chat({}, { id: `edge:${this.agentId}:${thread}`, key });
  }

  /** Each has a later time than the one before. */
  body(text: string, { thread = THREAD, sender = SENDER, group = false }: Incoming = {}) {
    const seconds = ++this.seconds;
    const common = { sender, participants: [], persona_id: 'sage', metadata: { was_redacted: false } };
    if (this.generation === 'newest')
      return { ...common, chat_guid: thread, text, timestamp: seconds, mode: group ? 'group' : 'direct' };
    const original_timestamp = new Date(seconds * 1000).toISOString();
    return { ...common, thread_id: thread, filtered_text: text, original_timestamp, is_group: group };
  }

  post(body: unknown, signal?: AbortSignal) {
    return this.server.request<EdgeResponse>('POST', '/edge/message', body, {
      headers: this.headers,
      signal,
    });
  }

  /** Posts a text that must be taken. */
  async say(text: string, incoming?: Incoming) {
    const { status, body, text: problem } = await this.post(this.body(text, incoming));
    if (status !== 200) throw new Error(`Expected 200, got ${status}: ${problem}`);
    return body;
  }

  /** Posts a text. @returns what this generation shows of the response. */
  async ask(text: string, incoming?: Incoming) {
    const response = await this.say(text, incoming);
    if (!response.should_respond) return [];
    if (response.reflex_message && this.generation !== 'oldest')
      return [response.reflex_message, ...(response.burst_messages ?? [])];
    return response.reply_bubbles ?? [response.reply_text];
  }

  async sync(fields: object = {}) {
    const body = {
      edge_agent_id: this.agentId,
      last_command_id: null,
      pending_events: [],
      status: {},
      ...fields,
    };
    type Synced = { commands: WireCommand[]; ack_events: unknown[] };
    return (await this.server.request<Synced>('POST', '/edge/sync', body, { headers: this.headers })).body;
  }

  connect(options: SocketOptions = {}) {
    const url = `${this.server.url}/edge/ws?edge_agent_id=${encodeURIComponent(this.agentId)}`;
    return RelaySocket.open(url, { headers: this.headers, older: this.generation !== 'newest', ...options });
  }
}
