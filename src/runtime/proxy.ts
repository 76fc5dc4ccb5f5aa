import { BlockList, isIP } from 'node:net';
import type { ProxyAgent } from 'undici';

type Environment = Readonly<Record<string, string | undefined>>;

export interface Proxy {
  /** For messages. The address may hold a password. */
  readonly variable: string;
  readonly address: string;
}

/** Loopback addresses bypass the proxy, which would take them to mean its own machine. */
const LOOPBACK = 'localhost,127.0.0.0/8,::1,0.0.0.0';
const NO_PROXY_ENTRY = /^(?:\[(?<v6>.+)\]|\*?\.?(?<name>[^:]+?)\.?)(?::(?<port>\d+))?$/;

/** By address, so at most one for each variable. */
const agents = new Map<string, ProxyAgent>();

/** The proxy that `HTTPS_PROXY` or `HTTP_PROXY` names for this target, unless `NO_PROXY` exempts it. */
export function proxyFor(target: URL, env: Environment = process.env): Proxy | undefined {
  const variable = nameInUse(target.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY', env);
  const address = env[variable]?.trim();
  if (!address) return undefined;
  const exempt = `${LOOPBACK},${env[nameInUse('NO_PROXY', env)] ?? ''}`.toLowerCase().split(/[\s,]+/);
  if (exempt.some((entry) => covers(entry, target))) return undefined;
  return { variable, address: address.includes('://') ? address : `http://${address}` };
}

/** `fetch`, through the target's proxy if it has one. As with `fetch`, a failure has a `cause` with a `code`. */
export async function fetchWithProxy(url: string | URL, init: RequestInit = {}): Promise<Response> {
  const proxy = proxyFor(new URL(url));
  if (!proxy) return fetch(url, init);
  const { variable, address } = proxy;
  if (!/^https?:/i.test(address) || !URL.canParse(address))
    throw failed(`${variable} is not an http:// or https:// URL`);
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a host's Jest cannot run `import()`
  const undici = require('undici') as typeof import('undici');
  try {
    // Proxies often allow tunnels only to port 443, so plain HTTP is forwarded. Callers set their own deadlines.
    const options = { uri: address, proxyTunnel: false, headersTimeout: 0, bodyTimeout: 0 };
    const dispatcher = agents.get(address) ?? new undici.ProxyAgent(options);
    agents.set(address, dispatcher);
    // The console's type check reads this file too, and the DOM's `Response` is typed differently from undici's.
    const response: unknown = await undici.fetch(url, { ...(init as object), dispatcher });
    return response as Response;
  } catch (error) {
    init.signal?.throwIfAborted();
    throw failed(`${reasonOf(error)}, through the proxy in ${variable}`);
  }
}

/** Lower case wins, as in curl. */
function nameInUse(name: string, env: Environment): string {
  const lower = name.toLowerCase();
  return env[lower]?.trim() ? lower : name;
}

/** An entry is `*`, an address, a range such as `10.0.0.0/8`, or a domain with all that is under it. */
function covers(entry: string, target: URL): boolean {
  if (entry === '*') return true;
  const host = target.hostname.replace(/^\[|[\].]$/g, '');
  const { v6, name = v6 ?? entry, port } = NO_PROXY_ENTRY.exec(entry)?.groups ?? {};
  if (port && port !== (target.port || (target.protocol === 'https:' ? '443' : '80'))) return false;
  if (!isIP(host)) return host === name || host.endsWith(`.${name}`);

  const [family, allBits] = isIP(host) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const [network = '', bits = String(allBits)] = name.split('/');
  if (isIP(network) !== isIP(host) || !/^\d+$/.test(bits) || Number(bits) > allBits) return false;
  const range = new BlockList();
  range.addSubnet(network, Number(bits), family);
  return range.check(host, family);
}

/** A status or a code, and never a message, which may quote a key. */
function reasonOf(error: unknown): string {
  const { message, code, cause } = error as NodeJS.ErrnoException;
  const status = /^Proxy .*\((\d{3})\)/.exec(message)?.[1];
  if (status) return `status ${status}`;
  if (cause) return reasonOf(cause);
  return typeof code === 'string' ? code : 'no connection';
}

function failed(code: string): TypeError {
  return new TypeError('fetch failed', { cause: Object.assign(new Error(code), { code }) });
}
