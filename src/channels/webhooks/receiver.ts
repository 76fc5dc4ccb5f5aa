import { createHmac, randomUUID } from 'node:crypto';
import type { LoggedEvent } from '../../conversation/log/log-events';
import { type Clock, withDeadline } from '../../runtime/clock';
import { fetchWithProxy } from '../../runtime/proxy';

const TIMEOUT_MS = 15_000;

export const BAD_SECRET =
  'WEBHOOK_SECRET must be whsec_ and then base64. To make one: echo whsec_$(openssl rand -base64 32)';

export interface Failure {
  /** `refused`: a 4xx or a redirect. `busy`: it asks us to come back later. `failed`: a 5xx, or no answer. */
  readonly kind: 'refused' | 'busy' | 'failed';
  /** It names only the host, as the rest of the URL may be a secret. */
  readonly cause: string;
}

/** The other end of `WEBHOOK_URL`. Each call is one attempt, signed as Standard Webhooks says. */
export class Receiver {
  readonly host: string;

  private constructor(
    private readonly url: string,
    private readonly key: Buffer,
    private readonly clock: Clock,
  ) {
    this.host = new URL(url).host;
  }

  /** Undefined if the secret is missing or malformed. */
  static at(url: string, secret: string | undefined, clock: Clock): Receiver | undefined {
    const key = /^(?:whsec_)?([a-zA-Z\d+/]{4,}={0,2})$/.exec(secret ?? '')?.[1];
    return key === undefined ? undefined : new Receiver(url, Buffer.from(key, 'base64'), clock);
  }

  send(event: LoggedEvent, signal: AbortSignal): Promise<Failure | undefined> {
    // The id includes the time, because a new database reuses cursors.
    return this.post(`msg_${event.cursor}_${Date.parse(event.at)}`, event, signal);
  }

  ping(signal?: AbortSignal): Promise<Failure | undefined> {
    const at = new Date(this.clock.now()).toISOString();
    return this.post(`msg_${randomUUID()}`, { type: 'ping', at }, signal);
  }

  private post(id: string, event: object, stop?: AbortSignal): Promise<Failure | undefined> {
    const [body, timestamp] = [JSON.stringify(event), Math.floor(this.clock.now() / 1000)];
    const signature = createHmac('sha256', this.key).update(`${id}.${timestamp}.${body}`).digest('base64');
    const headers = {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': `${timestamp}`,
      'webhook-signature': `v1,${signature}`,
    };
    const request = { method: 'POST', headers, body, redirect: 'manual' } as const;
    return withDeadline(this.clock, TIMEOUT_MS, (signal) => this.attempt(request, signal), stop);
  }

  private async attempt(request: RequestInit, signal: AbortSignal): Promise<Failure | undefined> {
    try {
      const response = await fetchWithProxy(this.url, { ...request, signal });
      await response.body?.cancel().catch(() => undefined);
      return response.ok ? undefined : this.failureFor(response.status);
    } catch (error) {
      const { code = 'no connection' } = ((error as Error).cause ?? {}) as { code?: string };
      const reason = signal.aborted ? `${TIMEOUT_MS / 1000} s passed` : code;
      return {
        kind: 'failed',
        cause: `${this.host} did not answer (${reason}). Start it, or check WEBHOOK_URL`,
      };
    }
  }

  private failureFor(status: number): Failure {
    const cause = `${this.host} answered ${status}`;
    if ([408, 429, 503].includes(status)) return { kind: 'busy', cause };
    if (status >= 500) return { kind: 'failed', cause: `${cause}. See its log, and check WEBHOOK_SECRET` };
    return { kind: 'refused', cause: `${cause}. Check WEBHOOK_SECRET and WEBHOOK_URL` };
  }
}
