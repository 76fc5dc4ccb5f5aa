import type { IncomingHttpHeaders } from 'node:http';
import { isIPv4 } from 'node:net';
import { Injectable } from '@nestjs/common';
import { ServerSettings } from '../../../config/settings/server';
import type { Caller, GateRule } from '../../authority/gate-rule';
import { corsAllows } from '../browser/cors';
import { Problem } from '../problem';
import { Keyring } from './keyring';

type KeyedAccess = Exclude<GateRule['access'], 'none'>;

const ADMITTED: Record<KeyedAccess, readonly Caller['role'][]> = {
  reflex: ['reflex', 'client', 'admin'],
  edge: ['edge', 'client', 'admin'],
  client: ['client', 'admin'],
  admin: ['admin'],
  broker: [],
};

const NEEDS: Record<KeyedAccess, string> = {
  reflex: 'a key from API_KEYS or REFLEX_KEYS',
  edge: 'EDGE_SECRET, a token signed with it, or a key from API_KEYS',
  client: 'a key from API_KEYS',
  admin: 'a key from ADMIN_KEYS',
  broker: 'the broker',
};

/** Decides from a request's headers who is calling, and whether that is enough. */
@Injectable()
export class Authenticator {
  constructor(
    private readonly keyring: Keyring,
    private readonly settings: ServerSettings,
  ) {}

  /** @throws Problem with status 401 or 403. */
  admit(headers: IncomingHttpHeaders, access: KeyedAccess): Caller {
    if (this.keyring.empty) return this.admitLocally(headers);
    const token = bearerIn(headers);
    const caller = token === undefined ? undefined : this.keyring.identify(token);
    if (!caller) throw new Problem(401, `Send ${NEEDS[access]} as "Authorization: Bearer <key>".`);
    if (!ADMITTED[access].includes(caller.role)) throw new Problem(403, `This route needs ${NEEDS[access]}.`);
    return caller;
  }

  /** Checking `Host` prevents DNS rebinding, and checking `Origin` keeps out requests from other sites' pages. */
  private admitLocally({ host = '', origin }: IncomingHttpHeaders): Caller {
    if (this.settings.embedded)
      throw new Problem(401, 'There are no keys. Set API_KEYS, ADMIN_KEYS or EDGE_SECRET.');
    if (!isLoopback(this.settings.host)) {
      throw new Problem(
        401,
        'HOST is not loopback and there are no keys. Set API_KEYS, ADMIN_KEYS or EDGE_SECRET.',
      );
    }
    if (!isLocalUrl(`http://${host}`) || (origin !== undefined && !isLocalUrl(origin))) {
      throw new Problem(
        403,
        'With no keys set, Host and Origin must be local. Set API_KEYS to serve other names.',
      );
    }
    // CORS would let this page read the answer, which the browser otherwise keeps from it.
    if (
      origin !== undefined &&
      new URL(origin).host !== host.toLowerCase() &&
      corsAllows(this.settings, origin)
    )
      throw new Problem(403, 'A page in CORS_ORIGINS needs a browser token, or a key from API_KEYS.');
    return { role: 'admin' };
  }
}

export function bearerIn({ authorization = '' }: IncomingHttpHeaders): string | undefined {
  return /^Bearer +(\S+)$/i.exec(authorization)?.[1];
}

function isLoopback(host: string): boolean {
  return (
    ['localhost', '::1', '[::1]'].includes(host.toLowerCase()) || (isIPv4(host) && host.startsWith('127.'))
  );
}

function isLocalUrl(url: string): boolean {
  return URL.canParse(url) && isLoopback(new URL(url).hostname);
}
