// Jest gives each suite a sandbox, in which it loads Nest and every other library again, and runs them slowly.
// This runs a suite in the worker itself, where the libraries and `src` load once. Jest's own framework still runs it.
// A suite that needs the sandbox, such as one that mocks a module or the timers, says `@sandbox` in a comment.
/* global __dirname */
const { AsyncLocalStorage } = require('node:async_hooks');
const { readFileSync } = require('node:fs');
const { join, sep } = require('node:path');
const runCircus = require('jest-circus/runner').default;
require('@swc-node/register');
require('reflect-metadata');

const TESTS = join(__dirname, '..') + sep;
const TIMEOUT = Symbol.for('TEST_TIMEOUT_SYMBOL');
const HANDLERS = Symbol.for('EVENT_HANDLERS');

/** Gives TypeScript's line numbers. Jest puts its own in place for each suite. */
const { prepareStackTrace } = Error;

/** Every promise pays for each async context that is on, and each suite leaves at least one behind. */
const contexts = new Set();
const { run } = AsyncLocalStorage.prototype;
AsyncLocalStorage.prototype.run = function (...args) {
  contexts.add(this);
  return run.apply(this, args);
};

function loadAfresh(file) {
  delete require.cache[file];
  return require(file);
}

/** What Jest's framework asks of its module loader. */
const plainNode = {
  requireModule: loadAfresh,
  requireInternalModule: loadAfresh,
  unstable_shouldLoadAsEsm: () => false,
  setGlobalsForRuntime() {},
  enterTestCode() {},
  leaveTestCode() {},
};

async function runInWorker(globalConfig, config, _environment, runtime, suite, report) {
  const { fn, spyOn, replaceProperty, restoreAllMocks } = runtime.requireModuleOrMock(
    suite,
    '@jest/globals',
  ).jest;
  const setTimeout = (ms) => (globalThis[TIMEOUT] = ms);
  const globals = { ...config.globals, jest: { fn, spyOn, replaceProperty, restoreAllMocks, setTimeout } };
  Object.assign(globalThis, globals);
  Error.prepareStackTrace = prepareStackTrace;
  try {
    return await runCircus(globalConfig, config, { global: globalThis }, plainNode, suite, report);
  } finally {
    for (const name of [...Object.keys(globals), TIMEOUT, HANDLERS]) delete globalThis[name];
    // The tests' helpers read those globals as they load.
    for (const file of Object.keys(require.cache))
      if (file.startsWith(TESTS) && file.endsWith('.ts')) delete require.cache[file];
    module.children.length = 0;
  }
}

module.exports = async (globalConfig, config, environment, runtime, suite, report) => {
  const runSuite = readFileSync(suite, 'utf8').includes('@sandbox') ? runCircus : runInWorker;
  try {
    return await runSuite(globalConfig, config, environment, runtime, suite, report);
  } finally {
    for (const context of contexts) context.disable();
    contexts.clear();
  }
};
