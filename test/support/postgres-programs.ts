import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

const DEBIAN = '/usr/lib/postgresql';
const FOLDERS = [
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : []),
  ...(process.env.PATH ?? '').split(delimiter),
  '/usr/sbin',
];
/** Neither PostgreSQL nor PgBouncer runs as root. */
const USER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

export const programAt = (name: string) => FOLDERS.map((folder) => join(folder, name)).find(existsSync);

/** Without these programs the suite is skipped, or with CI=true it fails. */
export function describeWith(programs: string[], name: string, suite: () => void) {
  const missing = programs.find((program) => !programAt(program));
  if (missing && process.env.CI === 'true')
    throw new Error(`There is no ${missing}, and CI=true does not allow skipping.`);
  if (missing) process.stderr.write(`There is no ${missing}, so the tests of ${name} are skipped.\n`);
  (missing ? describe.skip : describe)(name, suite);
}

/** A server of the test's own, with a folder and a free port on loopback. */
export class Daemon {
  readonly folder = mkdtempSync(join(tmpdir(), 'twospeed-'));
  port = 0;
  private stop: (() => Promise<unknown>) | undefined;

  static async create() {
    const daemon = new Daemon();
    if (USER) chownSync(daemon.folder, USER.uid, USER.gid);
    const holder = createServer();
    await once(holder.listen(0, '127.0.0.1'), 'listening');
    daemon.port = (holder.address() as AddressInfo).port;
    await once(holder.close(), 'close');
    return daemon;
  }

  /** Runs a program to its end, in the folder. */
  run(program: string, args: string) {
    execFileSync(programAt(program)!, args.split(' '), { ...USER, cwd: this.folder, stdio: 'pipe' });
  }

  async start(program: string, args: string, ready: string, signal: NodeJS.Signals) {
    const child = spawn(programAt(program)!, args.split(' '), { ...USER, cwd: this.folder, stdio: 'pipe' });
    const exited = once(child, 'exit');
    this.stop = () => (child.kill(signal), exited);
    let output = '';
    await new Promise<void>((resolve, reject) => {
      child.stderr.on('data', (bytes: Buffer) => (output += bytes.toString()).includes(ready) && resolve());
      void exited.then(() => reject(new Error(`${program} did not start: ${output}`)));
    });
    return this;
  }

  async close() {
    await this.stop?.();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** @returns it with the URL that reaches the same database through it. */
export async function startPgBouncer(databaseUrl: string, mode: 'session' | 'transaction') {
  const { hostname, port, username, password } = new URL(databaseUrl);
  const daemon = await Daemon.create();
  const lines = [
    '[databases]',
    `* = host=${hostname} port=${port || 5432} user=${username} ${password && `password=${password}`}`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${daemon.port}`,
    'unix_socket_dir =',
    'auth_type = any',
    `pool_mode = ${mode}`,
    'default_pool_size = 30',
  ];
  writeFileSync(join(daemon.folder, 'pgbouncer.ini'), lines.join('\n'));
  await daemon.start('pgbouncer', 'pgbouncer.ini', 'process up', 'SIGKILL');
  return Object.assign(daemon, {
    url: Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${daemon.port}` }).href,
  });
}

/** A new cluster, whose self-signed certificate `server.crt` is for `localhost`. `other.crt` has nothing to do with it. */
export async function startCluster() {
  const daemon = await Daemon.create();
  daemon.run('initdb', '--pgdata=data --username=postgres --auth=trust --no-sync --locale=C --encoding=UTF8');
  for (const name of ['server', 'other'])
    daemon.run(
      'openssl',
      `req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout ${name}.key -out ${name}.crt`,
    );
  const settings = [
    `port=${daemon.port}`,
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    'fsync=off',
    'ssl_cert_file=../server.crt',
    'ssl_key_file=../server.key',
  ];
  const args = `-D data -c ${settings.join(' -c ')}`;
  return daemon.start('postgres', args, 'ready to accept connections', 'SIGQUIT');
}
