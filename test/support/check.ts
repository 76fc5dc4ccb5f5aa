import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseSettings } from '../../config/settings';
import { type CheckOptions, check } from '../../src/check/check';
import { ScriptedModel } from './scripted-model';

type Env = Record<string, string | undefined>;

const NOWHERE = 'http://127.0.0.1:9/';

/** Runs `twospeed check` in this process, with a scripted model and an empty folder for each test. */
export function useCheck() {
  async function run(options: CheckOptions, env: Env, isTTY = false) {
    let out = '';
    const terminal = { isTTY, write: (text: string) => (out += text) };
    const settings = {
      OPENAI_BASE_URL: rig.model.url,
      DATABASE_URL: `sqlite:${join(rig.folder, 'data/twospeed.db')}`,
      WEATHER_URL: NOWHERE,
      GEOCODING_URL: NOWHERE,
      ...env,
    };
    const stdio = { stdout: terminal, stderr: terminal, env: {} };
    const passed = await check(options, stdio, () => parseSettings(settings));
    return { passed, out, line: (part: string) => lineOf(out, part) };
  }

  const rig = {
    model: undefined as unknown as ScriptedModel,
    folder: '',
    write(name: string, content: string | Buffer) {
      writeFileSync(join(rig.folder, name), content);
      return join(rig.folder, name);
    },
    check: (env: Env = {}) => run({ scenarios: false }, env),
    playFile: (file: string | undefined, env: Env = {}) => run({ scenarios: true, file }, env),
    play: (yaml: string | Buffer, env: Env = {}, isTTY = false) =>
      run({ scenarios: true, file: rig.write('mine.yaml', yaml) }, env, isTTY),
  };

  beforeEach(async () => {
    rig.model = await ScriptedModel.start();
    rig.folder = realpathSync(mkdtempSync(join(tmpdir(), 'twospeed-check-')));
  });
  afterEach(async () => {
    await rig.model.close();
    rmSync(rig.folder, { recursive: true, force: true });
    expect(rig.model.violations).toEqual([]);
  });
  return rig;
}

/** One part's line of the report, as "mark: text". */
export function lineOf(report: string, part: string) {
  return new RegExp(`^(\\w+) +${part} +(.*)$`, 'm').exec(report)?.slice(1).join(': ');
}
