import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { OpenMeteoStandIn } from '../support/open-meteo';
import { ServerProcess } from '../support/server-process';
import { Dialogue } from './dialogue';
import { PATIENCE_MS, eventually } from './eventually';
import { RecordingProxy } from './recording-proxy';
import { MODEL_NAME, type ModelServer } from './servers/model-server';
import { isOnPath } from './servers/program';

const BUILT_SERVER = join(__dirname, '../../dist/main.js');

interface Options {
  readonly env?: Record<string, string>;
  readonly mcpServers?: object;
  /** twospeed talks to the model server itself, so nothing is recorded or scripted. */
  readonly direct?: boolean;
}

/** A suite that is skipped where the program is not installed. `npm run test:models` gives the notice. */
export const describeWith = (program: string) => (isOnPath(program) ? describe : describe.skip);

/** The built server in front of a real model server. Everything is stopped after each test. */
export function useRig() {
  const cleanUps: (() => unknown)[] = [];
  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  });

  function folder() {
    const path = realpathSync(mkdtempSync(join(tmpdir(), 'twospeed-files-')));
    cleanUps.push(() => rmSync(path, { recursive: true, force: true }));
    return path;
  }

  async function own<Server extends { stop(): unknown }>(starting: Promise<Server>) {
    const server = await starting;
    cleanUps.push(() => server.stop());
    return server;
  }

  async function start(model: ModelServer, { env, mcpServers, direct }: Options = {}) {
    const proxy = await own(RecordingProxy.start(model.origin));
    const weather = await OpenMeteoStandIn.start();
    cleanUps.push(() => weather.close());
    const mcpConfig = join(folder(), 'mcp.json');
    writeFileSync(mcpConfig, JSON.stringify({ mcpServers }));

    const twospeed = new ServerProcess(BUILT_SERVER, {
      PORT: '0',
      DATABASE_URL: 'sqlite::memory:',
      OPENAI_BASE_URL: `${(direct ? model : proxy).origin}/v1`,
      MODEL_NAME,
      ...(mcpServers && { MCP_CONFIG: mcpConfig }),
      MODEL_FIRST_TOKEN_TIMEOUT_MS: `${PATIENCE_MS}`,
      ...weather.env,
      ...env,
    });
    cleanUps.push(() => twospeed.kill('SIGTERM'));
    await twospeed.listening;
    await eventually(async () => {
      const { body } = await twospeed.request<{ mcp?: Record<string, string> }>('GET', '/ready');
      return !Object.values(body.mcp ?? {}).includes('connecting');
    });
    return new Dialogue(twospeed, proxy);
  }

  return { folder, own, start, cleanUps };
}
