// Preloaded into the server, for what cannot be read from outside. It does nothing until it is asked.
const { createRequire } = require('node:module');
const process = require('node:process');
const { serveParent } = require('./serve-parent.cjs');

// The sync mode belongs to a connection, so only the server's own can tell it.
const { prototype } = createRequire(process.argv[1])('better-sqlite3');
const { pragma } = prototype;
let read;
prototype.pragma = function (...args) {
  read = (name) => pragma.call(this, name, { simple: true });
  return pragma.apply(this, args);
};

serveParent({
  storage() {
    const sync = ['OFF', 'NORMAL', 'FULL', 'EXTRA'][read('synchronous')];
    return `SQLite with \`journal_mode=${read('journal_mode').toUpperCase()}\` and \`synchronous=${sync}\``;
  },
  liveHeapBytes() {
    // The second pass takes what the first one's finalizers let go.
    globalThis.gc();
    globalThis.gc();
    return process.memoryUsage().heapUsed;
  },
  cpuMs() {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },
});
