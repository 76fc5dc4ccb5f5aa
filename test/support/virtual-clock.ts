import type { CancelTimer, Clock } from '../../src/runtime/clock';

interface Timer {
  readonly at: number;
  readonly run: () => void;
}

const MAX_TIMERS_PER_ADVANCE = 1_000_000;

/** Time that moves only when told to. It stops at each timer, and lets what that set off settle first. */
export class VirtualClock implements Clock {
  /** Soonest first; timers due together keep the order in which they were set. */
  private readonly timers: Timer[] = [];

  constructor(private time = Date.UTC(2027, 1, 3, 10, 18)) {}

  now() {
    return this.time;
  }

  after(delayMs: number, run: () => void): CancelTimer {
    const timer = { at: this.time + Math.max(0, delayMs), run };
    this.timers.splice(this.timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer);
    return () => {
      const index = this.timers.indexOf(timer);
      if (index >= 0) this.timers.splice(index, 1);
    };
  }

  /** Runs the next timer that is due by `limit`, and says whether there was one. */
  async step(limit = Infinity) {
    await settle();
    const timer = this.timers[0];
    if (!timer || timer.at > limit) return false;
    this.timers.shift();
    this.time = timer.at;
    timer.run();
    return true;
  }

  async advance(durationMs: number) {
    const end = this.time + durationMs;
    for (let count = 0; await this.step(end); count++) {
      if (count > MAX_TIMERS_PER_ADVANCE) throw new Error('Timers keep setting timers');
    }
    this.time = end;
  }
}

/** Waits until every promise that needs no I/O and no timer has run. */
export function settle() {
  return new Promise((resolve) => setImmediate(resolve));
}
