import type { ServerResponse } from 'node:http';
import type { Clock } from '../runtime/clock';

const MAX_STALL_MS = 30_000;
/** For all readers together. */
const MAX_UNSENT_BYTES = 64 * 2 ** 20;

/** Bounds what waits in memory for readers of the log. A reader that is closed can resume from its cursor. */
export class SlowReaders {
  /** A function that closes each stalled reader, longest stalled first. */
  private readonly stalled = new Set<() => void>();
  /** A page that many readers share is in memory once. */
  private readonly readersOf = new WeakMap<Buffer, number>();
  private unsentBytes = 0;

  constructor(private readonly clock: Clock) {}

  /**
   * Call it right after writing `page` to `response`.
   * @returns undefined if the socket took all of it, or else a promise that resolves when it has drained or closed.
   */
  watch(response: ServerResponse, page: Buffer): Promise<void> | undefined {
    if (response.writableLength === 0 || response.destroyed) return undefined;
    return new Promise((resolve) => {
      const release = (): void => {
        if (!this.stalled.delete(close)) return;
        this.count(page, -1);
        cancelTimer();
        response.off('close', release);
        resolve();
      };
      const close = (): void => {
        response.destroy();
        release();
      };
      const cancelTimer = this.clock.after(MAX_STALL_MS, close);
      this.stalled.add(close);
      this.count(page, 1);
      response.on('close', release);
      // An empty write's callback runs once the earlier writes are flushed. An ended response emits `close` instead.
      if (!response.writableEnded) response.write('', release);
      for (const closeOldest of this.stalled) {
        if (this.unsentBytes <= MAX_UNSENT_BYTES) break;
        closeOldest();
      }
    });
  }

  private count(page: Buffer, change: 1 | -1): void {
    const before = this.readersOf.get(page) ?? 0;
    this.readersOf.set(page, before + change);
    if (before === 0 || before + change === 0) this.unsentBytes += change * page.length;
  }
}
