import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { TwospeedClient } from '../../src/client';

export const KEY = 'packaging-check';
const GIVE_UP_AFTER_MS = 180_000;

export interface Launch {
  readonly command: readonly string[];
  readonly cwd: string;
  readonly env?: Record<string, string>;
  /** Further checks, while it is up. */
  readonly whileUp?: (url: string, signal: AbortSignal) => unknown;
}

/** Starts a server on loopback with no model and no broker, has it run a turn and serve its pages, and stops it. */
export async function tryServer({ command: [program = '', ...args], cwd, env, whileUp }: Launch) {
  const settings = { ...env, HOST: '127.0.0.1', PORT: '0', RMQ_ENABLED: 'false', ADMIN_KEYS: KEY };
  const signal = AbortSignal.timeout(GIVE_UP_AFTER_MS);
  // In a process group of its own, so that a server behind npm is stopped as well.
  const child = spawn(program, args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: process.env.HOME, npm_config_update_notifier: 'false', ...settings },
    stdio: ['ignore', 'pipe', 'inherit'],
    detached: true,
  });
  const lines: string[] = [];
  const closed = once(child, 'close');
  try {
    const url = await new Promise<string>((resolve, reject) => {
      createInterface(child.stdout).on('line', (line) => {
        lines.push(line);
        if (line.includes('is listening')) resolve(/http:[^\s"]+/.exec(line)![0]);
      });
      closed.then(
        () => reject(new Error(`The server ended before it listened:\n${lines.join('\n')}`)),
        reject,
      );
      signal.addEventListener('abort', () => reject(new Error('The server did not listen in time')));
    });
    await runTurn(url, signal);
    await fetchPages(url, signal);
    await whileUp?.(url, signal);
  } finally {
    if (child.pid && child.exitCode === null) process.kill(-child.pid, 'SIGTERM');
    await closed;
  }
}

async function runTurn(url: string, signal: AbortSignal) {
  const client = new TwospeedClient({ url, key: KEY });
  const { cursor } = await client.post('check', { text: 'add figs to my shopping list', pace: 'single' });
  const seen: string[] = [];
  for await (const event of client.events('check', { after: cursor, signal })) {
    if (event.type === 'skill') seen.push(event.status);
    if (event.type === 'bubble') seen.push(event.text);
    if (event.type === 'turn' && event.state !== 'working') {
      seen.push(event.state);
      break;
    }
  }
  assert.match(seen.join('|'), /^success\|.*figs.*\|completed$/);
}

async function fetchPages(url: string, signal: AbortSignal) {
  const get = async (path: string) => {
    const response = await fetch(new URL(path, url), { signal });
    assert.equal(response.status, 200, `GET ${path}`);
    return response.text();
  };
  const assets = [...(await get('')).matchAll(/(?:src|href)="([^"]+\.(?:js|css|svg))"/g)];
  assert.ok(assets.length > 0, 'The console names its scripts and styles');
  for (const path of [...assets.map((match) => match[1]!), 'docs', 'openapi.json']) await get(path);
}
