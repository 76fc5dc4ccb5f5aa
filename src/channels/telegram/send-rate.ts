import { Injectable } from '@nestjs/common';
import { Clock } from '../../runtime/clock';
import { RecentMap } from '../../runtime/recent-map';
import { isGroup } from './address';

const GAP_IN_CHAT_MS = 1000;
const IN_GROUP = { count: 20, ms: 60_000 };
/** Telegram allows 30 a second. The margin is for network jitter. */
const IN_ALL = { count: 25, ms: 1000 };
const MAX_CHATS = 10_000;

/** Keeps sends within Telegram's limits. Only one instance sends, so memory is enough. */
@Injectable()
export class SendRate {
  private readonly chats = new RecentMap<number, { sentAt: number[]; heldUntil: number }>(MAX_CHATS);
  private sentAt: number[] = [];

  constructor(private readonly clock: Clock) {}

  /** @returns 0 if a message may go now, which counts it, or else how long to wait. */
  take(chat: number): number {
    const now = this.clock.now();
    const { sentAt = [], heldUntil = 0 } = this.chats.get(chat) ?? {};
    const freeAt = Math.max(
      heldUntil,
      (sentAt.at(-1) ?? -Infinity) + GAP_IN_CHAT_MS,
      isGroup(chat) ? (sentAt.at(-IN_GROUP.count) ?? -Infinity) + IN_GROUP.ms : 0,
      (this.sentAt.at(-IN_ALL.count) ?? -Infinity) + IN_ALL.ms,
    );
    if (freeAt > now) return freeAt - now;
    this.chats.set(chat, { sentAt: [...sentAt, now].slice(-IN_GROUP.count), heldUntil });
    this.sentAt = [...this.sentAt, now].slice(-IN_ALL.count);
    return 0;
  }

  /** Counts the chat's last message from now, when it is known to have arrived. @returns the least wait for the next. */
  arrived(chat: number): number {
    this.chats.get(chat)?.sentAt.splice(-1, 1, this.clock.now());
    return GAP_IN_CHAT_MS;
  }

  /** After a 429. */
  hold(chat: number, waitMs: number): void {
    this.chats.set(chat, {
      sentAt: this.chats.get(chat)?.sentAt ?? [],
      heldUntil: this.clock.now() + waitMs,
    });
  }

  isHeld(chat: number): boolean {
    return (this.chats.get(chat)?.heldUntil ?? 0) > this.clock.now();
  }
}
