import { retryDelayMs } from '../runtime/back-off';
import { type Clock, sleep } from '../runtime/clock';

/** A longer `Retry-After` fails the call but starts no pause, or later turns would fail without trying the server. */
export const MAX_PAUSE_MS = 120_000;
const OWN_PAUSE = { firstMs: 500, longestMs: 8000 };
/** Calls come back spread over this share of the pause, so the first finds out for the rest. */
const JITTER = 0.25;
/** The share of a turn's remaining time that it may spend in a pause. It needs the rest to answer. */
const MAX_WAIT_SHARE = 0.8;

/** One pause for all calls to a model whose server has asked for fewer. */
export class BackOff {
  private until = 0;
  private pauseMs = 0;
  private pausesInARow = 0;

  constructor(private readonly clock: Clock) {}

  get paused(): boolean {
    return this.clock.now() < this.until;
  }

  /** @param askedMs the server's `Retry-After`, or 0: then each pause in a row is twice the last. */
  pause(askedMs: number): void {
    if (askedMs > MAX_PAUSE_MS || (askedMs <= 0 && this.paused)) return;
    this.pauseMs = askedMs > 0 ? askedMs : retryDelayMs(this.pausesInARow, OWN_PAUSE);
    if (!this.paused) this.pausesInARow++;
    this.until = Math.max(this.until, this.clock.now() + this.pauseMs);
  }

  succeeded(): void {
    if (!this.paused) this.pausesInARow = 0;
  }

  /** @returns false, at once, when the pause would take up the caller's time. */
  async wait(timeLeftMs: number, signal: AbortSignal): Promise<boolean> {
    const latest = this.clock.now() + MAX_WAIT_SHARE * timeLeftMs;
    while (this.paused && !signal.aborted) {
      if (this.until > latest) return false;
      const jitterMs = Math.random() * Math.min(JITTER * this.pauseMs, latest - this.until);
      await sleep(this.clock, Math.ceil(this.until + jitterMs - this.clock.now()), signal);
    }
    return true;
  }
}
