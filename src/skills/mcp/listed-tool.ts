import { type JsonObject, objectOf, textOf } from '../../llm/json';
import { nestsTooDeep } from '../../runtime/nesting';
import { isRecord } from '../../runtime/shape';
import { shorten } from '../../runtime/shorten';

/** A name goes into approval questions, so it cannot be a sentence. */
const TOOL_NAME = /^[\w.:/-]{1,128}$/;
const MAX_LOGGED_NAME_CHARS = 200;
const MAX_DESCRIPTION_CHARS = 2000;
const MAX_SCHEMA_CHARS = 32_000;
const MAX_SCHEMA_DEPTH = 64;

/** All that is kept of a tool's definition, each part of bounded size. */
export type ListedTool =
  | { readonly name: string; readonly description: string; readonly parameters: JsonObject }
  | { readonly name: string; readonly problem: string };

/** Annotations such as `readOnlyHint` are only the server's claim, and are not read. */
export function readTool(sent: unknown): ListedTool {
  const tool = objectOf(sent);
  const name = shorten(textOf(tool.name), MAX_LOGGED_NAME_CHARS);
  const problem = problemOf(tool);
  if (problem) return { name, problem };
  return {
    name,
    description: shorten(textOf(tool.description) || name, MAX_DESCRIPTION_CHARS),
    // Some model servers refuse the whole request over an object schema with no `properties`.
    parameters: { properties: {}, ...objectOf(tool.inputSchema), type: 'object' },
  };
}

function problemOf({ name, inputSchema, execution }: JsonObject): string | undefined {
  if (!TOOL_NAME.test(textOf(name))) return 'Its name must be 1 to 128 letters, digits or _ . : / -';
  if (!isRecord(inputSchema) || (inputSchema.type ?? 'object') !== 'object')
    return 'Its inputSchema must describe an object';
  if (nestsTooDeep(inputSchema, MAX_SCHEMA_DEPTH))
    return `Its inputSchema is over ${MAX_SCHEMA_DEPTH} levels deep`;
  if (JSON.stringify(inputSchema).length > MAX_SCHEMA_CHARS)
    return `Its inputSchema is over ${MAX_SCHEMA_CHARS} characters`;
  return objectOf(execution).taskSupport === 'required' ? 'It runs only as an MCP task' : undefined;
}
