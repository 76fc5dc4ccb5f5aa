import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Kysely } from 'kysely';
import { StorageError } from './storage-error';
import type { Tables, Write } from './tables';

const MAX_WRITES_PER_GROUP = 128;

interface Waiting {
  readonly write: Write;
  readonly resolve: () => void;
  readonly reject: (error: unknown) => void;
}

/**
 * Batches the writes of one turn of the event loop into one transaction, because committing is most of the cost of a
 * small write on SQLite. A write that fails does not fail the others.
 */
export class GroupCommit {
  private readonly waiting: Waiting[] = [];
  private flushing = false;

  constructor(private readonly db: Kysely<Tables>) {}

  /** `write` may be run a second time, after its first run has been rolled back. */
  run(write: Write): Promise<void> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ write, resolve, reject });
      if (!this.flushing) void this.flush();
    });
  }

  private async flush(): Promise<void> {
    this.flushing = true;
    while (this.waiting.length > 0) {
      await nextTurn();
      await this.store(this.waiting.splice(0, MAX_WRITES_PER_GROUP));
    }
    this.flushing = false;
  }

  private async store(group: readonly Waiting[]): Promise<void> {
    try {
      await this.db.transaction().execute(async (transaction) => {
        for (const { write } of group) await write(transaction);
      });
      for (const { resolve } of group) resolve();
    } catch (error) {
      if (group.length === 1 || isLocked(error)) for (const { reject } of group) reject(error);
      else for (const one of group) await this.store([one]);
    }
  }
}

/** Another process holds the lock. Retrying each write alone would not help, and each try blocks the server. */
function isLocked(error: unknown): boolean {
  return error instanceof StorageError && (error.cause as { code?: unknown }).code === 'SQLITE_BUSY';
}
