import { existsSync } from 'node:fs';
import { validateHeaderName, validateHeaderValue } from 'node:http';
import { resolve } from 'node:path';
import { readEnvFile } from '../../../config/env-file';
import { listOf } from '../../llm/json';
import { isRecord } from '../../runtime/shape';
import { type Placeholders, expandHome } from './placeholders';

type Texts = Readonly<Record<string, string>>;

export type Address =
  | { readonly type: 'stdio'; command: string; args: string[]; env: Texts; cwd: string | undefined }
  | { readonly type: 'http'; url: URL; headers: Texts };

/** What other hosts call the two transports, in lower case and with no punctuation. */
const TYPES = new Map([
  ['stdio', 'stdio'],
  ['local', 'stdio'],
  ['http', 'http'],
  ['streamablehttp', 'http'],
  ['remote', 'http'],
]);
/** A program's bare name and its arguments in one string, such as `npx -y server`, which Cursor takes. */
const COMMAND_LINE = /^[\w.-]+ [^"']+$/;
/** Masking anything shorter would garble a log line and protect nothing. */
const MIN_SECRET_CHARS = 6;

/** Reads one entry of `mcpServers`. Its problems name fields and never their values. */
export class EntryReader {
  readonly problems: string[] = [];
  private readonly unread: Set<string>;

  constructor(
    private readonly fields: Readonly<Record<string, unknown>>,
    private readonly placeholders: Placeholders,
  ) {
    this.unread = new Set(Object.keys(fields));
  }

  /** The fields that nothing has asked for so far. */
  get ignored(): string[] {
    return [...this.unread];
  }

  enabled(): boolean {
    return !this.flag('disabled', false) && this.flag('enabled', true);
  }

  address(): Address | undefined {
    const command = this.take('command');
    const url = this.take('url') ?? this.take('serverUrl') ?? this.take('httpUrl');
    if ((command === undefined) === (url === undefined)) {
      this.problems.push('needs either "command" or "url"');
      return undefined;
    }
    this.checkType(command === undefined ? 'http' : 'stdio');
    return command === undefined ? this.http(url) : this.stdio(command);
  }

  private stdio(given: unknown): Address {
    const line = this.local('command', given).trim();
    const [listed = [], cwd] = [this.take('args'), this.take('cwd')];
    if (typeof given === 'string' && given.trim() === '') this.problems.push('"command" must not be empty');
    if (!Array.isArray(listed)) this.problems.push('"args" must be a list of strings');
    const args = listOf(listed).map((arg, index) => this.local(`args[${index}]`, arg));
    const isLine = args.length === 0 && COMMAND_LINE.test(line) && !existsSync(line);
    const [command = '', ...words] = isLine ? line.split(/ +/).map(expandHome) : [line];
    const env = Object.entries(this.texts('env')).map(([name, value]) => [name, expandHome(value)] as const);
    return {
      type: 'stdio',
      command,
      args: [...words, ...args],
      env: { ...this.envFile(), ...Object.fromEntries(env) },
      cwd: cwd === undefined ? undefined : this.local('cwd', cwd),
    };
  }

  private envFile(): Texts {
    const given = this.take('envFile');
    if (given === undefined) return {};
    const path = resolve(this.placeholders.workspace, this.local('envFile', given));
    if (!existsSync(path)) this.problems.push('"envFile" names a file that is not there');
    return readEnvFile(path);
  }

  private http(given: unknown): Address | undefined {
    const text = this.text('url', given);
    const url = URL.canParse(text) ? new URL(text) : undefined;
    const headers = this.texts('headers');
    for (const [index, [name, value]] of Object.entries(headers).entries()) {
      if (!isHeader(name, value)) this.problems.push(`header ${index + 1} has a character that HTTP forbids`);
    }
    if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password)
      return { type: 'http', url, headers };
    this.problems.push('"url" must be an http:// or https:// URL with no user name or password');
    return undefined;
  }

  private checkType(expected: Address['type']): void {
    const type = this.take('type') ?? expected;
    if (typeof type === 'string' && TYPES.get(type.toLowerCase().replace(/[_-]/g, '')) === expected) return;
    const sse = type === 'sse' ? ': the older SSE transport is not supported, only streamable HTTP' : '';
    this.problems.push(`"type" must be "${expected}" here, or left out${sse}`);
  }

  private flag(field: string, fallback: boolean): boolean {
    const value = this.take(field) ?? fallback;
    if (typeof value === 'boolean') return value;
    this.problems.push(`"${field}" must be true or false`);
    return fallback;
  }

  private texts(field: string): Texts {
    const given = this.take(field) ?? {};
    if (!isRecord(given)) this.problems.push(`"${field}" must be an object of names and strings`);
    const entries = Object.entries(isRecord(given) ? given : {}).filter(([, value]) => value !== null);
    return Object.fromEntries(entries.map(([name, value]) => [name, this.text(`${field}.${name}`, value)]));
  }

  /** A value that may be a path on this machine. */
  private local(field: string, value: unknown): string {
    return expandHome(this.text(field, value));
  }

  private text(field: string, value: unknown): string {
    if (typeof value === 'number' || typeof value === 'boolean') return String(value);
    if (typeof value !== 'string' || value.includes('\0')) {
      this.problems.push(`${JSON.stringify(field)} must be a string`);
      return '';
    }
    return this.placeholders.fill(value, (variable) =>
      this.problems.push(`${JSON.stringify(field)} uses \${${variable}}, which the environment lacks`),
    );
  }

  private take(field: string): unknown {
    this.unread.delete(field);
    return this.fields[field] ?? undefined;
  }
}

function isHeader(name: string, value: string): boolean {
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return true;
  } catch {
    return false;
  }
}

/** A server's errors can quote its configuration, and any of that may be a secret. */
export function maskSecrets(text: string, address: Address): string {
  const given =
    address.type === 'stdio'
      ? [...address.args, ...Object.values(address.env)]
      : [...Object.values(address.headers), address.url.pathname, ...address.url.searchParams.values()];
  return given
    .flatMap((value) => [value, ...value.split(/[ =]/).slice(1)])
    .filter((secret) => secret.length >= MIN_SECRET_CHARS)
    .reduce((masked, secret) => masked.replaceAll(secret, '***'), text);
}
