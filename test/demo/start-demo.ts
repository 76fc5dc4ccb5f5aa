import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseSettings } from '../../config/settings';
import { SystemClock } from '../../src/runtime/clock';
import { createLog } from '../../src/runtime/log';
import { SkillsRegistry } from '../../src/skills/skills-registry';
import { startServer } from '../../src/start-server';
import { OpenMeteoStandIn } from '../support/open-meteo';
import { ScriptedModel } from '../support/scripted-model';
import { answer } from './answers';
import { bookTable } from './book-table';
import { plan } from './plans';

/**
 * The real server, with stand-ins on loopback and a database that goes when it closes. It reads no `.env`, so
 * it cannot reach anyone's real model, broker or data.
 */
export async function startDemo({ port }: { port: string }) {
  const folder = mkdtempSync(join(tmpdir(), 'twospeed-demo-'));
  const [model, weather] = await Promise.all([ScriptedModel.start(), OpenMeteoStandIn.start()]);
  model.onRequest((request) => {
    // The stand-ins keep records for tests, and nobody reads them here.
    model.requests.length = weather.requests.length = 0;
    return request.isPlan ? plan(request) : answer(request);
  });
  const release = async () => {
    await Promise.all([model.close(), weather.close()]);
    rmSync(folder, { recursive: true, force: true });
  };

  try {
    const settings = parseSettings({
      PORT: port,
      DATABASE_URL: `sqlite:${join(folder, 'demo.db')}`,
      OPENAI_BASE_URL: model.url,
      // The console knows the demo by this name.
      MODEL_NAME: 'scripted-demo',
      DEFAULT_LOCATION: 'Oslo',
      ...weather.env,
    });
    const clock = new SystemClock();
    const app = await startServer({ settings, clock, log: createLog('warn') });
    app.get(SkillsRegistry).register(bookTable(clock), 'built_in');
    return { url: await app.getUrl(), close: () => app.close().finally(release) };
  } catch (error) {
    await release();
    throw error;
  }
}
