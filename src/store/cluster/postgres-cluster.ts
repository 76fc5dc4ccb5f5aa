import { randomUUID } from 'node:crypto';
import { type RawBuilder, sql } from 'kysely';
import { Changes } from '../../runtime/changes';
import { type Clock, within } from '../../runtime/clock';
import { type Log, causeOf } from '../../runtime/log';
import { parseJson } from '../../runtime/stored-json';
import type { Database } from '../database';
import { PREPARED } from '../postgres';
import type { PostgresTarget } from '../postgres-target';
import { shareNextRun } from '../share-next-run';
import { StorageError } from '../storage-error';
import type { Cluster, ClusterListener, ForwardedCommand, Lease } from './cluster';
import { type Claim, FencedStatements } from './fenced-statements';
import { findHorizon } from './horizon';
import { Membership } from './membership';

/** Long enough for a dead owner's lease to run out, and another instance to take its commands. */
const REPLY_WAIT_MS = 10_000;
const REPLY_POLL_MS = 1000;
const MAX_COMMANDS_PER_READ = 256;
const MAX_EARLY_REPLIES = 1024;
const MAX_TAKEOVERS_PER_BEAT = 2000;

/** `letter` means a forwarded command. Instances of other releases read these words, so they cannot change. */
type Notification =
  | { readonly kind: 'committed' | 'letter'; readonly conversation: string }
  | { readonly kind: 'reply'; readonly letter: number }
  | { readonly kind: 'left' };

/**
 * Coordinates instances through PostgreSQL alone: rows for leases and forwarded commands, its locks, and LISTEN/NOTIFY.
 * Every commit notifies every instance, and PostgreSQL commits notifying transactions one at a time, which limits scale.
 */
export class PostgresCluster implements Cluster {
  /** Concurrent callers share a query, so they use one connection between them. */
  readonly horizon = shareNextRun(() => findHorizon(this.db, this.target.locks.cursors));

  private readonly name = randomUUID();
  private readonly membership: Membership;
  private readonly fenced: FencedStatements;
  private readonly changes = new Changes();
  /** By conversation: the number of the lease that this instance holds. */
  private readonly held = new Map<string, number>();
  private readonly awaited = new Map<number, () => void>();
  /** Commands whose reply was announced before `awaitReply` began to listen, or was for another instance. */
  private readonly repliedEarly = new Set<number>();
  private listener: ClusterListener | undefined;
  private sweeping = false;

  constructor(
    private readonly target: PostgresTarget,
    private readonly db: Database,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.fenced = new FencedStatements(target.locks.cursors);
    this.membership = new Membership(target, clock, log, {
      notified: (payload) => this.notified(payload),
      beat: (reconnected) => {
        if (reconnected) this.listener?.committed(null);
        this.changes.notify();
        void this.sweep();
      },
      lapsed: () => {
        this.held.clear();
        this.listener?.lapsed();
        this.changes.notify();
      },
    });
  }

  async join(): Promise<this> {
    await this.membership.join();
    return this;
  }

  leave(): Promise<void> {
    this.listener = undefined;
    return this.membership.leave();
  }

  listen(listener: ClusterListener): void {
    this.listener = listener;
  }

  async acquire(id: string): Promise<Lease | null> {
    const instance = this.membership.current;
    if (instance === undefined) throw new StorageError('This instance is out of touch with the database');
    // A dead instance's leases go with its row, which `sweep` deletes.
    // Check before inserting: a conflict would lock the row, and so wait for the owner's transaction.
    const [row] = await this.rows<{ number: number }>(sql`
      insert into leases (conversation_id, instance) select ${id}::text, ${instance}::bigint
      where not exists (select from leases where conversation_id = ${id} and instance <> ${instance})
      on conflict (conversation_id) do update set number = excluded.number where leases.instance = excluded.instance
      returning number`);
    if (!row) return null;
    this.held.set(id, row.number);
    const notification = JSON.stringify({ kind: 'committed', conversation: id, from: this.name });
    const claim: Claim = [id, row.number, this.target.channel, notification];
    return {
      valid: () => this.membership.current === instance,
      fence: (onForwarded) => ({
        check: (transaction) => this.fenced.check(transaction, claim).then(onForwarded),
        commit: (db, commit) => this.fenced.commit(db, claim, commit).then(onForwarded),
      }),
      release: async () => {
        if (this.held.get(id) === row.number) this.held.delete(id);
        await this.rows(sql`delete from leases where conversation_id = ${id} and number = ${row.number}`);
      },
    };
  }

  async send(id: string, command: string): Promise<{ reply: Promise<string | undefined> }> {
    const [row] = await this.rows<{ id: number }>(sql`
      insert into inbox (conversation_id, command) values (${id}, ${command})
      returning id, ${this.notify({ kind: 'letter', conversation: id })}`);
    return { reply: this.awaitReply(row?.id ?? 0).catch(() => undefined) };
  }

  forwarded(id: string): Promise<ForwardedCommand[]> {
    return this.rows(sql`
      select id, command from inbox where conversation_id = ${id} and result is null
      order by id limit ${MAX_COMMANDS_PER_READ}`);
  }

  async reply(commandId: number, result: string): Promise<void> {
    await this.rows(sql`
      update inbox set result = ${result}, command = '' where id = ${commandId}
      returning ${this.notify({ kind: 'reply', letter: commandId })}`);
  }

  async lead(job: (signal: AbortSignal) => Promise<void>, stop: AbortSignal): Promise<void> {
    stop.addEventListener('abort', () => this.changes.notify());
    const leading = (): boolean => this.membership.leads && !stop.aborted;
    while (!stop.aborted) {
      await this.changes.until(() => leading() || stop.aborted);
      if (!leading()) continue;
      const term = new AbortController();
      await Promise.all([job(term.signal), this.changes.until(() => !leading()).then(() => term.abort())]);
    }
  }

  private async awaitReply(commandId: number): Promise<string | undefined> {
    const deadline = this.clock.now() + REPLY_WAIT_MS;
    const listen = (): Promise<void> => new Promise((resolve) => this.awaited.set(commandId, resolve));
    try {
      for (let replied = this.repliedEarly.has(commandId) ? Promise.resolve() : listen(); ;) {
        await within(this.clock, REPLY_POLL_MS, replied);
        replied = listen();
        // Past the deadline the command is deleted, so that one that got a 503 is not run much later.
        const late = this.clock.now() >= deadline;
        const [row] = await this.rows<{ result: string | null }>(sql`
          delete from inbox where id = ${commandId} and (result is not null or ${late}) returning result`);
        if (row || late) return row?.result ?? undefined;
      }
    } finally {
      this.awaited.delete(commandId);
    }
  }

  /** Deletes dead instances, and resumes conversations that they left or whose notification was lost. */
  private async sweep(): Promise<void> {
    if (this.sweeping || !this.listener) return;
    this.sweeping = true;
    try {
      await this.rows(sql`
        with abandoned as (delete from inbox where sent_at < now() - ${3 * REPLY_WAIT_MS} * interval '1 millisecond')
        delete from instances where id in (select id from instances where expires_at < now() for update skip locked)`);
      // After an outage a turn's last owner gets it back first: only that one knows of a "stop" that was not stored.
      const unattended = await this.rows<{ id: string }>(sql`
        select id from conversations where busy = 1 and not ${this.membership.settling}
          and not exists (select from leases where conversation_id = id)
        union
        select conversation_id from inbox left join leases using (conversation_id)
        where result is null and (instance is null or instance = ${this.membership.current ?? 0})
        limit ${MAX_TAKEOVERS_PER_BEAT}`);
      for (const { id } of unattended) this.resume(id);
    } catch (error) {
      this.log.debug({ cause: causeOf(error) }, 'Looking for abandoned conversations failed');
    } finally {
      this.sweeping = false;
    }
  }

  private resume(id: string): void {
    this.listener?.needsResuming(id);
  }

  private notified(payload: string): void {
    // Anyone with access to the database can send on the channel.
    const notification = parseJson(payload) as (Notification & { from: string }) | null | undefined;
    if (notification?.kind === 'reply') this.replied(notification.letter);
    else if (notification?.kind === 'left') this.membership.beatNow();
    else if (notification?.kind === 'letter' && this.held.has(notification.conversation))
      this.resume(notification.conversation);
    else if (notification?.kind === 'committed' && notification.from !== this.name)
      this.listener?.committed(notification.conversation);
  }

  private replied(commandId: number): void {
    const wake = this.awaited.get(commandId);
    if (wake) return wake();
    if (this.repliedEarly.size >= MAX_EARLY_REPLIES) this.repliedEarly.clear();
    this.repliedEarly.add(commandId);
  }

  private notify(notification: Notification): RawBuilder<unknown> {
    return sql`pg_notify(${this.target.channel}, ${JSON.stringify({ ...notification, from: this.name })})`;
  }

  private async rows<Row>(query: RawBuilder<unknown>): Promise<Row[]> {
    return (await sql<Row>`${sql.raw(PREPARED)} ${query}`.execute(this.db)).rows;
  }
}
