import { setMaxListeners } from 'node:events';
import { Injectable } from '@nestjs/common';
import type { Update } from 'grammy/types';
import { retryDelayMs } from '../../runtime/back-off';
import { Clock, sleep } from '../../runtime/clock';
import { isBug } from '../../runtime/fault-boundary';
import { Log, causeOf } from '../../runtime/log';
import { ServiceHealth } from '../../runtime/service-health';
import { Bookmarks } from '../../store/bookmarks';
import { WriteProbe } from '../../store/write-probe';
import { BotApi, type Failure, type Me, type Outcome } from './bot-api';
import { Updates } from './updates';

const LONG_POLL_S = 25;
const POLL_TIMEOUT_MS = (LONG_POLL_S + 10) * 1000;
const UPDATE_TYPES = ['message', 'edited_message', 'callback_query'] as const;
const POLL_RETRY = { firstMs: 250, longestMs: 15_000 };
/** For a server that does not hold a poll open. */
const REST_AFTER_EMPTY_POLL_MS = 100;
const STORE_RETRY = { firstMs: 250, longestMs: 2000 };
/** Attempts count only while the database is up. These outlast the takeover of a dead instance's conversation. */
const MAX_STORE_ATTEMPTS = 10;

type State = 'standby' | 'connecting' | 'unreachable' | 'rejected' | 'conflict';

/** Long polling. Asking for later updates makes Telegram forget the earlier ones, so each is stored first. */
@Injectable()
export class Poller {
  readonly health: ServiceHealth<State>;
  /** Set while this instance polls, and Telegram takes its token. */
  connectedSince: number | undefined;

  constructor(
    private readonly bot: BotApi,
    private readonly updates: Updates,
    private readonly bookmarks: Bookmarks,
    private readonly probe: WriteProbe,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.health = new ServiceHealth<State>('Telegram', log, 'standby');
  }

  /** Polls until `signal` aborts. @param onConnect is called whenever sending becomes possible. */
  async run(signal: AbortSignal, onConnect: () => void): Promise<void> {
    setMaxListeners(0, signal);
    this.health.state = 'connecting';
    for (let failures = 0; !signal.aborted; failures++) {
      const me = await this.bot.me(signal);
      if (me.kind === 'ok') await this.pollAs(me.result, signal, onConnect);
      else await this.backOff(me, failures, signal);
    }
    this.connectedSince = undefined;
    this.health.state = 'standby';
  }

  private async pollAs(me: Me, signal: AbortSignal, onConnect: () => void): Promise<void> {
    this.log.info({ bot: `@${me.username}` }, 'Polling Telegram');
    // If this bookmark cannot be read or written, the updates that Telegram repeats are still known by their ids.
    const bookmark = `telegram.offset.${me.id}` as const;
    let offset = await this.bookmarks.get(bookmark).catch(() => 0);
    for (let failures = 0; !signal.aborted;) {
      const polled = await this.poll(offset, signal);
      if (this.connectedSince === undefined && (polled.kind === 'ok' || polled.kind === 'conflict')) {
        this.connectedSince = this.clock.now();
        onConnect();
      }
      if (polled.kind !== 'ok') {
        await this.backOff(polled, failures++, signal);
        continue;
      }
      failures = 0;
      this.health.worked();
      const before = offset;
      for (const update of polled.result) {
        if (!(await this.store(update, me, signal))) return;
        // Do not keep the highest id: after a week with no updates, Telegram may restart from a lower one.
        offset = update.update_id + 1;
        await this.bookmarks.set(bookmark, offset).catch(() => undefined);
      }
      if (offset === before) await sleep(this.clock, REST_AFTER_EMPTY_POLL_MS, signal);
    }
  }

  private poll(offset: number, signal: AbortSignal): Promise<Outcome<Update[]>> {
    // A short poll shows at once that Telegram is there. Only a long one shows that a conflict is over.
    const timeout = this.connectedSince === undefined ? 0 : LONG_POLL_S;
    const query = { offset, timeout, allowed_updates: UPDATE_TYPES };
    const numbered = ({ update_id }: Update): boolean => Number.isSafeInteger(update_id);
    return this.bot.call(
      async (api, over) => (await api.getUpdates(query, over)).filter(numbered),
      signal,
      POLL_TIMEOUT_MS,
    );
  }

  private async backOff(
    { kind, cause, retryAfterMs }: Failure,
    failures: number,
    signal: AbortSignal,
  ): Promise<void> {
    if (signal.aborted) return;
    if (kind !== 'limited') this.health.failed(kind === 'refused' ? 'rejected' : kind, cause);
    if (kind !== 'limited' && kind !== 'conflict') this.connectedSince = undefined;
    await sleep(this.clock, retryAfterMs ?? retryDelayMs(failures, POLL_RETRY), signal);
  }

  /** Waits out an outage of the database, but one bad update does not hold up the rest. @returns false if stopped. */
  private async store(update: Update, me: Me, signal: AbortSignal): Promise<boolean> {
    for (let attempt = 0, left = MAX_STORE_ATTEMPTS; !signal.aborted; attempt++) {
      let cause: string;
      try {
        const result = await this.updates.take(update, me, signal);
        if (result?.kind !== 'unavailable') return true;
        cause = result.reason;
      } catch (error) {
        cause = causeOf(error);
        if (isBug(error)) left = 0;
      }
      left -= await this.probe.run().then(
        () => 1,
        () => 0,
      );
      if (left <= 0) {
        this.log.error({ update: update.update_id, cause }, 'An update from Telegram could not be taken');
        return true;
      }
      await sleep(this.clock, retryDelayMs(attempt, STORE_RETRY), signal);
    }
    return false;
  }
}
