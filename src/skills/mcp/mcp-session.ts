import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import {
  ErrorCode,
  McpError,
  ResultSchema,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { objectOf } from '../../llm/json';
import { Changes } from '../../runtime/changes';
import { Alarm, type Clock, sleep, within } from '../../runtime/clock';
import { causeOf } from '../../runtime/log';
import type { SkillArguments, SkillContext } from '../skill';
import type { Address } from './server-entry';
import { type ListedTool, readTool } from './listed-tool';
import { type Transport, createTransport } from './transport';

/** Long enough for `npx` to fetch a server first. */
const REQUEST_TIMEOUT_MS = 60_000;
/** Authority sets a call's deadline, so the SDK's own must never come first. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;
const END_SESSION_TIMEOUT_MS = 1000;
const HEARTBEAT_MS = 30_000;
/** However often a server announces changes, it is asked no more often than this. */
const MIN_CHECK_GAP_MS = 250;
const MAX_ERRORS_PER_HEARTBEAT = 10_000;
const MAX_TOOL_PAGES = 100;
const MAX_STDERR_CHARS = 8000;
export const MAX_TOOLS_PER_SERVER = 100;
/** The SDK's own error messages. A server that sends one is a gateway, and its upstream gave no answer. */
const NO_ANSWER = /: (?:Connection closed|Request timed out|Maximum total timeout exceeded)$/;

export type CallOutcome =
  | { readonly kind: 'answered'; readonly result: Readonly<Record<string, unknown>> }
  /** The server refused the call, or never received it. */
  | { readonly kind: 'rejected'; readonly cause: string }
  /** The server had forgotten the session, so nothing ran. */
  | { readonly kind: 'expired' }
  /** It was sent, and no answer came. */
  | { readonly kind: 'lost' };

export const UNREACHABLE: CallOutcome = { kind: 'rejected', cause: 'its server cannot be reached' };

/** One connection to an MCP server. A reconnection makes a new session. */
export class McpSession {
  /** The end of a child process's stderr. */
  stderr = '';
  /** Aborts with what ended the connection. */
  readonly lost = new AbortController();
  private callsRunning = 0;
  private toolsChanged = false;
  private needsPing = false;
  private errors = 0;
  private closed = false;
  private readonly changes = new Changes();
  // With no capabilities, a server can ask nothing of us: no sampling, roots or elicitation.
  private readonly client = new Client({ name: 'twospeed', version: '1' });
  private readonly transport: Transport;
  private readonly heartbeat: Alarm;
  private closing: Promise<void> | undefined;

  constructor(
    address: Address,
    private readonly clock: Clock,
  ) {
    this.transport = createTransport(address, (text) => {
      this.stderr = (this.stderr + text).slice(-MAX_STDERR_CHARS);
    });
    this.heartbeat = new Alarm(clock, () => {
      // A server that does one thing at a time cannot answer a ping while it works.
      this.needsPing ||= this.callsRunning === 0;
      this.errors = 0;
      this.heartbeat.set(clock.now() + HEARTBEAT_MS);
      this.changes.notify();
    });
    this.client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
      this.toolsChanged = true;
      this.changes.notify();
    });
    // Something unreadable came, or a request broke. The connection may or may not be alive.
    this.client.onerror = () => {
      if (++this.errors === MAX_ERRORS_PER_HEARTBEAT) {
        this.killChild();
        this.lose('It keeps sending what is not MCP');
      }
      // A child process reports its own exit. Over HTTP, a failed request is the only sign of an outage.
      this.needsPing ||= address.type === 'http';
      this.changes.notify();
    };
    this.client.onclose = () => {
      this.closed = true;
      this.lose('The connection closed');
    };
  }

  async connect(): Promise<void> {
    const connecting = this.client.connect(this.transport, { timeout: REQUEST_TIMEOUT_MS });
    // The SDK's time-out leaves out the last step of the handshake.
    const connected = await within(
      this.clock,
      REQUEST_TIMEOUT_MS,
      connecting.then(() => true),
    );
    if (!connected) throw new Error('The handshake timed out');
    this.heartbeat.set(this.clock.now() + HEARTBEAT_MS);
  }

  /** Checks the connection whenever it is in doubt. Ends only by throwing what ended the connection. */
  async monitor(refreshTools: () => Promise<void>): Promise<never> {
    const lost = this.lost.signal;
    for (;;) {
      await sleep(this.clock, MIN_CHECK_GAP_MS, lost);
      await this.changes.until(() => this.toolsChanged || this.needsPing, lost);
      lost.throwIfAborted();
      const { toolsChanged } = this;
      this.toolsChanged = this.needsPing = false;
      await (toolsChanged ? refreshTools() : this.ping());
    }
  }

  /** Read one by one: the SDK's `listTools` would refuse a whole list for one bad tool in it. */
  async listTools(): Promise<{ tools: ListedTool[]; complete: boolean }> {
    const tools: ListedTool[] = [];
    if (!this.client.getServerCapabilities()?.tools) return { tools, complete: true };
    let cursor: string | undefined;
    for (let page = 0; page < MAX_TOOL_PAGES && tools.length <= MAX_TOOLS_PER_SERVER; page++) {
      const result = await this.client.request({ method: 'tools/list', params: { cursor } }, ResultSchema, {
        timeout: REQUEST_TIMEOUT_MS,
      });
      if (!Array.isArray(result.tools)) throw new Error('Its answer to tools/list has no tools');
      tools.push(...result.tools.slice(0, MAX_TOOLS_PER_SERVER + 1).map(readTool));
      cursor = typeof result.nextCursor === 'string' && result.nextCursor ? result.nextCursor : undefined;
      if (cursor === undefined) break;
    }
    const complete = cursor === undefined && tools.length <= MAX_TOOLS_PER_SERVER;
    return { tools: tools.slice(0, MAX_TOOLS_PER_SERVER), complete };
  }

  /**
   * Sends the call once, whatever happens.
   * @throws if the signal aborts, or the server failed while it ran the call.
   */
  async call(name: string, args: SkillArguments, context: SkillContext): Promise<CallOutcome> {
    const { speaker, conversationId, signal, progress } = context;
    const _meta = { 'twospeed/speaker': speaker, 'twospeed/conversation_id': conversationId };
    this.callsRunning += 1;
    try {
      const result = await this.client.request(
        { method: 'tools/call', params: { name, arguments: args, _meta } },
        ResultSchema,
        { signal, timeout: NO_TIMEOUT_MS, onprogress: () => progress() },
      );
      return { kind: 'answered', result };
    } catch (error) {
      signal.throwIfAborted();
      return this.outcomeOf(error);
    } finally {
      this.callsRunning -= 1;
      this.changes.notify();
    }
  }

  /** The protocol specifies a 404 for an expired session. Many servers send a 400 that mentions the session. */
  hasExpired(error: unknown): boolean {
    if (!('sessionId' in this.transport) || !this.transport.sessionId) return false;
    const status = this.statusOf(error);
    return status === 404 || (status === 400 && /session|not initialized/i.test(causeOf(error)));
  }

  /** Calls that are under way still get their answers, each within its own deadline. */
  async closeWhenIdle(): Promise<void> {
    this.heartbeat.set(null);
    await this.changes.until(() => this.callsRunning === 0);
    await this.close();
  }

  /** Ends the session, and a child process with it. */
  close(): Promise<void> {
    this.heartbeat.set(null);
    this.closing ??= this.endHttpSession().then(() => this.client.close());
    return this.closing;
  }

  /** @throws unless the server answers. An error reply counts as an answer. */
  private async ping(): Promise<void> {
    await this.client.ping({ timeout: REQUEST_TIMEOUT_MS }).catch((error: unknown) => {
      if (!this.isErrorReply(error) || NO_ANSWER.test(causeOf(error))) throw error;
    });
  }

  private lose(cause: string): void {
    this.lost.abort(new Error(cause));
    void this.close();
  }

  /** For a child process that floods its output: an orderly close would first read megabytes more of it. */
  private killChild(): void {
    try {
      if ('pid' in this.transport && this.transport.pid) process.kill(this.transport.pid);
    } catch {
      // It has ended already.
    }
  }

  private async endHttpSession(): Promise<void> {
    if (!('terminateSession' in this.transport)) return;
    await within(this.clock, END_SESSION_TIMEOUT_MS, this.transport.terminateSession()).catch(
      () => undefined,
    );
  }

  private outcomeOf(error: unknown): CallOutcome {
    if (this.hasExpired(error)) return { kind: 'expired' };
    if (this.isErrorReply(error)) {
      // An internal error is the tool's own exception, which may have come after its effect.
      const internal: number = ErrorCode.InternalError;
      if (error.code === internal || NO_ANSWER.test(error.message)) throw error;
      return { kind: 'rejected', cause: error.message };
    }
    // A 5xx can come from a proxy whose server is still at work, so only these show that nothing ran.
    const status = this.statusOf(error);
    if (status >= 400 && status < 500)
      return { kind: 'rejected', cause: `its server answered with status ${status}` };
    return networkCode(error) === 'ECONNREFUSED' ? UNREACHABLE : { kind: 'lost' };
  }

  /** The SDK gives a lost connection the code -32000, which servers also use, so the code cannot tell the two apart. */
  private isErrorReply(error: unknown): error is McpError {
    return error instanceof McpError && !this.closed;
  }

  private statusOf(error: unknown): number {
    return error instanceof StreamableHTTPError ? (error.code ?? 0) : 0;
  }
}

/** All that `fetch` says is "fetch failed". The reason is in the cause. */
export function networkCode(error: unknown): unknown {
  return objectOf(objectOf(error).cause).code;
}
