import { randomUUID } from 'node:crypto';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Clock, sleep } from '../../runtime/clock';
import { Cluster } from '../../store/cluster/cluster';
import { SOLE_INSTANCE } from '../../store/cluster/sole-instance';
import type { Command } from '../commands';
import type { PostResult, InboundEvent } from '../inbound-event';

const MAX_KEPT_STOPS = 10_000;
const MAX_KEPT_MS = 3_600_000;
/** Far shorter than an owner's wait before a reload, so that the stop is in the inbox before its turn carries on. */
const RETRY_AFTER_MS = 200;

interface Kept {
  readonly conversationId: string;
  readonly event: InboundEvent & { readonly keptSince: number };
}

/**
 * Cancels and pauses that got a 503 where instances share the database. The instance that took one may not own its
 * conversation, or may not by the time the database is back, so it keeps sending the stop to whichever does.
 */
@Injectable()
export class KeptStops implements OnModuleDestroy {
  private readonly unsent = new Set<Kept>();
  private readonly closing = new AbortController();
  private unanswered = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly clock: Clock,
  ) {}

  /** @param keptSince when it arrived. */
  keep(conversationId: string, event: InboundEvent, keptSince: number): void {
    if (this.cluster === SOLE_INSTANCE || this.unsent.size + this.unanswered >= MAX_KEPT_STOPS) return;
    // With an id it is taken once, however often it is sent.
    this.enqueue({ conversationId, event: { ...event, id: event.id ?? randomUUID(), keptSince } });
  }

  onModuleDestroy(): void {
    this.closing.abort();
  }

  private enqueue(kept: Kept): void {
    if (this.unsent.add(kept).size === 1) void this.sendAll();
  }

  /** Runs for as long as any is unsent. */
  private async sendAll(): Promise<void> {
    for (const kept of this.unsent) {
      do await sleep(this.clock, 0, this.closing.signal);
      while (this.wanted(kept) && !(await this.send(kept)));
      this.unsent.delete(kept);
    }
  }

  private wanted({ event }: Kept): boolean {
    return !this.closing.signal.aborted && this.clock.now() - event.keptSince < MAX_KEPT_MS;
  }

  private async send(kept: Kept): Promise<boolean> {
    const command: Command = { kind: 'post', posting: kept.event };
    const sent = await this.cluster.send(kept.conversationId, JSON.stringify(command)).catch(() => undefined);
    if (sent) void this.awaitAnswer(kept, sent.reply);
    else await sleep(this.clock, RETRY_AFTER_MS, this.closing.signal);
    return sent !== undefined;
  }

  private async awaitAnswer(kept: Kept, reply: Promise<string | undefined>): Promise<void> {
    this.unanswered += 1;
    const json = await reply;
    const failed = !json || (JSON.parse(json) as { result?: PostResult }).result?.kind === 'unavailable';
    // A signal of its own for each wait: thousands of listeners on `closing` would trip Node's leak warning.
    if (failed) await sleep(this.clock, RETRY_AFTER_MS, AbortSignal.any([this.closing.signal]));
    this.unanswered -= 1;
    if (failed) this.enqueue({ ...kept });
  }
}
