import { createHash, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Clock } from '../../runtime/clock';
import { type BrowserToken, TokenStore } from '../../store/token-store';
import { Problem } from '../problem';

const FORM = /^tsb_[\w-]{43}$/;

const hashOf = (bearer: string): string => createHash('sha256').update(bearer).digest('hex');

export function newBrowserToken(): { bearer: string; hash: string } {
  const bearer = `tsb_${randomBytes(32).toString('base64url')}`;
  return { bearer, hash: hashOf(bearer) };
}

/** Each check reads the database, so an erasure ends a token on every instance at once. */
@Injectable()
export class BrowserTokens {
  constructor(
    private readonly store: TokenStore,
    private readonly clock: Clock,
  ) {}

  /** Undefined for a bearer of another form, such as a key. */
  identify(bearer: string = ''): Promise<BrowserToken> | undefined {
    return FORM.test(bearer) ? this.check({ hash: hashOf(bearer) }) : undefined;
  }

  /** @throws Problem with status 401 if the token is unknown, expired or erased. */
  async check({ hash }: Pick<BrowserToken, 'hash'>): Promise<BrowserToken> {
    const token = await this.store.find(hash, this.clock.now());
    if (!token)
      throw new Problem(401, 'This token is unknown or has expired, or its conversation was erased.');
    return token;
  }
}
