const WINDOW_MS = 60_000;

/** A token bucket that holds one minute's messages and refills evenly. */
export class MessageRate {
  private tokens: number;
  private at = 0;

  constructor(readonly perMinute: number) {
    this.tokens = perMinute;
  }

  /** Counts a message. @returns 0, or how long to wait if it is one too many. */
  admit(now: number): number {
    const perMs = this.perMinute / WINDOW_MS;
    this.tokens = Math.min(this.perMinute, this.tokens + Math.max(0, now - this.at) * perMs);
    this.at = now;
    if (this.tokens < 1) return Math.ceil((1 - this.tokens) / perMs);
    this.tokens -= 1;
    return 0;
  }
}
