// Installs the last commit in each way that people do, outside the checkout, and tries the result.
//   npm run check:packaging [-- clone pack git docker]
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runDockerfile } from './dockerfile';
import { tryMinimal, tryShop } from './try-examples';
import { tryImports, tryJest } from './try-imports';
import { tryServer } from './try-server';

const scratch = mkdtempSync(join(tmpdir(), 'twospeed-packaging-'));
const clone = join(scratch, 'clone');

function run(cwd: string, program: string, ...args: string[]) {
  execFileSync(program, args, { cwd, stdio: 'inherit' });
}

function installClone() {
  if (!existsSync(join(clone, 'node_modules'))) run(clone, 'npm', 'ci');
}

/** Where better-sqlite3 finds no binary to download, each install would compile it for minutes. */
function reuseSqliteBinary() {
  const folder = dirname(require.resolve('better-sqlite3/package.json'));
  const { version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as { version: string };
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  run(folder, 'tar', '-czf', join(scratch, `${name}.tar.gz`), 'build/Release/better_sqlite3.node');
  process.env.npm_config_better_sqlite3_local_prebuilds = scratch;
}

/** A copy of an example, with twospeed from `spec`. */
function install(example: string, way: string, spec: string) {
  const project = join(scratch, `${example}-from-${way}`);
  cpSync(join(clone, 'examples', example), project, { recursive: true });
  run(project, 'npm', 'pkg', 'set', `dependencies.twospeed=${spec}`);
  run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund');
  return project;
}

async function tryInstalled(project: string) {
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
    const shop = install('shop', 'pack', join(scratch, tarball));
    await tryShop(shop);
    tryJest(shop);
    // This one has no Nest of its own.
    const minimal = install('minimal', 'pack', join(scratch, tarball));
    await tryMinimal(minimal);
    await tryInstalled(minimal);
  },

  async git() {
    const shop = install('shop', 'git', `git+${pathToFileURL(clone).href}`);
    await tryShop(shop);
    // npm builds the package anew for each install, so this one uses the shop's.
    cpSync(join(clone, 'examples/minimal'), join(shop, 'minimal'), { recursive: true });
    await tryMinimal(join(shop, 'minimal'));
    await tryInstalled(shop);
  },

  async docker() {
    const { root, workdir, env, user, volume = '', command, healthCheck } = runDockerfile(clone, scratch);
    const [probe = '', ...args] = healthCheck;
    const health = (PORT: string) => spawnSync(probe, args, { env: { PATH: process.env.PATH, PORT } }).status;
    let port = '';
    const whileUp = (url: string) =>
      assert.equal(health((port = new URL(url).port)), 0, 'The health check passes');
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
    reuseSqliteBinary();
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
