import { once } from 'node:events';
import { type Server, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import type { LoggedEvent } from '../../src/conversation/log/log-events';
import type { Page } from '../../src/conversation/log/log-feed';
import { until } from './peer';
import type { TestServer } from './test-server';

export const WEBHOOK_SECRET = `whsec_${Buffer.from('a secret of at least 24 bytes').toString('base64')}`;

type Received = LoggedEvent | { type: 'ping' };

/** Verifies each request with the `standardwebhooks` library, and answers 400 if that fails. */
export class WebhookReceiver {
  readonly requests: { id: string; event: Received; status: number }[] = [];
  answer: (event: Received) => number | Promise<number> = () => 204;
  port = 0;
  /** How many requests failed the verification. */
  forged = 0;

  private readonly server: Server = createServer((request, response) => {
    const headers = request.headers as Record<string, string>;
    void buffer(request)
      .then(async (body) => {
        const event = new Webhook(WEBHOOK_SECRET).verify(body, headers) as Received;
        const status = await this.answer(event);
        this.requests.push({ id: headers['webhook-id']!, event, status });
        return status;
      })
      .catch(() => (this.forged++, 400))
      .then((status) => response.writeHead(status).end());
  });

  get env() {
    return { WEBHOOK_URL: `http://127.0.0.1:${this.port}/path-secret?key=query-secret`, WEBHOOK_SECRET };
  }

  /** What it has taken, each `webhook-id` once. */
  get events() {
    const taken = this.requests.filter(({ status, event }) => status < 300 && event.type !== 'ping');
    return [...new Map(taken.map(({ id, event }) => [id, event as LoggedEvent])).values()];
  }

  async listen() {
    await once(this.server.listen(this.port, '127.0.0.1'), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
    return this;
  }

  async close() {
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
  }

  /** Waits until it has the log's events, and checks that they are as logged and in order in each conversation. */
  async expectAllOf(
    server: Pick<TestServer, 'request'>,
    except: (event: LoggedEvent) => boolean = () => false,
  ) {
    const logged: LoggedEvent[] = [];
    for (let after = -1; after !== (logged.at(-1)?.cursor ?? 0);) {
      after = logged.at(-1)?.cursor ?? 0;
      logged.push(...(await server.request<Page>('GET', `/v1/events?after=${after}`)).body.events);
    }
    const due = logged.filter(
      (event) => /^(bubble|turn|approval|handover)$/.test(event.type) && !except(event),
    );
    expect(due).not.toEqual([]);
    await until(() => this.events.length >= due.length);
    const grouped = (events: LoggedEvent[]) =>
      events.toSorted((a, b) => a.conversation_id!.localeCompare(b.conversation_id!));
    const lines = (events: LoggedEvent[]) => grouped(events).map((event) => JSON.stringify(event));
    expect(lines(this.events)).toEqual(lines(due));
  }
}
