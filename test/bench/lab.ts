import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Child, inTime } from './child';
import { Client } from './client';
import type { ModelApi } from './model.main';
import type { Options } from './options';
import { PLANNER } from './phrases';

export const ROOT = join(__dirname, '../..');
const HOUR_MS = '3600000';

/** The load is far beyond what one person sends, and turns are held open on purpose. */
export const RAISED_LIMITS = {
  MAX_MESSAGES_PER_MINUTE: '10000000',
  TURN_TIMEOUT_MS: HOUR_MS,
  MODEL_FIRST_TOKEN_TIMEOUT_MS: HOUR_MS,
  MODEL_IDLE_TIMEOUT_MS: HOUR_MS,
};

type ProbeApi = { storage: () => string | null } & Record<
  'liveHeapBytes' | 'peakRssBytes' | 'cpuMs' | 'fileBytes',
  () => number
>;
export type Model = Child<ModelApi>;
export type Server = Awaited<ReturnType<Lab['twospeed']>>;

/** The processes and files of one measure. All of them listen on 127.0.0.1, and go when it is closed. */
export class Lab {
  /** How the servers store, in their own words. */
  storage = '';
  private readonly folder = mkdtempSync(join(tmpdir(), 'twospeed-bench-'));
  private readonly children: { stop(): Promise<void> }[] = [];
  private readonly clients: Client[] = [];
  private readonly removeFiles = () => rmSync(this.folder, { recursive: true, force: true });
  private servers = 0;

  constructor(
    private readonly name: string,
    private readonly options: Options,
  ) {
    process.once('exit', this.removeFiles);
  }

  start<Api extends Record<string, (...args: never[]) => unknown>>(
    ...[name, args, options]: ConstructorParameters<typeof Child>
  ) {
    const child = new Child<Api>(name, args, { cwd: this.folder, ...options });
    this.children.push(child);
    return child;
  }

  /** Starts a TypeScript file, given by its path within test/bench. */
  script<Api extends Record<string, (...args: never[]) => unknown>>(path: string) {
    const args = ['-r', require.resolve('@swc-node/register'), join(__dirname, path)];
    return this.start<Api>(path, args, { cwd: ROOT });
  }

  model() {
    return this.script<ModelApi>('model.main.ts');
  }

  /** @returns its path. */
  file(name: string, text: string) {
    writeFileSync(join(this.folder, name), text);
    return join(this.folder, name);
  }

  /** Runs after the processes that are started later have ended. */
  onClose(stop: () => Promise<void>) {
    this.children.push({ stop });
  }

  client(url: string) {
    const client = new Client(url);
    this.clients.push(client);
    return client;
  }

  /** The built server, on a new database file, away from any .env file. */
  async twospeed(
    model: { call(method: 'url'): Promise<string | Promise<string>> },
    settings: Record<string, string> = {},
  ) {
    const { main, cpuProf } = this.options;
    const name = `${this.name}-${++this.servers}`;
    const modelUrl = await model.call('url');
    const env = {
      ...RAISED_LIMITS,
      HOST: '127.0.0.1',
      PORT: '0',
      DATABASE_URL: `sqlite:${name}.db`,
      OPENAI_BASE_URL: modelUrl,
      MODEL_NAME: PLANNER,
      RESPONSE_MODEL_NAME: 'scripted',
      WEATHER_URL: `${modelUrl}/unused`,
      GEOCODING_URL: `${modelUrl}/unused`,
      RMQ_ENABLED: 'false',
      ...settings,
    };
    const profile = ['--cpu-prof', `--cpu-prof-dir=${cpuProf ?? ''}`, `--cpu-prof-name=${name}.cpuprofile`];
    const args = [...(cpuProf ? profile : []), '--expose-gc', '-r', join(__dirname, 'probe.cjs'), main];
    const probe = this.start<ProbeApi>('twospeed', args, { env });
    const url = await inTime('twospeed to listen', listening(probe));
    this.storage = (await probe.call('storage')) ?? this.storage;
    return { url, probe, client: this.client(url), rssBytes: () => rssBytes(probe.process.pid!) };
  }

  async close() {
    for (const client of this.clients) client.close();
    for (const child of this.children.toReversed()) await child.stop();
    process.off('exit', this.removeFiles);
    this.removeFiles();
  }
}

function listening({ process: server }: Child<ProbeApi>) {
  return new Promise<string>((resolve, reject) => {
    server.once('exit', () => reject(new Error('twospeed did not start')));
    createInterface(server.stdout!).on('line', (line) => {
      if (line.includes('twospeed is listening')) resolve((JSON.parse(line) as { url: string }).url);
      else if (/^\{"level":[56]0/.test(line)) console.error(line);
    });
  });
}

function rssBytes(pid: number) {
  const status = `/proc/${pid}/status`;
  const kibibytes = existsSync(status)
    ? /VmRSS:\s*(\d+)/.exec(readFileSync(status, 'utf8'))?.[1]
    : execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' });
  return Number(kibibytes) * 1024;
}
