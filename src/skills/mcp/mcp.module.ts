import { type BeforeApplicationShutdown, Module, type OnModuleInit } from '@nestjs/common';
import { SkillSettings } from '../../../config/settings/skills';
import { Clock, within } from '../../runtime/clock';
import { Log } from '../../runtime/log';
import { Readiness } from '../../runtime/readiness';
import { SkillsRegistry } from '../skills-registry';
import { SkillsModule } from '../skills.module';
import { readMcpConfig } from './mcp-config';
import type { McpServer } from './mcp-server';

/** A slower server's tools appear when it is ready. */
export const START_WAIT_MS = 5000;

/** Offers the tools of the servers in `MCP_CONFIG` as skills. */
@Module({ imports: [SkillsModule] })
export class McpModule implements OnModuleInit, BeforeApplicationShutdown {
  private servers: McpServer[] = [];

  constructor(
    private readonly settings: SkillSettings,
    private readonly registry: SkillsRegistry,
    private readonly readiness: Readiness,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** Before the bootstrap, so that policy warnings and resumed turns find the tools there. */
  async onModuleInit(): Promise<void> {
    const { registry, clock, log } = this;
    const { mcpConfig, readOnly, owners } = this.settings;
    if (!mcpConfig) return;
    // `memory` stays free: it is the usual name of the reference memory server.
    const prefixes = registry
      .list()
      .filter(({ keepsMemories }) => !keepsMemories)
      .map(({ id }) => id.replace(/\..*/, ''));
    const entries = readMcpConfig(mcpConfig, prefixes, process.env);
    if (entries.length > 0 && !owners)
      log.warn({}, 'MCP tools are on and OWNERS is unset: every speaker may use them');
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- the MCP SDK is slow to load, and only needed here
    const { McpServer } = require('./mcp-server') as typeof import('./mcp-server');
    this.servers = entries.map((entry) => new McpServer(entry, { registry, readOnly, clock, log }));
    this.readiness.report('mcp', () =>
      Object.fromEntries(this.servers.map(({ entry, state }) => [entry.name, state])),
    );
    await within(clock, START_WAIT_MS, Promise.all(this.servers.map((server) => server.firstAttempt())));
  }

  /** After every `onModuleDestroy`, in which running skills get their time to finish. */
  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all(this.servers.map((server) => server.stop()));
  }
}
