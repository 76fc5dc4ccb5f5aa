import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** Longer than the time that the server allows running skills at shutdown. */
const STOP_TIMEOUT_MS = 15_000;

/** What the child process reports, once. */
export type Report =
  | { readonly kind: 'found' | 'started'; readonly url: string; readonly key: string | undefined }
  | { readonly kind: 'failed'; readonly cause: string };

/**
 * The server for this folder's settings: the running one, or else one that the chat starts. That is a child process,
 * so that its work does not delay the screen, and it stops however the chat ends.
 */
export class LocalServer {
  // Detached, so that Ctrl-C reaches the chat alone.
  private readonly child = fork(require.resolve('./local-server.main'), {
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    detached: true,
  });
  private readonly exited = new Promise((resolve) => this.child.once('exit', resolve));

  /** @param tell gets each of the server's warnings. */
  constructor(tell: (text: string) => void) {
    if (this.child.stderr) createInterface({ input: this.child.stderr }).on('line', tell);
  }

  /** Rejects if `signal` aborts first. */
  report(signal: AbortSignal): Promise<Report> {
    const died: Report = { kind: 'failed', cause: 'The server ended as it was starting.' };
    return Promise.race([
      once(this.child, 'message', { signal }).then(([report]) => report as Report),
      this.exited.then(() => died),
    ]);
  }

  async stop(): Promise<void> {
    if (this.child.connected) this.child.disconnect();
    const timer = setTimeout(() => this.child.kill('SIGKILL'), STOP_TIMEOUT_MS);
    await this.exited;
    clearTimeout(timer);
  }
}
