// Preloaded into the server, for what cannot be read from outside. It does nothing until it is asked.
const { subscribe } = require('node:diagnostics_channel');
const { readFileSync, existsSync } = require('node:fs');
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

// Linux counts what is written to files and to sockets together, so the sockets are counted here.
const sockets = [];
if (process.env.PROBE_WRITES) {
  for (const side of ['client', 'server'])
    subscribe(`net.${side}.socket`, ({ socket }) => sockets.push(socket));
}

serveParent({
  storage() {
    if (!read) return null;
    const sync = ['OFF', 'NORMAL', 'FULL', 'EXTRA'][read('synchronous')];
    return `SQLite with \`journal_mode=${read('journal_mode').toUpperCase()}\` and \`synchronous=${sync}\``;
  },
  liveHeapBytes() {
    // The second pass takes what the first one's finalizers let go.
    globalThis.gc();
    globalThis.gc();
    return process.memoryUsage().heapUsed;
  },
  peakRssBytes: () => process.resourceUsage().maxRSS * 1024,
  fileBytes() {
    if (!existsSync('/proc/self/io')) return 0;
    const all = Number(/wchar: (\d+)/.exec(readFileSync('/proc/self/io', 'utf8'))[1]);
    return sockets.reduce((rest, socket) => rest - (socket.bytesWritten ?? 0), all);
  },
  cpuMs() {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },
});
