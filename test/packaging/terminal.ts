import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from './settings-docs';

const NOWHERE = 'http://127.0.0.1:9/';
const GIVE_UP_AFTER_MS = 90_000;
/** Runs the installed copy of a package, where the real npx would ask the registry. */
const NPX = `#!/bin/sh
[ "$1" = -y ] || exit 1
main="$(dirname "$0")/../node_modules/$2/dist/index.js"
shift 2
exec node "$main" "$@"
`;

/** A reader's terminal, in a built clone of its own. Every outside service is set to an address on loopback. */
export class Terminal {
  readonly folder: string;
  readonly env: Record<string, string>;
  private readonly stops: (() => Promise<unknown>)[] = [];

  /** @param dist the compiled server. The clone is made beside it. */
  constructor(dist: string) {
    this.folder = mkdtempSync(join(dirname(dist), 'clone-'));
    symlinkSync(dist, join(this.folder, 'dist'));
    for (const name of ['node_modules', 'scripts']) symlinkSync(join(ROOT, name), join(this.folder, name));
    copyFileSync(join(ROOT, 'package.json'), join(this.folder, 'package.json'));
    const bin = join(this.folder, 'bin');
    mkdirSync(bin);
    writeFileSync(join(bin, 'npx'), NPX, { mode: 0o755 });
    this.env = {
      PATH: [bin, dirname(process.execPath), process.env.PATH].join(delimiter),
      HOME: this.folder,
      npm_config_offline: 'true',
      npm_config_update_notifier: 'false',
      PORT: '0',
      WEATHER_URL: NOWHERE,
      GEOCODING_URL: NOWHERE,
      TELEGRAM_API_URL: NOWHERE,
    };
  }

  write(name: string, text: string) {
    writeFileSync(join(this.folder, name), text);
    return join(this.folder, name);
  }

  /** Runs commands in bash, up to the first that fails. */
  run(commands: string) {
    const child = spawn('bash', ['-ec', commands], {
      cwd: this.folder,
      // A key with no base URL would go to OpenAI.
      env: { ...(commands.includes('OPENAI_') && { OPENAI_BASE_URL: NOWHERE }), ...this.env },
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
    });
    let [output, ended] = ['', false];
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (text: string) => (output += text));
    const closed = once(child, 'close').then(() => (ended = true));
    this.stops.push(() => {
      if (!ended) process.kill(-child.pid!, 'SIGKILL');
      return closed;
    });
    return {
      /** Waits until the output matches. @returns the match, whose `input` is all the output so far. */
      async prints(pattern: RegExp) {
        for (const deadline = Date.now() + GIVE_UP_AFTER_MS; ;) {
          const match = pattern.exec(output);
          if (match) return match;
          if (ended || Date.now() > deadline)
            throw new Error(`${commands}\ndid not print ${String(pattern)}, but:\n${output}`);
          await sleep(20);
        }
      },
    };
  }

  close() {
    return Promise.all(this.stops.map((stop) => stop()));
  }
}
