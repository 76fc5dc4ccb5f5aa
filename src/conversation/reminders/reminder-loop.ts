import { setMaxListeners } from 'node:events';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { retryDelayMs } from '../../runtime/back-off';
import { Clock, sleep } from '../../runtime/clock';
import { Log, causeOf } from '../../runtime/log';
import { ReminderStore } from '../../skills/built-in/lists/reminder-store';
import { ReminderSender } from './reminder-sender';

/** Nothing announces a reminder that another instance added, or a change of the system clock. */
const MAX_SLEEP_MS = 1000;
const MAX_REMINDERS_PER_QUERY = 100;
const MAX_CONVERSATIONS_SERVED = 1000;
const RETRY = { firstMs: 1000, longestMs: 30_000 };

/**
 * Sleeps until the earliest reminder is due. Each conversation is then served on its own, and left out of the
 * search meanwhile, so that one that is slow or failing holds up no other.
 */
@Injectable()
export class ReminderLoop implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly serving = new Set<string>();
  private readonly stop = new AbortController();
  private wake = new AbortController();

  constructor(
    private readonly reminders: ReminderStore,
    private readonly sender: ReminderSender,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    setMaxListeners(MAX_CONVERSATIONS_SERVED + 1, this.stop.signal);
  }

  onApplicationBootstrap(): void {
    const stopListening = this.reminders.onReminderAdded(() => this.wake.abort());
    void this.run().finally(stopListening);
  }

  /** A reminder already handed to its conversation is still stored. The others are sent after the next start. */
  onModuleDestroy(): void {
    this.stop.abort();
    this.wake.abort();
  }

  private async run(): Promise<void> {
    while (!this.stop.signal.aborted) {
      this.wake = new AbortController();
      const nextAt = await this.serveDue().catch((error: unknown) => {
        this.warn({ cause: causeOf(error) }, 'Reminders could not be read');
        return Infinity;
      });
      await sleep(this.clock, Math.min(nextAt - this.clock.now(), MAX_SLEEP_MS), this.wake.signal);
      // SQLite answers without yielding, so a backlog would otherwise keep requests waiting until it is gone.
      await sleep(this.clock, 0, this.stop.signal);
    }
  }

  /** Starts sending to each conversation that has a reminder due. @returns when to look again. */
  private async serveDue(): Promise<number> {
    const soonest = await this.reminders.soonestDue(MAX_REMINDERS_PER_QUERY, [...this.serving]);
    for (const { conversation_id, due_at } of soonest) {
      if (due_at > this.clock.now()) return due_at;
      if (this.serving.size >= MAX_CONVERSATIONS_SERVED) return Infinity;
      if (!this.serving.has(conversation_id)) void this.serve(conversation_id);
    }
    return soonest.length === MAX_REMINDERS_PER_QUERY ? this.clock.now() : Infinity;
  }

  private async serve(conversation: string): Promise<void> {
    this.serving.add(conversation);
    for (let attempt = 0; !this.stop.signal.aborted; attempt++) {
      const cause = await this.sendAll(conversation).catch(causeOf);
      if (cause === undefined) break;
      const retryMs = retryDelayMs(attempt, RETRY);
      // One failure is usual: another instance may own the conversation, and be sending the reminder itself.
      if (attempt > 0) this.warn({ conversation, cause, retryMs }, 'A reminder could not be sent yet');
      await sleep(this.clock, retryMs, this.stop.signal);
    }
    this.serving.delete(conversation);
    this.wake.abort();
  }

  /** @returns why it had to stop, if some are still due. */
  private async sendAll(conversation: string): Promise<string | undefined> {
    while (!this.stop.signal.aborted) {
      const outcome = await this.sender.sendNext(conversation);
      if (outcome !== 'sent') return outcome === 'none_due' ? undefined : outcome.reason;
      await sleep(this.clock, 0, this.stop.signal);
    }
    return undefined;
  }

  private warn(fields: object, message: string): void {
    if (!this.stop.signal.aborted) this.log.warn(fields, message);
  }
}
