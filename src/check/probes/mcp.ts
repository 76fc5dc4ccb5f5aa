import type { INestApplicationContext } from '@nestjs/common';
import { objectOf, textOf } from '../../llm/json';
import { Clock, sleep } from '../../runtime/clock';
import { Readiness } from '../../runtime/readiness';
import { SkillsRegistry } from '../../skills/skills-registry';
import { counted } from '../printer';
import { type Finding, fail, note, off, ok } from './finding';

/** Long enough for `npx` to fetch a server first. */
const CONNECT_WAIT_MS = 60_000;
const POLL_MS = 100;
const MAX_OUTPUT_CHARS = 300;

/** A warning in the log. The MCP client has already masked the secrets in it. */
export type Warning = Readonly<Record<string, unknown>>;

/** Waits until each server in the sandbox has listed its tools, or failed to. It calls none of them. */
export async function probeMcp(
  sandbox: INestApplicationContext,
  warnings: readonly Warning[],
): Promise<Finding> {
  const clock = sandbox.get(Clock);
  const servers = (): [string, unknown][] => Object.entries(objectOf(sandbox.get(Readiness).states().mcp));
  const deadline = clock.now() + CONNECT_WAIT_MS;
  while (servers().some(([, state]) => state === 'connecting') && clock.now() < deadline)
    await sleep(clock, POLL_MS);

  const names = servers().map(([name]) => name);
  if (names.length === 0) return off('To add tools, set MCP_CONFIG to a file that lists a server.');
  const down = servers().filter(([, state]) => state !== 'up');
  if (down.length > 0) {
    const causes = down.map(([name]) => `${name} is down: ${whyDown(name, warnings)}.`);
    return fail(`${causes.join(' ')} Check MCP_CONFIG.`);
  }
  const tools = sandbox
    .get(SkillsRegistry)
    .list()
    .filter(({ source }) => source === 'mcp');
  const summary = `${counted(tools.length, 'tool')} from ${names.join(', ')}.`;
  const remarks = warnings.filter(({ mcp_server }) => mcp_server !== undefined).map(describeWarning);
  return remarks.length > 0 ? note([summary, ...remarks].join(' ')) : ok(summary);
}

function whyDown(name: string, warnings: readonly Warning[]): string {
  const warning = warnings.findLast(({ mcp_server, cause, tool }) => mcp_server === name && cause && !tool);
  if (!warning) return `it did not answer in ${CONNECT_WAIT_MS / 1000} s`;
  const output = textOf(warning.stderr).replace(/\s+/g, ' ').trim().slice(-MAX_OUTPUT_CHARS);
  const more = [textOf(warning.code), output && `it wrote "${output}"`].filter(Boolean).join(', ');
  return textOf(warning.cause) + (more && ` (${more})`);
}

function describeWarning({ level, time, msg, mcp_server, ...fields }: Warning): string {
  return `${textOf(mcp_server)}: ${textOf(msg)} (${Object.values(fields).map(String).join(': ')}).`;
}
