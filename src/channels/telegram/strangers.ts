import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { sentencesOf } from '../../agent/profile';
import { Profiles } from '../../agent/profiles';
import { Clock, sleep } from '../../runtime/clock';
import { Log, causeOf } from '../../runtime/log';
import { Bookmarks } from '../../store/bookmarks';
import { type Address, isGroup } from './address';
import { BotApi } from './bot-api';
import { SendRate } from './send-rate';

/** Strangers are hashed into this many bookmarks, so that they cannot fill the database. */
const SLOTS = 10_000;
const MAX_BEING_TOLD = 100;

/** Tells someone who is not in `TELEGRAM_ALLOW` their id, once. They get no conversation, so this needs no outbox. */
@Injectable()
export class Strangers {
  private readonly beingTold = new Set<number>();

  constructor(
    private readonly bot: BotApi,
    private readonly rate: SendRate,
    private readonly bookmarks: Bookmarks,
    private readonly profiles: Profiles,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** Never rejects. If it fails, their next message tries again. */
  async tell(user: number, { chat, topic }: Address, signal: AbortSignal): Promise<void> {
    const fingerprint = createHash('sha256').update(`${chat}:${user}`).digest().readUIntBE(0, 6);
    if (this.beingTold.has(fingerprint) || this.beingTold.size >= MAX_BEING_TOLD) return;
    this.beingTold.add(fingerprint);
    const slot = `telegram.stranger.${fingerprint % SLOTS}` as const;
    const key = isGroup(chat) ? 'telegram_private_group' : 'telegram_private';
    const text = sentencesOf(this.profiles.base).say(key, { user, chat });
    try {
      if ((await this.bookmarks.get(slot)) === fingerprint) return;
      for (let waitMs; !signal.aborted && (waitMs = this.rate.take(chat)) > 0;)
        await sleep(this.clock, waitMs, signal);
      const sent = await this.bot.call(
        (api, over) => api.sendMessage(chat, text, { message_thread_id: topic }, over),
        signal,
      );
      if (sent.kind === 'limited') this.rate.hold(chat, sent.retryAfterMs ?? 0);
      if (sent.kind !== 'ok') return;
      await this.bookmarks.set(slot, fingerprint);
      this.log.info({ user, chat }, 'Someone who is not in TELEGRAM_ALLOW wrote, and was told their id');
    } catch (error) {
      this.log.debug({ cause: causeOf(error) }, 'A stranger could not be looked up or remembered');
    } finally {
      this.beingTold.delete(fingerprint);
    }
  }
}
