import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

const START_WAIT_MS = 60_000;
const STOP_WAIT_MS = 5000;
const KEPT_LOG_CHARS = 1_000_000;

export function isOnPath(name: string) {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, name)));
}

/** A model server's process, with a loopback port and a scratch home folder of its own. */
export class Program {
  log = '';
  readonly home = mkdtempSync(join(tmpdir(), 'twospeed-models-'));
  private child: ChildProcess | undefined;
  private exited: Promise<unknown> | undefined;

  private constructor(readonly port: number) {}

  static async prepare() {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const { port } = probe.address() as AddressInfo;
    await once(probe.close(), 'close');
    return new Program(port);
  }

  get origin() {
    return `http://127.0.0.1:${this.port}`;
  }

  /** Resolves once `readyPath` answers 200. Of our environment, the program gets only `PATH`. */
  async start(command: string, args: string[], env: Record<string, string>, readyPath: string) {
    const child = spawn(command, args, {
      env: { PATH: process.env.PATH, HOME: this.home, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.child = child;
    this.exited = new Promise((resolve) => child.once('close', resolve));
    const keep = (text: unknown) => (this.log = (this.log + String(text)).slice(-KEPT_LOG_CHARS));
    for (const stream of [child.stdout, child.stderr]) stream.on('data', keep);
    child.on('error', keep);

    const deadline = Date.now() + START_WAIT_MS;
    while (child.exitCode === null && child.signalCode === null && Date.now() < deadline) {
      const signal = AbortSignal.timeout(START_WAIT_MS);
      if ((await fetch(this.origin + readyPath, { signal }).catch(() => undefined))?.ok) return;
      await setTimeout(50);
    }
    await this.stop();
    throw new Error(`${command} did not start. Its log ends:\n${this.log.slice(-2000)}`);
  }

  async stop() {
    // SIGTERM first, because Ollama has a runner process of its own to end.
    this.child?.kill('SIGTERM');
    await Promise.race([this.exited, setTimeout(STOP_WAIT_MS, undefined, { ref: false })]);
    this.child?.kill('SIGKILL');
    rmSync(this.home, { recursive: true, force: true });
  }
}
