import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** If the types were missing, or were `any`, the two expected errors would not come and the compiler would fail. */
const PROGRAM = `
import { type Receipt, ReflexController } from 'twospeed/reflex';
import { TwospeedClient } from 'twospeed/client';
import type { FarEnd } from 'twospeed/testing';

const controller = new ReflexController({
  queueDepth: 4, fillerAfterMs: 3000, reactions: 'all', pauseTimeoutMs: 1000, falseInterruptMs: 1000,
});
const receipt: Receipt | null = controller.step({ type: 'cancel' }, 0).receipt;
const client = new TwospeedClient({ url: 'http://127.0.0.1' });
console.log(receipt?.authority, typeof client.post);

export function neverRun(far: FarEnd) {
  far.connect();
  // @ts-expect-error
  controller.step({ type: 'run_tool' }, 0);
  // @ts-expect-error
  return client.post('ana', { text: 5 });
}
`;

/** As in most Nest applications. It does not read `exports`. */
const OLD_MODULES = {
  module: 'commonjs',
  moduleResolution: 'node10',
  ignoreDeprecations: '6.0',
  noEmit: true,
};

/** Compiles and runs a program that uses the installed package, as CommonJS and as an ES module. */
export function tryImports(project: string) {
  const run = (...args: string[]) =>
    execFileSync(process.execPath, args, {
      cwd: project,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'inherit'],
    });
  const files = ['use.cts', 'use.mts'];
  for (const file of files) writeFileSync(join(project, file), PROGRAM);
  for (const modules of [OLD_MODULES, { module: 'nodenext' }]) {
    const compilerOptions = { strict: true, target: 'es2022', types: [], ...modules };
    writeFileSync(join(project, 'tsconfig.use.json'), JSON.stringify({ compilerOptions, files }));
    execFileSync(process.execPath, [require.resolve('typescript/bin/tsc'), '-p', 'tsconfig.use.json'], {
      cwd: project,
      stdio: 'inherit',
    });
  }
  for (const file of ['use.cjs', 'use.mjs']) assert.equal(run(file), 'none function\n', file);
}

const SPEC = `
const { Module } = require('@nestjs/common');
const { NestFactory } = require('@nestjs/core');
const { Conversations, TwospeedModule } = require('twospeed');

it('starts twospeed', async () => {
  class Host {}
  Module({ imports: [TwospeedModule.forRoot({ settings: { DATABASE_URL: 'sqlite::memory:' } })] })(Host);
  const app = await (await NestFactory.create(Host, { logger: false, abortOnError: false })).init();
  const { receipt } = await app.get(Conversations).post('ana', { type: 'cancel' });
  await app.close();
  expect(receipt.authority).toBe('none');
}, 60000);
`;

/** Jest, as it comes, cannot load a dependency that is only an ES module. */
export function tryJest(project: string) {
  writeFileSync(join(project, 'host.test.js'), SPEC);
  const env = { PATH: process.env.PATH };
  execFileSync(process.execPath, [require.resolve('jest/bin/jest')], { cwd: project, env, stdio: 'inherit' });
}
