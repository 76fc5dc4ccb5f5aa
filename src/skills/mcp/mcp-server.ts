import { retryDelayMs } from '../../runtime/back-off';
import { Changes } from '../../runtime/changes';
import { Alarm, type Clock, sleep } from '../../runtime/clock';
import { type Log, causeOf } from '../../runtime/log';
import type { SkillArguments, SkillContext } from '../skill';
import type { SkillsRegistry } from '../skills-registry';
import type { ServerEntry } from './mcp-config';
import { type CallOutcome, MAX_TOOLS_PER_SERVER, McpSession, UNREACHABLE, networkCode } from './mcp-session';
import type { Sdk } from './sdk';
import { maskSecrets } from './server-entry';
import { ToolShelf } from './tool-shelf';

const RECONNECT = { firstMs: 500, longestMs: 30_000 };
const HEARTBEAT_MS = 30_000;
/** However often a server announces changes, it is asked no more often than this. */
const MIN_CHECK_GAP_MS = 250;
const MAX_TROUBLES_PER_HEARTBEAT = 10_000;
const MAX_LOGGED_CHARS = 1000;

export interface McpParts {
  readonly sdk: Sdk;
  readonly registry: SkillsRegistry;
  readonly readOnly: readonly string[] | undefined;
  readonly clock: Clock;
  readonly log: Log;
}

/** What one connection needs done next. */
interface Watch {
  stale: boolean;
  doubted: boolean;
  troubles: number;
  readonly lost: AbortController;
}

/** The reason that a connection is given up when a call finds its session forgotten. */
const EXPIRED = new Error('The session has expired');

/** Keeps one server connected, and its tools in the registry for as long as it is. */
export class McpServer {
  state: 'connecting' | 'up' | 'down' = 'connecting';
  private readonly changes = new Changes();
  private readonly stopping = new AbortController();
  private readonly log: Log;
  private readonly running: Promise<void>;
  private readonly shelf: ToolShelf;
  /** The newest, and expired ones whose calls are still running. */
  private readonly sessions = new Set<McpSession>();
  /** The connection that takes calls. While the state is `up`, none means that an expired one is being replaced. */
  private ready: { readonly session: McpSession; readonly watch: Watch } | undefined;
  /** Ends the wait before the next connection. */
  private hurry = new AbortController();

  constructor(
    readonly entry: ServerEntry,
    private readonly parts: McpParts,
  ) {
    this.log = parts.log.child({ mcp_server: entry.name });
    if (entry.ignored.length > 0)
      this.log.warn({ fields: entry.ignored }, 'These fields of an MCP_CONFIG entry have no effect');
    this.shelf = new ToolShelf(entry.prefix, this, parts.registry, parts.readOnly, this.log);
    this.running = this.keepConnected();
  }

  /** Resolves when the first attempt has worked or failed. */
  tried(): Promise<void> {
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
    if (!this.ready) await this.renewed(context.signal);
    const { ready } = this;
    if (!ready || context.signal.aborted) return UNREACHABLE;
    const outcome = await ready.session.call(name, args, context);
    if (outcome.kind === 'expired' && this.ready === ready) {
      this.ready = undefined;
      ready.watch.lost.abort(EXPIRED);
      this.changes.notify();
    }
    return outcome;
  }

  private async renewed(signal: AbortSignal): Promise<void> {
    if (this.state === 'up') this.hurry.abort();
    const givenUp = (): boolean => signal.aborted || this.stopping.signal.aborted || this.state !== 'up';
    signal.addEventListener('abort', () => this.changes.notify());
    await this.changes.until(() => this.ready !== undefined || givenUp());
  }

  private async keepConnected(): Promise<void> {
    const { clock } = this.parts;
    for (let attempt = 0; !this.stopping.signal.aborted; attempt++) {
      const since = clock.now();
      await this.connectOnce();
      if (clock.now() - since >= RECONNECT.longestMs) attempt = 0;
      const retryMs = retryDelayMs(attempt, RECONNECT);
      await sleep(clock, retryMs, AbortSignal.any([this.stopping.signal, this.hurry.signal]));
    }
  }

  private async connectOnce(): Promise<void> {
    const watch: Watch = { stale: false, doubted: false, troubles: 0, lost: new AbortController() };
    const session = this.open(watch);
    this.sessions.add(session);
    const heartbeat = new Alarm(this.parts.clock, () => {
      // A server that does one thing at a time cannot answer a ping while it works.
      watch.doubted ||= session.callsRunning === 0;
      watch.troubles = 0;
      heartbeat.set(this.parts.clock.now() + HEARTBEAT_MS);
      this.changes.notify();
    });
    let served = false;
    try {
      await session.connect();
      heartbeat.set(this.parts.clock.now() + HEARTBEAT_MS);
      await this.restock(session);
      served = true;
      this.ready = { session, watch };
      this.hurry = new AbortController();
      this.changes.notify();
      await this.follow(session, watch);
    } catch (error) {
      heartbeat.set(null);
      this.ready = undefined;
      if (served && (error === EXPIRED || session.hasExpired(error))) {
        this.log.debug({}, 'An MCP session has expired');
        void session.closeWhenIdle().then(() => this.sessions.delete(session));
        return;
      }
      this.shelf.stock([]);
      this.markDown(error, session.stderr);
      await session.close();
      this.sessions.delete(session);
    }
  }

  private open(watch: Watch): McpSession {
    const { address } = this.entry;
    const lose = (cause: string): void => {
      watch.lost.abort(new Error(cause));
      void session.close();
      this.changes.notify();
    };
    const session = new McpSession(this.parts.sdk, address, this.parts.clock, {
      closed: () => lose('The connection closed'),
      toolsChanged: () => {
        watch.stale = true;
        this.changes.notify();
      },
      troubled: () => {
        if (++watch.troubles === MAX_TROUBLES_PER_HEARTBEAT) {
          session.silence();
          lose('It keeps sending what is not MCP');
        }
        // A child's end is seen at once. Over HTTP, a broken request is the only sign.
        watch.doubted ||= address.type === 'http';
        this.changes.notify();
      },
    });
    return session;
  }

  /** Ends only by throwing what ended the connection. */
  private async follow(session: McpSession, watch: Watch): Promise<never> {
    const lost = watch.lost.signal;
    for (;;) {
      await sleep(this.parts.clock, MIN_CHECK_GAP_MS, lost);
      await this.changes.until(() => watch.stale || watch.doubted || lost.aborted);
      lost.throwIfAborted();
      const { stale } = watch;
      watch.stale = watch.doubted = false;
      await (stale ? this.restock(session) : session.ping());
    }
  }

  private async restock(session: McpSession): Promise<void> {
    const { tools, complete } = await session.listTools();
    this.shelf.stock(tools);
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
    this.hurry = new AbortController();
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
