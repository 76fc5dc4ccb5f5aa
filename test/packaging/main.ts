// Installs the last commit in each way that people do, outside the checkout, and tries the result.
//   npm run check:packaging [-- clone pack git docker]
// Where better-sqlite3 has to be compiled, CFLAGS=-O0 CXXFLAGS=-O0 saves most of the time.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runDockerfile } from './dockerfile';
import { tryImports } from './try-imports';
import { tryServer } from './try-server';

const scratch = mkdtempSync(join(tmpdir(), 'twospeed-packaging-'));
const clone = join(scratch, 'clone');

function run(cwd: string, program: string, ...args: string[]) {
  execFileSync(program, args, { cwd, stdio: 'inherit' });
}

function installClone() {
  if (!existsSync(join(clone, 'node_modules'))) run(clone, 'npm', 'ci');
}

async function tryInstalled(name: string, spec: string) {
  const project = join(scratch, name);
  mkdirSync(project);
  const manifest = { private: true, allowScripts: { 'better-sqlite3': true } };
  writeFileSync(join(project, 'package.json'), JSON.stringify(manifest));
  run(project, 'npm', 'install', spec);
  await tryServer({ command: [join(project, 'node_modules/.bin/twospeed'), 'serve'], cwd: project });
  tryImports(project);
}

const CHECKS: Partial<Record<string, () => Promise<void>>> = {
  async clone() {
    installClone();
    const builtAt = () => statSync(join(clone, 'dist/main.js')).mtimeMs;
    const installed = builtAt();
    await tryServer({ command: ['npm', 'start'], cwd: clone });
    assert.equal(builtAt(), installed, 'npm start builds nothing that npm ci has built');
    writeFileSync(join(clone, 'src/main.ts'), '\n', { flag: 'a' });
    run(clone, 'npm', 'run', 'prestart');
    assert.notEqual(builtAt(), installed, 'npm start builds again after an edit');
  },

  async pack() {
    installClone();
    run(clone, 'npm', 'pack', '--silent', '--pack-destination', scratch);
    const tarball = readdirSync(scratch).find((name) => name.endsWith('.tgz'))!;
    await tryInstalled('from-pack', join(scratch, tarball));
  },

  git: () => tryInstalled('from-git', `git+${pathToFileURL(clone).href}`),

  async docker() {
    const { root, workdir, env, user, volume = '', command, healthCheck } = runDockerfile(clone, scratch);
    const [probe = '', ...args] = healthCheck;
    const health = (PORT: string) => spawnSync(probe, args, { env: { PATH: process.env.PATH, PORT } }).status;
    let port = '';
    const whileUp = (taken: string) => assert.equal(health((port = taken)), 0, 'The health check passes');
    await tryServer({ command, cwd: join(root, workdir), env, whileUp });
    assert.equal(health(port), 1, 'The health check fails once the server is gone');
    assert.ok(existsSync(join(root, volume, 'twospeed.db')), 'The database is in the volume');
    assert.ok(!existsSync(join(root, workdir, 'node_modules/jest')), 'The image has no test tools');
    assert.equal(user, 'node');
  },
};

async function main() {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CHECKS);
  try {
    run(scratch, 'git', 'clone', '--quiet', join(__dirname, '../..'), clone);
    for (const name of names) {
      const check = CHECKS[name];
      assert.ok(check, `${name} is not one of ${Object.keys(CHECKS).join(', ')}`);
      console.log(`\n== ${name}`);
      await check();
      console.log(`== ${name}: passed on Node ${process.version}`);
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

void main();
