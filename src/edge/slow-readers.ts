import type { ServerResponse } from 'node:http';
import type { Clock } from '../runtime/clock';

const MAX_STALL_MS = 30_000;
/** For all readers together. */
const MAX_UNSENT_BYTES = 64 * 2 ** 20;

/** Bounds what waits in memory for readers of the log. A reader that is closed can resume from its cursor. */
export class SlowReaders {
  /** What closes each, longest stalled first. */
  private readonly stalled = new Set<() => void>();
  private unsentBytes = 0;

  constructor(private readonly clock: Clock) {}

  /**
   * For a response that has just been given `bytes`.
   * @returns undefined if its socket took them all, or else a promise that it has taken them or been closed.
   */
  watch(response: ServerResponse, bytes: number): Promise<void> | undefined {
    if (response.writableLength === 0 || response.destroyed) return undefined;
    return new Promise((resolve) => {
      const release = (): void => {
        if (!this.stalled.delete(close)) return;
        this.unsentBytes -= bytes;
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
      this.unsentBytes += bytes;
      response.on('close', release);
      // An empty write is called back once those before it have left. A response that has ended closes then.
      if (!response.writableEnded) response.write('', release);
      for (const closeOldest of this.stalled) {
        if (this.unsentBytes <= MAX_UNSENT_BYTES) break;
        closeOldest();
      }
    });
  }
}
