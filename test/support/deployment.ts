import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { McpStandIn, text, tool } from './mcp-stand-in';
import { ScratchDatabase } from './postgres';
import { type ModelRequest, NO_PREDICTIONS, ScriptedModel, call, say } from './scripted-model';
import { ServerProcess, compileServer } from './server-process';
import type { Env } from './test-server';

const NOWHERE = 'http://127.0.0.1:9';

/**
 * Real server processes on one database, and what they talk to: a scripted model, and a bank that sees each
 * skill run from outside. `bank.pay` needs no approval, and `bank.lend` does.
 */
export class Deployment {
  readonly folder = mkdtempSync(join(tmpdir(), 'twospeed-'));
  readonly databasePath = join(this.folder, 'test.db');
  readonly processes: ServerProcess[] = [];
  private readonly mcpConfig = join(this.folder, 'mcp.json');
  private readonly main: string;

  private constructor(
    readonly model: ScriptedModel,
    readonly bank: McpStandIn,
    readonly postgres: ScratchDatabase | undefined,
    private readonly env: Env,
  ) {
    mkdirSync(join(this.folder, 'server'));
    this.main = compileServer(join(this.folder, 'server'));
    writeFileSync(this.mcpConfig, JSON.stringify({ mcpServers: { bank: { url: bank.url } } }));
  }

  static async create(engine: 'sqlite' | 'postgres', env: Env = {}) {
    const bank = await new McpStandIn([tool('pay'), tool('lend')]).listen();
    const postgres = engine === 'postgres' ? await ScratchDatabase.create() : undefined;
    return new Deployment(await ScriptedModel.start(), bank, postgres, env);
  }

  /** Starts one more process, with a model key of its own. */
  spawn(env: Env = {}) {
    const server = new ServerProcess(this.main, {
      PORT: '0',
      DATABASE_URL: this.postgres?.url ?? `sqlite:${this.databasePath}`,
      DEFAULT_TIMEZONE: 'UTC',
      OPENAI_BASE_URL: this.model.url,
      OPENAI_API_KEY: `process-${this.processes.length}`,
      WEATHER_URL: NOWHERE,
      GEOCODING_URL: NOWHERE,
      MCP_CONFIG: this.mcpConfig,
      SKILLS_ALLOW: 'bank.pay',
      // So that a slow machine adds no bubble that a test does not expect.
      REFLEX_FILLER_AFTER_MS: '600000',
      ...NO_PREDICTIONS,
      ...this.env,
      ...env,
    });
    this.processes.push(server);
    return server;
  }

  start(env: Env = {}) {
    return this.spawn(env).listening;
  }

  /** The process that made a model request. */
  senderOf({ headers }: ModelRequest) {
    return this.processes[Number(headers.authorization?.split('-').at(-1))];
  }

  /** How many times the bank was called for this person. */
  runs(to: string) {
    return this.bank.calls.filter((made) => made.arguments?.to === to).length;
  }

  /** The bank keeps each call for this person waiting, until the function returned is called. */
  holdBank(...people: string[]) {
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    this.bank.answer = async () => {
      if (people.includes(String(this.bank.calls.at(-1)?.arguments?.to))) await released;
      return text('ok');
    };
    return release;
  }

  /**
   * A planner for "pay NAME", "lend NAME" and "remind NAME" with no memory of other processes: each one that
   * picks a turn up is told to make the call again, whatever came of it before.
   */
  forgetfulPlanner() {
    const asked = new Set<string>();
    return (request: ModelRequest) => {
      const [verb, to = ''] = request.lastUser.split(' ');
      const key = `${request.headers.authorization} ${to}`;
      const inHistory = request.toolCalls.some((made) => made.function.arguments.includes(`"${to}"`));
      if (asked.has(key) && inHistory) return say('done');
      asked.add(key);
      if (verb === 'remind') return call('reminders_add_item', { item: to, when: 'in 2 seconds' });
      return verb === 'pay' || verb === 'lend' ? call(`bank_${verb}`, { to }) : say('done');
    };
  }

  async close() {
    await Promise.all(this.processes.map((server) => server.kill()));
    await Promise.all([this.model.close(), this.bank.close(), this.postgres?.drop()]);
    rmSync(this.folder, { recursive: true, force: true });
  }
}
