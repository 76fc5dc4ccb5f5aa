import { type Log, causeOf } from '../../runtime/log';
import { shorten } from '../../runtime/shorten';
import { matchesAny } from '../patterns';
import type { Skill } from '../skill';
import type { SkillsRegistry } from '../skills-registry';
import type { ListedTool } from './listed-tool';
import type { McpSession } from './mcp-session';
import { toSkillResult } from './tool-result';

const MAX_LOGGED_CHARS = 200;

/** Keeps the registry in step with the tools that one server lists. */
export class ServerTools {
  /** Each tool's definition as last listed, by name, so that only changes are compiled or warned about. */
  private listed = new Map<string, string>();

  constructor(
    private readonly prefix: string,
    private readonly server: Pick<McpSession, 'call'>,
    private readonly registry: SkillsRegistry,
    private readonly readOnly: readonly string[] | undefined,
    private readonly log: Log,
  ) {}

  update(list: readonly ListedTool[]): void {
    const tools = new Map(list.map((tool) => [tool.name, tool]));
    const before = this.listed;
    this.listed = new Map([...tools].map(([name, tool]) => [name, JSON.stringify(tool)]));
    for (const [name, definition] of before) {
      const id = `${this.prefix}.${name}`;
      // If the tool was left out, its id may belong to a built-in skill or to one in code.
      const ours = this.registry.get(id)?.source === 'mcp';
      if (ours && this.listed.get(name) !== definition) this.registry.unregister(id);
    }
    for (const [name, tool] of tools) {
      if (before.get(name) !== this.listed.get(name)) this.add(tool);
    }
  }

  private add(tool: ListedTool): void {
    try {
      this.registry.register(this.toSkill(tool), 'mcp');
    } catch (error) {
      const cause = shorten(causeOf(error), MAX_LOGGED_CHARS);
      this.log.warn({ tool: tool.name, cause }, 'An MCP tool is left out');
    }
  }

  private toSkill(tool: ListedTool): Skill {
    if ('problem' in tool) throw new Error(tool.problem);
    const { name, description, parameters } = tool;
    const id = `${this.prefix}.${name}`;
    const reads = matchesAny(this.readOnly, id);
    return {
      id,
      description,
      parameters,
      effect: reads ? 'read' : 'write',
      defaultPolicy: reads ? 'allow' : 'confirm',
      run: async (args, context) => toSkillResult(id, await this.server.call(name, args, context)),
    };
  }
}
