import type { InboundEvent, PostResult } from '../inbound-event';
import { blankState } from '../state/conversation-state';

const WINDOW_MS = 60_000;

/** What admission remembers of one conversation. It outlasts a reload. */
export class AdmissionState {
  /** Answers that are still being committed, by event id. */
  readonly answering = new Map<string, Promise<PostResult>>();
  /** Cancels and pauses that are not yet stored, and when each was said. They are applied again after a reload. */
  readonly unstoredStops = new Map<InboundEvent, number>();
  /** It gives the language to read events in while the conversation cannot be loaded. */
  lastLoaded = blankState();
  /** When the last event that ends a pause was taken. */
  wentOnAt = 0;

  /** A token bucket that holds one minute's messages and refills evenly. It starts full. */
  private tokens = Infinity;
  private filledAt = 0;

  /** @returns 0, or how long to wait if it is one too many. */
  countMessage(now: number, perMinute: number): number {
    const perMs = perMinute / WINDOW_MS;
    this.tokens = Math.min(perMinute, this.tokens + Math.max(0, now - this.filledAt) * perMs);
    this.filledAt = now;
    if (this.tokens < 1) return Math.ceil((1 - this.tokens) / perMs);
    this.tokens -= 1;
    return 0;
  }
}
