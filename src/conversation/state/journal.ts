import type { ReflexInput, ReflexLimits } from '../../reflex';
import type { Clock } from '../../runtime/clock';
import { type EventRow, INPUT_ROW } from '../../store/conversation-store';
import type { Write } from '../../store/database';
import type { LogEvent } from '../log/log-events';

/** What the log holds for replay: each input, and the limits in force from each time it was loaded. */
export type ReplayRecord = ReflexInput | { readonly type: 'limits'; readonly limits: ReflexLimits };

/** Stores the rows and writes with a snapshot of the conversation, taken before its first await. */
export type Commit = (rows: readonly EventRow[], writes: readonly Write[]) => Promise<void>;

class Batch {
  readonly rows: EventRow[] = [];
  readonly writes: Write[] = [];
  scheduled = false;
  settle: (stored: boolean) => void = () => undefined;
  readonly stored = new Promise<boolean>((resolve) => (this.settle = resolve));
}

/**
 * A conversation changes in memory, synchronously, and its journal stores the changes behind it: in order,
 * one transaction at a time. Whatever must not get ahead of the disk, an acknowledgement or a skill, awaits
 * `committed`. After one failure nothing more is stored, so the disk always holds a consistent past state.
 */
export class Journal {
  private batch = new Batch();
  private last = Promise.resolve(true);
  private closed = false;

  constructor(
    private readonly clock: Clock,
    private readonly commit: Commit,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  append({ type, ...fields }: LogEvent): EventRow {
    void this.committed();
    return this.add(type, fields, this.clock.now());
  }

  /** Adds a replay record to the next commit. It starts no commit, as nobody waits for it. */
  note(record: ReplayRecord, at: number): void {
    this.add(INPUT_ROW, record, at);
  }

  /** Joins the next commit, without starting one. */
  include(write: Write): void {
    if (!this.closed) this.batch.writes.push(write);
  }

  /** Commits everything so far. @returns whether it was stored. */
  committed(): Promise<boolean> {
    // `last` becomes false too, or `drained` would report an earlier commit's success for changes that were dropped.
    if (this.closed) return (this.last = this.last.then(() => false));
    const { batch } = this;
    if (!batch.scheduled) {
      batch.scheduled = true;
      void this.last.then(() => this.flush(batch));
      this.last = batch.stored;
    }
    return batch.stored;
  }

  /** Waits for the commits already asked for, and asks for no other. @returns whether they were stored. */
  drained(): Promise<boolean> {
    return this.last;
  }

  /** A commit that is under way still finishes. No later one starts. */
  close(): void {
    this.closed = true;
  }

  private add(type: string, fields: object, at: number): EventRow {
    const row = { at, type, data: JSON.stringify(fields), cursor: 0 };
    if (!this.closed) this.batch.rows.push(row);
    return row;
  }

  private async flush(batch: Batch): Promise<void> {
    if (this.closed) {
      batch.settle(false);
      return;
    }
    this.batch = new Batch();
    try {
      await this.commit(batch.rows, batch.writes);
      batch.settle(true);
    } catch (error) {
      this.close();
      this.onFailure(error);
      batch.settle(false);
    }
  }
}
