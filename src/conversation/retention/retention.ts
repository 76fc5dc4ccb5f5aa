import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { ServerSettings } from '../../../config/settings/server';
import { Clock, sleep } from '../../runtime/clock';
import { Log, causeOf } from '../../runtime/log';
import { Expiry, type RowHeading } from '../../store/expiry';
import { Conversations } from '../conversations';
import { bubbleNumber } from '../delivery/pending-bubbles';
import type { LogEvent } from '../log/log-events';
import { LogFollower } from '../log/log-follower';
import { eventIn } from '../log/stored-event';
import type { Expired } from './forget';

const DAY_MS = 86_400_000;
const MAX_SWEEP_INTERVAL_MS = 3_600_000;
const MIN_SWEEP_INTERVAL_MS = 1000;
const SWEEPS_PER_RETENTION = 24;
const MAX_DAMAGED_ROWS_PASSED = 8;
/** More reflections than a conversation's state keeps, so that every expired one there is found. */
const MAX_REFLECTIONS_NAMED = 8;

/**
 * Carries out `RETENTION_DAYS`, on the instance that leads. The log says what is old. Its own rows go last, so
 * whatever a crash cuts short is found again by the next sweep.
 */
@Injectable()
export class Retention implements OnApplicationBootstrap {
  constructor(
    private readonly settings: ServerSettings,
    private readonly expiry: Expiry,
    private readonly conversations: Conversations,
    private readonly follower: LogFollower,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    const { retentionDays: days } = this.settings;
    if (days !== undefined) this.follower.lead((signal) => this.run(days * DAY_MS, signal));
  }

  private async run(retentionMs: number, signal: AbortSignal): Promise<void> {
    const intervalMs = Math.max(MIN_SWEEP_INTERVAL_MS, retentionMs / SWEEPS_PER_RETENTION);
    while (!signal.aborted) {
      await this.sweep(Math.floor(this.clock.now() - retentionMs), signal).catch((error: unknown) => {
        if (!signal.aborted) this.log.warn({ cause: causeOf(error) }, 'Old messages could not be looked for');
      });
      await sleep(this.clock, Math.min(intervalMs, MAX_SWEEP_INTERVAL_MS), signal);
    }
  }

  private async sweep(before: number, signal: AbortSignal): Promise<void> {
    let conversations = 0;
    /** Conversations whose old rows cannot go yet. Without this they would be tried again for each page. */
    const left = new Set<string>();
    for await (const rows of this.oldRows(null, before, signal)) {
      for (const id of new Set(rows.map((row) => row.conversation_id))) {
        if (left.has(id)) continue;
        const whole = await this.expire(id, before, signal).catch((error: unknown) => {
          signal.throwIfAborted();
          this.log.warn({ conversation: id, cause: causeOf(error) }, 'Old messages could not be erased yet');
        });
        if (whole) conversations += 1;
        else left.add(id);
      }
    }
    if (conversations + left.size === 0) return;
    await this.expiry.emptyWriteAheadLog();
    this.log.info({ conversations, unfinished: left.size }, 'Old messages were erased');
  }

  /** @returns whether all that is old has gone. */
  private async expire(id: string, before: number, signal: AbortSignal): Promise<boolean> {
    const all = await this.find(id, before, signal);
    if (!all) return false;
    const forgotten = await this.conversations.forget(id, all);
    if (!forgotten) return true;
    if ('kind' in forgotten) throw new Error(`The conversation is unavailable (${forgotten.reason})`);
    const openSince = forgotten.openSince ?? before;
    const through = (openSince < before ? await this.find(id, openSince, signal) : all)?.cursor;
    if (through === undefined) return false;

    for (let key: string | undefined = ''; key !== undefined;) {
      key = await this.expiry.deleteAnswers(id, through, key);
      await this.yieldToRequests(signal);
    }
    while (await this.expiry.deleteLog(id, through)) await this.yieldToRequests(signal);
    return through === all.cursor;
  }

  private async find(id: string, before: number, signal: AbortSignal): Promise<Expired | undefined> {
    let cursor = 0;
    let reflections: string[] = [];
    const lastOfType = new Map<string, number[]>();
    for await (const rows of this.oldRows(id, before, signal)) {
      for (const row of rows) {
        cursor = row.cursor;
        lastOfType.set(
          row.type,
          [cursor, ...(lastOfType.get(row.type) ?? [])].slice(0, MAX_DAMAGED_ROWS_PASSED),
        );
        const event = row.reflection === null ? undefined : eventIn({ type: row.type, data: row.reflection });
        if (event?.type !== 'reflection') continue;
        const { text } = event;
        reflections = [...reflections.filter((other) => other !== text), text].slice(-MAX_REFLECTIONS_NAMED);
      }
    }
    if (cursor === 0) return undefined;
    const [receipt, bubble] = [
      await this.firstSound('receipt', lastOfType),
      await this.firstSound('bubble', lastOfType),
    ];
    return {
      cursor,
      sequence: receipt?.type === 'receipt' ? receipt.receipt.sequence : 0,
      bubble: bubble?.type === 'bubble' ? bubbleNumber(bubble.bubble_id) : 0,
      reflections,
    };
  }

  /** A damaged row must not keep its conversation from ever expiring. */
  private async firstSound(
    type: string,
    cursors: ReadonlyMap<string, readonly number[]>,
  ): Promise<LogEvent | undefined> {
    for (const cursor of cursors.get(type) ?? []) {
      const event = eventIn({ type, data: (await this.expiry.dataAt(cursor)) ?? '' });
      if (event) return event;
    }
    return undefined;
  }

  /**
   * Page by page, until the rows are recent. One conversation's log is cut at its first recent row; the log of all is
   * read to the first page with nothing old. A row that a wrong clock dated in the future stops neither.
   */
  private async *oldRows(
    id: string | null,
    before: number,
    signal: AbortSignal,
  ): AsyncGenerator<RowHeading[]> {
    for (let after: number | undefined = 0; after !== undefined;) {
      await this.yieldToRequests(signal);
      const rows: RowHeading[] = await this.expiry.headings(id, after);
      const now = this.clock.now();
      const recent = rows.findIndex(({ at }) => at >= before && at <= now);
      const old = rows.filter(
        ({ at }, index) => at < before && (id === null || recent < 0 || index < recent),
      );
      yield old;
      after = recent < 0 || (id === null && old.length > 0) ? rows.at(-1)?.cursor : undefined;
    }
  }

  /** SQLite answers without yielding, so requests would otherwise wait for the whole sweep. */
  private async yieldToRequests(signal: AbortSignal): Promise<void> {
    await sleep(this.clock, 0, signal);
    signal.throwIfAborted();
  }
}
