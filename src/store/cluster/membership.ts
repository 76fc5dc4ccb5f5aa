import { Client } from 'pg';
import { type Clock, sleep } from '../../runtime/clock';
import { type Log, causeOf } from '../../runtime/log';
import { connectionTo, setTimeouts } from '../postgres';
import type { PostgresTarget } from '../postgres-target';

const HEARTBEAT_MS = 1000;
/** An instance that sends no heartbeat for this long loses its leases. */
const LIFETIME_MS = 6000;
/** An instance treats its leases as lost this much earlier than the others do. */
const MARGIN_MS = 1000;

/** Long enough for all instances to come back from an outage, and each to load its own conversations again. */
const SETTLING_MS = 4000;

const EXPIRY = `now() + interval '${LIFETIME_MS} milliseconds'`;

export interface MembershipListener {
  notified(payload: string): void;
  /** @param reconnected notifications may have been missed. */
  beat(reconnected: boolean): void;
  lapsed(): void;
}

/**
 * This instance's row in `instances`, kept alive over a connection of its own, which also listens for
 * notifications. A row that has expired is never revived: the instance joins again under a new id.
 */
export class Membership {
  private id: number | undefined;
  /** The id of its expired row, which is deleted when it registers again. */
  private formerId: number | undefined;
  private settledAt = 0;
  private oldest = false;
  private validUntil = 0;
  private client: Client | undefined;
  private down = false;
  private leaving = false;
  private pause = new AbortController();
  private beating: Promise<void> | undefined;

  constructor(
    private readonly target: PostgresTarget,
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly listener: MembershipListener,
  ) {}

  /** Undefined while this instance cannot be sure that the others count it as alive. */
  get current(): number | undefined {
    return this.clock.now() < this.validUntil ? this.id : undefined;
  }

  /** The oldest live instance leads. */
  get leads(): boolean {
    return this.oldest && this.current !== undefined;
  }

  /** True just after an outage, while other instances may also be reconnecting. */
  get settling(): boolean {
    return this.clock.now() < this.settledAt;
  }

  async join(): Promise<void> {
    await this.beat();
    this.beating = this.keepBeating();
  }

  /** Brings the next heartbeat forward. */
  beatNow(): void {
    this.pause.abort();
  }

  /** Deleting the instance's row deletes its leases, so that others can take over at once. */
  async leave(): Promise<void> {
    this.leaving = true;
    this.pause.abort();
    await this.beating;
    this.validUntil = 0;
    const deregister = `delete from instances where id = $1 returning pg_notify('${this.target.channel}', '{"kind":"left"}')`;
    await this.client?.query(deregister, [this.id]).catch(() => undefined);
    await this.client?.end();
  }

  private async keepBeating(): Promise<void> {
    for (;;) {
      await sleep(this.clock, HEARTBEAT_MS, this.pause.signal);
      if (this.leaving) return;
      this.pause = new AbortController();
      if (this.current === undefined) this.lapse();
      await this.beat().catch((error: unknown) => {
        if (!this.down) this.log.error({ cause: causeOf(error) }, 'The database cannot be reached');
        this.down = true;
        void this.client?.end();
        this.client = undefined;
      });
    }
  }

  private async beat(): Promise<void> {
    const reconnected = !this.client;
    const client = this.client ?? (await this.connect());
    const sentAt = this.clock.now();
    const renewal = `update instances set expires_at = ${EXPIRY} where id = $1 and expires_at > now()`;
    const renewed = (await client.query(renewal, [this.id])).rowCount === 1;
    // After a late renewal it registers again, because a lease that was once invalid must stay invalid.
    if (!renewed || this.current === undefined) await this.register(client);
    this.validUntil = sentAt + LIFETIME_MS - MARGIN_MS;
    const { rows } = await client.query<{ id: number }>(
      'select min(id) as id from instances where expires_at > now()',
    );
    this.oldest = rows[0]?.id === this.id;
    if (this.down) this.log.info({}, 'The database can be reached again');
    this.down = false;
    this.listener.beat(reconnected);
  }

  private async register(client: Client): Promise<void> {
    this.lapse();
    const { rows } = await client.query<{ id: number }>(
      `with former as (delete from instances where id = $1)
       insert into instances (expires_at) values (${EXPIRY}) returning id`,
      [this.formerId],
    );
    this.id = rows[0]?.id;
    if (this.formerId !== undefined) this.settledAt = this.clock.now() + SETTLING_MS;
  }

  private lapse(): void {
    if (this.id === undefined) return;
    this.log.warn({}, 'This instance was out of touch for too long, and has given up its conversations');
    this.formerId = this.id;
    this.id = undefined;
    this.oldest = false;
    this.listener.lapsed();
  }

  private async connect(): Promise<Client> {
    const client = (this.client = new Client({
      ...connectionTo(this.target.url),
      query_timeout: 2 * HEARTBEAT_MS,
    }));
    // The next heartbeat fails, and reports it.
    client.on('error', () => undefined);
    client.on('notification', ({ payload }) => this.listener.notified(payload ?? ''));
    await client.connect();
    await setTimeouts(client);
    await client.query(`listen ${this.target.channel}`);
    return client;
  }
}
