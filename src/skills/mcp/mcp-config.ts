import { resolve } from 'node:path';
import { StartError } from '../../../config/settings';
import { isObject } from '../../llm/json';
import { readJsonFile } from './config-file';
import { type Address, EntryReader, type Variables } from './server-entry';

/** With no dot in it, a name cannot reach into another server's ids. */
const SERVER_NAME = /^[\w-]{1,64}$/;

export interface ServerEntry {
  readonly name: string;
  readonly address: Address;
  /** Fields that other hosts write, such as `autoApprove`, which have no effect here. */
  readonly ignored: readonly string[];
}

/**
 * The servers that are switched on.
 * @param reserved the prefixes of the skills that are there already.
 * @throws StartError listing every problem, with the file and the entry.
 */
export function readMcpConfig(
  path: string,
  reserved: readonly string[],
  variables: Variables,
): ServerEntry[] {
  // Someone may have put the JSON itself, secrets and all, where its path belongs.
  if (path.startsWith('{')) throw new StartError(['MCP_CONFIG must be the path of a JSON file, not JSON']);
  const where = `MCP_CONFIG: ${resolve(path)}`;
  const file = readJsonFile(path);
  if ('problem' in file) throw new StartError([`${where} ${file.problem}`]);
  const servers = isObject(file.json) ? (file.json.mcpServers ?? file.json.servers) : undefined;
  if (!isObject(servers)) throw new StartError([`${where} must hold {"mcpServers": {"<name>": {…}}}`]);

  const entries: ServerEntry[] = [];
  const problems: string[] = [];
  for (const [name, fields] of Object.entries(servers)) {
    const reader = new EntryReader(isObject(fields) ? fields : {}, variables);
    if (!reader.enabled()) continue;
    const address = reader.address();
    if (address) entries.push({ name, address, ignored: reader.ignored });
    for (const problem of [...nameProblems(name, reserved), ...reader.problems]) {
      problems.push(`${where}, entry ${JSON.stringify(name)}: ${problem}`);
    }
  }
  if (problems.length > 0) throw new StartError(problems);
  return entries;
}

function nameProblems(name: string, reserved: readonly string[]): string[] {
  if (!SERVER_NAME.test(name)) return ['its name must be 1 to 64 letters, digits, _ or -'];
  return reserved.includes(name.toLowerCase()) ? ['built-in skills have that name: choose another'] : [];
}
