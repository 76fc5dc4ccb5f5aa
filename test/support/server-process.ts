import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { transformSync } from '@swc/core';
import { Chat } from './chat';
import type { Env, RequestOptions } from './test-server';

const ROOT = join(__dirname, '../..');

/** Compiles the server into an empty folder: it starts faster from there than from source. @returns its main file. */
export function compileServer(folder: string) {
  const files = ['src', 'config'].flatMap((top) =>
    readdirSync(join(ROOT, top), { recursive: true, encoding: 'utf8' }).map((file) => join(top, file)),
  );
  for (const file of ['package.json', ...files.filter((name) => /(?<!\.spec)\.\w+$/.test(name))]) {
    const [from, to] = [join(ROOT, file), join(folder, file)];
    mkdirSync(dirname(to), { recursive: true });
    if (file.endsWith('.ts')) writeFileSync(to.replace(/ts$/, 'js'), compile(readFileSync(from, 'utf8')));
    else copyFileSync(from, to);
  }
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  return join(folder, 'src/main.js');
}

const compiled = new Map<string, string>();

function compile(source: string) {
  if (!compiled.has(source)) compiled.set(source, transform(source));
  return compiled.get(source)!;
}

function transform(source: string) {
  return transformSync(source, {
    module: { type: 'commonjs' },
    jsc: {
      target: 'es2022',
      parser: { syntax: 'typescript', decorators: true },
      transform: { legacyDecorator: true, decoratorMetadata: true },
    },
  }).code;
}

/** The real server in a process of its own, which can be killed and frozen. */
export class ServerProcess {
  url = '';
  stderr = '';
  readonly logs: ({ level: number; msg: string } & Record<string, unknown>)[] = [];
  /** Its exit code, or the signal that ended it. */
  readonly exited: Promise<number | string>;
  /** Rejects if it exits first. */
  readonly listening: Promise<this>;
  private readonly child: ChildProcess;

  /** It gets these settings and no others. */
  constructor(main: string, env: Env) {
    const child = spawn(process.execPath, [main], {
      env,
      cwd: dirname(main),
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.child = child;
    child.stderr.on('data', (bytes: Buffer) => (this.stderr += bytes.toString()));
    this.exited = once(child, 'close').then(([code, signal]) => (code ?? signal) as number | string);
    this.listening = new Promise((resolve, reject) => {
      createInterface(child.stdout).on('line', (line) => {
        // A kill can cut the last line short.
        if (!line.endsWith('}')) return;
        const entry = JSON.parse(line) as (typeof this.logs)[0];
        this.logs.push(entry);
        if (entry.msg === 'twospeed is listening') resolve(Object.assign(this, { url: entry.url }));
      });
      void this.exited.then((status) => reject(new Error(`The server exited (${status}): ${this.stderr}`)));
    });
  }

  /** What the server could not put down to anything outside itself. */
  get faults() {
    return this.logs.filter(({ msg }) => msg.endsWith('hit a fault'));
  }

  kill(signal: 'SIGKILL' | 'SIGTERM' = 'SIGKILL') {
    this.child.kill(signal);
    return this.exited;
  }

  freeze() {
    this.child.kill('SIGSTOP');
  }

  thaw() {
    this.child.kill('SIGCONT');
  }

  chat(defaults: Record<string, unknown>, options: RequestOptions & { id: string }) {
    return new Chat(this, options.id, defaults, options);
  }

  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the test says what it expects
  async request<Body = Record<string, unknown>>(
    method: string,
    path: string,
    body?: unknown,
    { key, headers, signal }: RequestOptions = {},
  ) {
    const response = await fetch(this.url + path, {
      method,
      signal,
      body: JSON.stringify(body),
      headers: {
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(key && { authorization: `Bearer ${key}` }),
        ...headers,
      },
    });
    const text = await response.text();
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: JSON.parse(text || '{}') as Body,
    };
  }
}
