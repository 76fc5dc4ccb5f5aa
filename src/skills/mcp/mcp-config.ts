import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { readJsonFile } from '../../../config/json-file';
import { StartError } from '../../../config/settings';
import { objectOf } from '../../llm/json';
import { isRecord } from '../../runtime/shape';
import { Placeholders, type Variables, expandHome } from './placeholders';
import { type Address, EntryReader } from './server-entry';

/** A prefix has no dot, so one server's skill ids cannot collide with another's. */
const PREFIX = /^[\w-]{1,64}$/;
const MAX_PREFIX_CHARS = 64;
const MAX_FILE_BYTES = 1_048_576;

export interface ServerEntry {
  readonly name: string;
  /** What its skills' ids begin with. */
  readonly prefix: string;
  readonly address: Address;
  /** Fields that other hosts write, such as `autoApprove`, which have no effect here. */
  readonly ignored: readonly string[];
}

/**
 * The servers that are switched on. The file may be one written for another MCP host, so it can have `mcpServers` or
 * `servers`, comments and trailing commas.
 * @param reserved the prefixes of the skills that are there already.
 * @throws StartError listing every problem, with the file and the entry.
 */
export function readMcpConfig(
  given: string,
  reserved: readonly string[],
  variables: Variables,
): ServerEntry[] {
  // Someone may have put the JSON itself, secrets and all, where its path belongs.
  if (given.startsWith('{')) throw new StartError(['MCP_CONFIG must be the path of a JSON file, not JSON']);
  const path = resolve(expandHome(given));
  const where = `MCP_CONFIG: ${path}`;
  const file = readJsonFile(path, MAX_FILE_BYTES);
  if ('problem' in file) throw new StartError([`${where} ${file.problem}`]);
  // VS Code's settings.json has it all under `mcp`.
  const root = objectOf(file.json);
  const section = (root.mcpServers ?? root.servers) ? root : objectOf(root.mcp);
  const servers = section.mcpServers ?? section.servers;
  if (!isRecord(servers)) throw new StartError([`${where} must hold {"mcpServers": {"<name>": {…}}}`]);

  const placeholders = new Placeholders(path, variables, section.inputs);
  const entries: ServerEntry[] = [];
  const problems: string[] = [];
  for (const [name, fields] of Object.entries(servers)) {
    const reader = new EntryReader(objectOf(fields), placeholders);
    if (!reader.enabled()) continue;
    const address = reader.address();
    const prefix = prefixOf(name);
    for (const problem of [...nameProblems(prefix, reserved, entries), ...reader.problems]) {
      problems.push(`${where}, entry ${JSON.stringify(name)}: ${problem}`);
    }
    if (address) entries.push({ name, prefix, address, ignored: reader.ignored });
  }
  if (problems.length > 0) throw new StartError(problems);
  return entries;
}

/** "Sales Desk" gives `Sales_Desk`, which a policy's pattern can name. It depends on nothing but the name. */
function prefixOf(name: string): string {
  if (PREFIX.test(name)) return name;
  const plain = name.normalize('NFKD').replace(/\p{M}/gu, '');
  const words = plain.match(/[\w-]+/g)?.join('_') ?? '';
  const losesLetters = /(?!\w)[\p{L}\p{N}]/u.test(plain);
  if (PREFIX.test(words) && !losesLetters) return words;
  const hash = `_${createHash('sha256').update(name).digest('hex').slice(0, 6)}`;
  return (words || 'server').slice(0, MAX_PREFIX_CHARS - hash.length) + hash;
}

function nameProblems(
  prefix: string,
  reserved: readonly string[],
  earlier: readonly ServerEntry[],
): string[] {
  if (reserved.includes(prefix.toLowerCase())) return ['other skills have that name: choose another'];
  const clash = earlier.find((entry) => entry.prefix === prefix);
  return clash
    ? [`its skills and those of ${JSON.stringify(clash.name)} would both be ${prefix}.*: rename one`]
    : [];
}
