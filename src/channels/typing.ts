import type { LogTail } from '../conversation/log/log-tail';
import { type Clock, within } from '../runtime/clock';
import { KeyedQueue } from '../runtime/keyed-queue';
import { RecentMap } from '../runtime/recent-map';
import type { Channel } from './channel';

const LIMITS = { atOnce: 64, waiting: 10_000, restMs: 500 };
/** Messengers show an indicator for five seconds or more. */
const REPEAT_MS = 4000;
/** A bubble clears the indicator. Wait this long to show it again, in case the turn is about to end. */
const RESUME_MS = 500;
/** A turn that waits for its review can be logged after the one that is working. */
const TURN_EVENTS_SEARCHED = 16;

/** Keeps one channel's typing indicator on in each conversation whose turn is working. */
export class Typing {
  private readonly queue: KeyedQueue;
  private readonly notBefore = new RecentMap<string, number>(LIMITS.waiting);

  constructor(
    private readonly channel: Channel,
    private readonly tail: LogTail,
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
  ) {
    // An indicator is a courtesy, so a failure is not worth a retry.
    this.queue = new KeyedQueue(LIMITS, clock, signal, (id) => this.refresh(id).catch(() => undefined));
  }

  /** The conversation's log has grown. */
  check(id: string): void {
    this.queue.add(id);
  }

  bubbleSent(id: string): void {
    this.notBefore.set(id, this.clock.now() + RESUME_MS);
  }

  private async refresh(id: string): Promise<void> {
    if (this.channel.connectedSince && this.channel.connectedSince(id) === undefined) return;
    const turns = (await this.tail.last(id, ['turn'], TURN_EVENTS_SEARCHED)).reverse();
    const states = new Map(turns.map(({ turn_id, state }) => [turn_id, state]));
    if (![...states.values()].includes('working')) return void this.notBefore.delete(id);
    this.queue.add(id);
    if (this.clock.now() < (this.notBefore.get(id) ?? 0)) return;
    this.notBefore.set(id, this.clock.now() + REPEAT_MS);
    await within(this.clock, REPEAT_MS, Promise.resolve(this.channel.typing?.(id, this.signal)));
  }
}
