import { retryDelayMs } from '../../runtime/back-off';
import { Changes } from '../../runtime/changes';
import { Alarm, type Clock, sleep } from '../../runtime/clock';
import { type Log, causeOf } from '../../runtime/log';
import type { SkillArguments, SkillContext } from '../skill';
import type { SkillsRegistry } from '../skills-registry';
import type { ServerEntry } from './mcp-config';
import { type CallOutcome, MAX_TOOLS_PER_SERVER, McpSession, UNREACHABLE, networkCode } from './mcp-session';
import { maskSecrets } from './server-entry';
import { ServerTools } from './server-tools';

const RECONNECT = { firstMs: 500, longestMs: 30_000 };
const HEARTBEAT_MS = 30_000;
/** However often a server announces changes, it is asked no more often than this. */
const MIN_CHECK_GAP_MS = 250;
const MAX_ERRORS_PER_HEARTBEAT = 10_000;
const MAX_LOGGED_CHARS = 1000;

export interface McpParts {
  readonly registry: SkillsRegistry;
  readonly readOnly: readonly string[] | undefined;
  readonly clock: Clock;
  readonly log: Log;
}

/** What is known of one connection, and so what must be checked next. */
interface Health {
  toolsChanged: boolean;
  needsPing: boolean;
  errors: number;
  readonly lost: AbortController;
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
  private ready: { readonly session: McpSession; readonly health: Health } | undefined;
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
    const outcome = await ready.session.call(name, args, context);
    if (outcome.kind === 'expired' && this.ready === ready) {
      this.ready = undefined;
      ready.health.lost.abort(EXPIRED);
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
    const health: Health = { toolsChanged: false, needsPing: false, errors: 0, lost: new AbortController() };
    const session = this.open(health);
    this.sessions.add(session);
    const heartbeat = new Alarm(this.parts.clock, () => {
      // A server that does one thing at a time cannot answer a ping while it works.
      health.needsPing ||= session.callsRunning === 0;
      health.errors = 0;
      heartbeat.set(this.parts.clock.now() + HEARTBEAT_MS);
      this.changes.notify();
    });
    let served = false;
    try {
      await session.connect();
      heartbeat.set(this.parts.clock.now() + HEARTBEAT_MS);
      await this.refreshTools(session);
      served = true;
      this.ready = { session, health };
      this.skipRetryDelay = new AbortController();
      this.changes.notify();
      await this.monitor(session, health);
    } catch (error) {
      heartbeat.set(null);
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

  private open(health: Health): McpSession {
    const { address } = this.entry;
    const lose = (cause: string): void => {
      health.lost.abort(new Error(cause));
      void session.close();
    };
    const session = new McpSession(address, this.parts.clock, {
      closed: () => lose('The connection closed'),
      toolsChanged: () => {
        health.toolsChanged = true;
        this.changes.notify();
      },
      errored: () => {
        if (++health.errors === MAX_ERRORS_PER_HEARTBEAT) {
          session.killChild();
          lose('It keeps sending what is not MCP');
        }
        // A child process reports its own exit. Over HTTP, a failed request is the only sign of an outage.
        health.needsPing ||= address.type === 'http';
        this.changes.notify();
      },
    });
    return session;
  }

  /** Ends only by throwing what ended the connection. */
  private async monitor(session: McpSession, health: Health): Promise<never> {
    const lost = health.lost.signal;
    for (;;) {
      await sleep(this.parts.clock, MIN_CHECK_GAP_MS, lost);
      await this.changes.until(() => health.toolsChanged || health.needsPing, lost);
      lost.throwIfAborted();
      const { toolsChanged } = health;
      health.toolsChanged = health.needsPing = false;
      await (toolsChanged ? this.refreshTools(session) : session.ping());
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
