import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually } from './eventually';
import { McpStandIn } from './mcp-stand-in';
import { type ServerOptions, type TestServer, useServers } from './test-server';

export async function mcpStates(server: TestServer) {
  return (await server.request<{ mcp: Record<string, string> }>('GET', '/ready')).body.mcp;
}

export async function mcpSkills(server: TestServer) {
  type Listed = Record<'id' | 'source' | 'description' | 'policy' | 'effect', string>;
  const { body } = await server.request<{ skills: Listed[] }>('GET', '/v1/skills');
  return body.skills.filter(({ source }) => source === 'mcp');
}

export const child = (mood = 'plain', fields: object = {}) => ({
  command: process.execPath,
  args: [join(__dirname, 'mcp-child.cjs'), mood],
  ...fields,
});

/** Servers with an `MCP_CONFIG`, and the folders and stand-ins that they need, for one test each. */
export function useMcp() {
  const start = useServers();
  const cleanUps: (() => unknown)[] = [];
  afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

  function folder() {
    const path = realpathSync(mkdtempSync(join(tmpdir(), 'twospeed-mcp-')));
    cleanUps.push(() => rmSync(path, { recursive: true, force: true }));
    return path;
  }

  function launch(mcpServers: object, options: ServerOptions = {}) {
    const path = join(folder(), 'mcp.json');
    writeFileSync(path, JSON.stringify({ mcpServers }));
    return start({ ...options, env: { MCP_CONFIG: path, ...options.env } });
  }

  return {
    folder,
    launch,
    /** Also waits for every first attempt, which a loaded machine can put past the start. */
    start: async (mcpServers: object, options?: ServerOptions) => {
      const server = await launch(mcpServers, options);
      await eventually(async () => !Object.values(await mcpStates(server)).includes('connecting'));
      return server;
    },
    standIn: (tools: object[]) => {
      const standIn = new McpStandIn(tools);
      cleanUps.push(() => standIn.close());
      return standIn.listen();
    },
  };
}
