import { isObject } from '../../llm/json';
import { type Log, causeOf } from '../../runtime/log';
import { shorten } from '../../runtime/shorten';
import { matchesAny } from '../patterns';
import type { Skill } from '../skill';
import type { SkillsRegistry } from '../skills-registry';
import type { McpSession } from './mcp-session';
import { toSkillResult } from './tool-result';

/** A name goes into approval questions, so it cannot be a sentence. */
const TOOL_NAME = /^[\w.:/-]{1,128}$/;
const MAX_DESCRIPTION_CHARS = 2000;
const MAX_SCHEMA_CHARS = 32_000;
const MAX_LOGGED_CHARS = 200;

type Tool = Readonly<Record<string, unknown>>;

/** Keeps the registry in step with the tools that one connection lists. */
export class ToolShelf {
  /** Each tool's definition as last listed, by name, so that only changes are compiled or warned about. */
  private listed = new Map<string, string>();

  constructor(
    private readonly server: string,
    private readonly session: Pick<McpSession, 'call'>,
    private readonly registry: SkillsRegistry,
    private readonly readOnly: readonly string[] | undefined,
    private readonly log: Log,
  ) {}

  stock(list: readonly unknown[]): void {
    const tools = new Map(list.filter(isObject).map((tool) => [String(tool.name), tool]));
    const before = this.listed;
    this.listed = new Map([...tools].map(([name, tool]) => [name, JSON.stringify(tool)]));
    for (const [name, definition] of before) {
      if (this.listed.get(name) !== definition) this.registry.unregister(`${this.server}.${name}`);
    }
    for (const [name, tool] of tools) {
      if (before.get(name) !== this.listed.get(name)) this.add(name, tool);
    }
  }

  private add(name: string, tool: Tool): void {
    try {
      this.registry.register(this.toSkill(name, tool), 'mcp');
    } catch (error) {
      const [shown, cause] = [name, causeOf(error)].map((text) => shorten(text, MAX_LOGGED_CHARS));
      this.log.warn({ tool: shown, cause }, 'An MCP tool is left out');
    }
  }

  /** Annotations such as `readOnlyHint` are only the server's claim, and are not read. */
  private toSkill(name: string, tool: Tool): Skill {
    const { description, inputSchema, execution } = tool;
    if (name !== tool.name || !TOOL_NAME.test(name))
      throw new Error('Its name must be 1 to 128 letters, digits or _ . : / -');
    if (!isObject(inputSchema) || (inputSchema.type ?? 'object') !== 'object')
      throw new Error('Its inputSchema must describe an object');
    if (JSON.stringify(inputSchema).length > MAX_SCHEMA_CHARS)
      throw new Error(`Its inputSchema is over ${MAX_SCHEMA_CHARS} characters`);
    if (isObject(execution) && execution.taskSupport === 'required')
      throw new Error('It runs only as an MCP task');

    const id = `${this.server}.${name}`;
    const reads = matchesAny(this.readOnly, id);
    return {
      id,
      description: shorten(typeof description === 'string' ? description : name, MAX_DESCRIPTION_CHARS),
      // Some model servers refuse the whole request over an object schema with no `properties`.
      parameters: { properties: {}, ...inputSchema, type: 'object' },
      effect: reads ? 'read' : 'write',
      defaultPolicy: reads ? 'allow' : 'confirm',
      run: async (args, context) => toSkillResult(id, await this.session.call(name, args, context)),
    };
  }
}
