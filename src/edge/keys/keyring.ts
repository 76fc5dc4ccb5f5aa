import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { StartError } from '../../../config/settings';
import { KeySettings } from '../../../config/settings/keys';
import type { Caller } from '../../authority/gate-rule';
import { Clock } from '../../runtime/clock';
import { Log } from '../../runtime/log';

/** Agents reuse a token for a day. The second day, and the hour ahead, allow for their clocks. */
const MAX_TOKEN_AGE_S = 2 * 86_400;
const MAX_TOKEN_LEAD_S = 3600;

/** Digests have one length, so comparing them gives away neither a key's length nor its start. */
const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

@Injectable()
export class Keyring {
  private readonly keys: readonly { role: Caller['role']; digest: Buffer }[];

  constructor(
    private readonly settings: KeySettings,
    private readonly clock: Clock,
    log: Log,
  ) {
    const { reflex = [], edgeSecret, client = [], admin = [] } = settings;
    const roles = { admin, client, edge: edgeSecret ? [edgeSecret] : [], reflex };
    this.keys = Object.entries(roles).flatMap(([role, keys]) =>
      keys.map((key) => ({ role: role as Caller['role'], digest: digest(key) })),
    );
    // A shared key would silently give a stop button the stronger role.
    const strong = [...admin, ...client, edgeSecret];
    if (reflex.some((key) => strong.includes(key))) {
      throw new StartError(['REFLEX_KEYS must not share a key with API_KEYS, ADMIN_KEYS or EDGE_SECRET']);
    }
    if (client.some((key) => admin.includes(key)))
      log.warn(
        {},
        'A key is in both API_KEYS and ADMIN_KEYS: whoever has it is an admin, and can approve reviews',
      );
  }

  get empty(): boolean {
    return this.keys.length === 0;
  }

  /** Compares every key, so that the time taken does not show which one matched. */
  identify(token: string): Caller | undefined {
    const given = digest(token);
    const [match] = this.keys.filter((key) => timingSafeEqual(key.digest, given));
    return match ? { role: match.role } : this.readEdgeToken(token);
  }

  /** `base64("<agent id>:<phone>:<unix seconds>:<hex HMAC-SHA256 of those three>")` */
  private readEdgeToken(token: string): Caller | undefined {
    const { edgeSecret } = this.settings;
    const parts = Buffer.from(token, 'base64').toString().split(':');
    const [edgeAgentId, , seconds, signature = ''] = parts;
    if (!edgeSecret || parts.length !== 4) return undefined;
    const expected = createHmac('sha256', edgeSecret).update(parts.slice(0, 3).join(':')).digest('hex');
    const ageS = this.clock.now() / 1000 - Number(seconds);
    const signatureValid = timingSafeEqual(digest(expected), digest(signature));
    return signatureValid && ageS <= MAX_TOKEN_AGE_S && ageS >= -MAX_TOKEN_LEAD_S
      ? { role: 'edge', edgeAgentId }
      : undefined;
  }
}
