import { setTimeout as sleep } from 'node:timers/promises';
import type { Random } from '../support/random';
import type { ServerProcess } from '../support/server-process';

const REQUEST_TIMEOUT_MS = 3000;
const RETRY_AFTER_MS = 100;

/** A load balancer with no sticky sessions, and a client that tries again until it has an answer. */
export class Balancer {
  readonly servers = new Set<ServerProcess>();
  readonly faults: string[] = [];

  constructor(
    private readonly random: Random,
    private readonly stop: AbortSignal,
  ) {}

  async request<Body>(method: string, path: string, body?: object, expected = [200, 202]) {
    for (;;) {
      const server = this.servers.size > 0 ? this.random.pick([...this.servers]) : undefined;
      const response = await server
        ?.request<Body>(method, path, body, { signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) })
        .catch(() => undefined);
      if (response && expected.includes(response.status)) return response.body;
      if (response && response.status !== 503) this.faults.push(`${method} ${path}: ${response.text}`);
      await sleep(RETRY_AFTER_MS, undefined, { signal: this.stop });
    }
  }
}
