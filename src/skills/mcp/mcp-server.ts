import { retryDelayMs } from '../../runtime/back-off';
import { Changes } from '../../runtime/changes';
import { type Clock, sleep } from '../../runtime/clock';
import { type Log, causeOf } from '../../runtime/log';
import type { SkillArguments, SkillContext } from '../skill';
import type { SkillsRegistry } from '../skills-registry';
import type { ServerEntry } from './mcp-config';
import { type CallOutcome, MAX_TOOLS_PER_SERVER, McpSession, UNREACHABLE, networkCode } from './mcp-session';
import { maskSecrets } from './server-entry';
import { ServerTools } from './server-tools';

const RECONNECT = { firstMs: 500, longestMs: 30_000 };
const MAX_LOGGED_CHARS = 1000;

export interface McpParts {
  readonly registry: SkillsRegistry;
  readonly readOnly: readonly string[] | undefined;
  readonly clock: Clock;
  readonly log: Log;
}

/** The abort reason of a connection whose session the server no longer knows. */
const EXPIRED = new Error('The session has expired');

/** Keeps one server connected, and its tools in the registry for as long as it is. */
export class McpServer {
  state: 'connecting' | 'up' | 'down' = 'connecting';
  private readonly changes = new Changes();
  private readonly stopping = new AbortController();
  private readonly log: Log;
  private readonly running: Promise<void>;
  private readonly tools: ServerTools;
  /** The newest, and expired ones whose calls are still running. */
  private readonly sessions = new Set<McpSession>();
  /** The connection that takes calls. While the state is `up`, none means that an expired one is being replaced. */
  private ready: McpSession | undefined;
  /** Ends the wait before the next connection. */
  private skipRetryDelay = new AbortController();

  constructor(
    readonly entry: ServerEntry,
    private readonly parts: McpParts,
  ) {
    this.log = parts.log.child({ mcp_server: entry.name });
    if (entry.ignored.length > 0)
      this.log.warn({ fields: entry.ignored }, 'These fields of an MCP_CONFIG entry have no effect');
    this.tools = new ServerTools(entry.prefix, this, parts.registry, parts.readOnly, this.log);
    this.running = this.keepConnected();
  }

  /** Resolves when the first attempt has worked or failed. */
  firstAttempt(): Promise<void> {
    return this.changes.until(() => this.state !== 'connecting');
  }

  /** A call that meets an expired session has not run, so it is sent once more on a new one. */
  async call(name: string, args: SkillArguments, context: SkillContext): Promise<CallOutcome> {
    const outcome = await this.send(name, args, context);
    return outcome.kind === 'expired' ? this.send(name, args, context) : outcome;
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    this.changes.notify();
    await Promise.all([...this.sessions].map((session) => session.close()));
    await this.running;
  }

  private async send(name: string, args: SkillArguments, context: SkillContext): Promise<CallOutcome> {
    if (!this.ready) await this.reconnected(context.signal);
    const { ready } = this;
    if (!ready || context.signal.aborted) return UNREACHABLE;
    const outcome = await ready.call(name, args, context);
    if (outcome.kind === 'expired' && this.ready === ready) {
      this.ready = undefined;
      ready.lost.abort(EXPIRED);
    }
    return outcome;
  }

  private async reconnected(signal: AbortSignal): Promise<void> {
    if (this.state === 'up') this.skipRetryDelay.abort();
    const givenUp = (): boolean => this.stopping.signal.aborted || this.state !== 'up';
    await this.changes.until(() => this.ready !== undefined || givenUp(), signal);
  }

  private async keepConnected(): Promise<void> {
    const { clock } = this.parts;
    for (let attempt = 0; !this.stopping.signal.aborted; attempt++) {
      const since = clock.now();
      await this.connectOnce();
      if (clock.now() - since >= RECONNECT.longestMs) attempt = 0;
      const retryMs = retryDelayMs(attempt, RECONNECT);
      await sleep(clock, retryMs, AbortSignal.any([this.stopping.signal, this.skipRetryDelay.signal]));
    }
  }

  private async connectOnce(): Promise<void> {
    const session = new McpSession(this.entry.address, this.parts.clock);
    this.sessions.add(session);
    let served = false;
    try {
      await session.connect();
      await this.refreshTools(session);
      served = true;
      this.ready = session;
      this.skipRetryDelay = new AbortController();
      this.changes.notify();
      await session.monitor(() => this.refreshTools(session));
    } catch (error) {
      this.ready = undefined;
      if (served && (error === EXPIRED || session.hasExpired(error))) {
        this.log.debug({}, 'An MCP session has expired');
        void session.closeWhenIdle().then(() => this.sessions.delete(session));
        return;
      }
      this.tools.update([]);
      this.markDown(error, session.stderr);
      await session.close();
      this.sessions.delete(session);
    }
  }

  private async refreshTools(session: McpSession): Promise<void> {
    const { tools, complete } = await session.listTools();
    this.tools.update(tools);
    if (this.state === 'up') return;
    this.log.info({ tools: tools.length, skills: `${this.entry.prefix}.*` }, 'An MCP server is connected');
    if (!complete)
      this.log.warn({ limit: MAX_TOOLS_PER_SERVER }, "An MCP server's list of tools is cut short");
    this.state = 'up';
  }

  /** Warns once for each outage. */
  private markDown(error: unknown, stderr: string): void {
    const before = this.state;
    this.state = 'down';
    this.skipRetryDelay = new AbortController();
    this.changes.notify();
    if (this.stopping.signal.aborted) return;
    const mask = (text: string): string => maskSecrets(text, this.entry.address);
    const why = { cause: mask(causeOf(error)).slice(0, MAX_LOGGED_CHARS), code: networkCode(error) };
    const output = { stderr: mask(stderr).slice(-MAX_LOGGED_CHARS) };
    // Once it has had calls, its output may quote what people wrote.
    if (before === 'connecting') this.log.warn({ ...why, ...output }, 'An MCP server is down');
    else if (before === 'up') this.log.warn(why, 'An MCP server is down');
    this.log.debug({ ...why, ...output }, 'An MCP server will be tried again');
  }
}
