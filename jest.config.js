const { connect } = require('node:net');
const { availableParallelism } = require('node:os');

const swc = {
  jsc: {
    target: 'es2022',
    parser: { syntax: 'typescript', decorators: true },
    transform: { legacyDecorator: true, decoratorMetadata: true },
  },
};

const everything = {
  roots: ['src', 'config', 'test'],
  testRegex: '\\.spec\\.ts$',
  modulePathIgnorePatterns: ['<rootDir>/test/bench/peers/'],
  transform: { '\\.ts$': ['@swc/jest', swc] },
  setupFiles: ['reflect-metadata'],
};

const unsandboxed = { ...everything, testRunner: './test/support/unsandboxed.cjs' };

/** The end-to-end suites that run on both databases. */
const onBoth =
  'turn|predictions|rest|damage|failures|readers|interruptions|approvals|reviews|staff(-transports)?|console-lists|erasure|memory|shared-lists|retention|stored-data|big-turn|reminders|groups|reflections|edge-(once|socket)|channels|openai-front|webhooks|browser-tokens|telegram(-faults)?|broker(-events)?';

/** The suites in test/postgres, and those that go through the store once more. */
const postgres = {
  ...unsandboxed,
  displayName: 'postgres',
  testRegex: `test/(postgres/.*|e2e/(${onBoth}))\\.spec\\.ts$`,
  globals: { onPostgres: true },
};

function postgresIsUp() {
  const { hostname, port } = new URL(process.env.TEST_POSTGRES_URL ?? 'postgres://127.0.0.1');
  return new Promise((resolve) => {
    const socket = connect({ host: hostname, port: port || 5432, timeout: 1000 });
    const settle = (up) => (socket.destroy(), resolve(up));
    socket
      .on('connect', () => settle(true))
      .on('error', () => settle(false))
      .on('timeout', () => settle(false));
  });
}

module.exports = async () => {
  const testPathIgnorePatterns = ['/test/postgres/', '/test/models/'];
  const sqlite = { ...unsandboxed, displayName: 'sqlite', testPathIgnorePatterns };
  const withPostgres = process.env.CI === 'true' || (await postgresIsUp());
  if (!withPostgres) process.stderr.write('No PostgreSQL is running: its suites are skipped.\n');
  return {
    projects: withPostgres ? [sqlite, postgres] : [sqlite],
    testTimeout: 60_000,
    // Suites wait for about a third of their time.
    maxWorkers: Math.min(Math.ceil(1.5 * availableParallelism()), 12),
    // Concurrent tests start server processes, and more at once would starve the other workers.
    maxConcurrency: 3,
  };
};

/** For `npm run test:models`, which needs real model servers. */
module.exports.models = { ...everything, roots: ['test/models'], testTimeout: 1_200_000, maxWorkers: 2 };
