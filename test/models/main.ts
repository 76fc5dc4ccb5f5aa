// npm run test:models [-- jest's options]
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { isOnPath } from './servers/program';
import { writeToys } from './toy/toy-model';

const ROOT = join(__dirname, '../..');
const PROGRAMS = ['llama-server', 'ollama'];

const node = (...args: string[]) =>
  spawnSync(process.execPath, args, { cwd: ROOT, stdio: 'inherit' }).status ?? 1;

function run() {
  const missing = PROGRAMS.filter((name) => !isOnPath(name));
  for (const name of missing) console.error(`No ${name} was found on PATH: its tests are skipped.`);
  if (missing.length === PROGRAMS.length) return 0;

  if (node('scripts/build-if-stale.mjs') !== 0) return 1;
  writeToys();
  const { models } = createRequire(__filename)('../../jest.config.js') as { models: object };
  const config = JSON.stringify({ ...models, rootDir: ROOT });
  return node(require.resolve('jest/bin/jest'), '--config', config, '--verbose', ...process.argv.slice(2));
}

process.exitCode = run();
