import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { parseSettings } from '../../config/settings';
import type { TwospeedOptions } from '../../src/options';
import { type Clock, SystemClock } from '../../src/runtime/clock';
import { createLog } from '../../src/runtime/log';
import type { Skill } from '../../src/skills/skill';
import { SkillsRegistry } from '../../src/skills/skills-registry';
import { startServer } from '../../src/start-server';
import { Chat } from './chat';
import { OpenMeteoStandIn } from './open-meteo';
import { ON_POSTGRES, ScratchDatabase } from './postgres';
import { NO_PREDICTIONS, ScriptedModel } from './scripted-model';

export type Env = Record<string, string | undefined>;

export interface ServerOptions {
  readonly env?: Env;
  /** With `false`, no model is configured. */
  readonly model?: boolean;
  readonly clock?: Clock;
  /** Skills of the test's own, beside the built-in ones. */
  readonly skills?: readonly Skill[];
  /** As a program would give them to `serve`. Settings go in `env`. */
  readonly twospeed?: Omit<TwospeedOptions, 'settings'>;
}

export interface RequestOptions {
  readonly key?: string;
  readonly headers?: Record<string, string>;
  readonly signal?: AbortSignal;
}

/** The real application on a real port and database file. Only what is across a socket is faked. */
export class TestServer {
  app!: NestFastifyApplication;
  url = '';
  /** Every log line, at debug level and above. */
  readonly logs: ({ level: number; msg: string } & Record<string, unknown>)[] = [];
  readonly folder = mkdtempSync(join(tmpdir(), 'twospeed-'));
  readonly databasePath = join(this.folder, 'test.db');
  /** In place of that file, when the suite is being run on PostgreSQL. */
  postgres: ScratchDatabase | undefined;
  private chats = 0;

  private constructor(
    private readonly options: ServerOptions,
    readonly model: ScriptedModel,
    readonly weather: OpenMeteoStandIn,
  ) {}

  static async start(options: ServerOptions = {}) {
    const server = new TestServer(options, await ScriptedModel.start(), await OpenMeteoStandIn.start());
    try {
      if (ON_POSTGRES && !options.env?.DATABASE_URL) server.postgres = await ScratchDatabase.create();
      await server.boot();
    } catch (error) {
      await server.release();
      throw error;
    }
    return server;
  }

  /** A clean stop, then a new application on the same database. */
  async restart(env: Env = {}) {
    await this.app.close();
    await this.boot(env);
  }

  async close() {
    await this.app.close();
    await this.release();
  }

  /** A conversation that no other test has used, unless it is given an id. */
  chat(defaults: Record<string, unknown> = {}, options: RequestOptions & { id?: string } = {}) {
    return new Chat(this, options.id ?? `chat ${++this.chats}`, defaults, options);
  }

  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the test says what it expects
  async request<Body = Record<string, unknown>>(
    method: string,
    path: string,
    body?: unknown,
    options: RequestOptions = {},
  ) {
    const response = await fetch(this.url + path, {
      method,
      signal: options.signal,
      body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
      headers: {
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(options.key && { authorization: `Bearer ${options.key}` }),
        ...options.headers,
      },
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: (isJson ? JSON.parse(text) : {}) as Body,
    };
  }

  async boot(env: Env = {}) {
    const settings = parseSettings({
      PORT: '0',
      DATABASE_URL: this.postgres?.url ?? `sqlite:${this.databasePath}`,
      DEFAULT_TIMEZONE: 'UTC',
      OPENAI_BASE_URL: this.options.model === false ? undefined : this.model.url,
      // So that a slow machine adds no bubble that a test does not expect.
      REFLEX_FILLER_AFTER_MS: '600000',
      ...NO_PREDICTIONS,
      ...this.weather.env,
      ...this.options.env,
      ...env,
    });
    const log = createLog('debug', {
      write: (line) => this.logs.push(JSON.parse(line) as (typeof this.logs)[0]),
    });
    const { clock = new SystemClock(), twospeed: options } = this.options;
    this.app = await startServer({ settings, log, clock, options });
    for (const skill of this.options.skills ?? []) this.app.get(SkillsRegistry).register(skill, 'built_in');
    this.url = await this.app.getUrl();
  }

  private async release() {
    await Promise.all([this.model.close(), this.weather.close(), this.postgres?.drop()]);
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** Starts servers for one test each. After the test it closes them, and fails it on a fault or a bad model request. */
export function useServers() {
  const open: TestServer[] = [];
  afterEach(async () => {
    const servers = open.splice(0);
    await Promise.all(servers.map((server) => server.close()));
    expect(servers.flatMap(({ model }) => model.violations)).toEqual([]);
    expect(servers.flatMap(({ logs }) => logs.filter(({ msg }) => msg.endsWith('hit a fault')))).toEqual([]);
  });
  return async (options?: ServerOptions) => {
    const server = await TestServer.start(options);
    open.push(server);
    return server;
  };
}
