import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';

/** No step of a benchmark takes this long, even on a busy machine. */
export const GIVE_UP_AFTER_MS = 180_000;
const EXIT_GRACE_MS = 20_000;

type Methods = Record<string, (...args: never[]) => unknown>;
type Answer = { id: number; result?: unknown; error?: string };

export function inTime<T>(what: string, promise: Promise<T>) {
  let timer: NodeJS.Timeout;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`Gave up waiting for ${what}`)), GIVE_UP_AFTER_MS);
  });
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}

/** A Node process whose methods can be called. It inherits no environment, so no key or URL of the user's. */
export class Child<Api extends Methods> {
  readonly process: ChildProcess;
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private calls = 0;

  constructor(
    readonly name: string,
    args: readonly string[],
    options: { env?: Record<string, string>; cwd?: string } = {},
  ) {
    this.process = spawn(process.execPath, args, {
      cwd: options.cwd,
      env: options.env ?? {},
      stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
    });
    this.process.stdout!.resume();
    this.process.on('message', (answer: Answer) => this.waiting.get(answer.id)?.(answer));
    this.process.on('exit', (code, signal) => {
      for (const [id, settle] of this.waiting)
        settle({ id, error: `it exited with ${signal ?? String(code)}` });
    });
  }

  async call<Method extends keyof Api & string>(method: Method, ...args: Parameters<Api[Method]>) {
    const id = ++this.calls;
    const answer = new Promise<Answer>((resolve) => {
      this.waiting.set(id, resolve);
      this.process.send({ id, method, args }, (error) => error && resolve({ id, error: error.message }));
    });
    const { result, error } = await inTime(`${this.name} (${method})`, answer);
    this.waiting.delete(id);
    if (error !== undefined) throw new Error(`${this.name} (${method}): ${error}`);
    return result as Awaited<ReturnType<Api[Method]>>;
  }

  async stop() {
    if (this.process.exitCode !== null || this.process.signalCode !== null) return;
    const timer = setTimeout(() => this.process.kill('SIGKILL'), EXIT_GRACE_MS);
    this.process.kill();
    await once(this.process, 'exit');
    clearTimeout(timer);
  }
}
