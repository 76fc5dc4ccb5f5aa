import { type Clock, sleep } from '../../runtime/clock';
import { Mailbox } from '../hosting/mailbox';

/** After this long with no event, readers get an empty page. A stream sends it as its heartbeat. */
const QUIET_MS = 15_000;

/** One of the two is called, once. */
export interface Reader<Result> {
  take(result: Result): void;
  fail(error: Error): void;
}

/** The readers that wait at one cursor of one log. */
interface Group<Result> {
  readonly readers: Set<Reader<Result>>;
  /** Makes it read again, or end if no reader is left. */
  wake: () => void;
}

/** Reads a log once for all the readers that wait at the same cursor. A null id means all conversations. */
export class SharedReads<Result extends { readonly page: { readonly cursor: number } }> {
  private readonly logs = new Map<string | null, Map<number, Group<Result>>>();
  /** Groups that are behind read one in each turn of the event loop, so that requests get in between. */
  private readonly catchingUp = new Mailbox(() => undefined);

  constructor(
    private readonly clock: Clock,
    private readonly read: (id: string | null, after: number) => Promise<Result>,
  ) {}

  /** @param behind the reader's last page was full. @returns what takes the reader out again. */
  join(id: string | null, after: number, reader: Reader<Result>, behind: boolean): () => void {
    const group = this.logs.get(id)?.get(after) ?? this.open(id, after, behind);
    group.readers.add(reader);
    return () => {
      if (group.readers.delete(reader) && group.readers.size === 0) group.wake();
    };
  }

  /** For a commit. @param id null wakes every reader. */
  wake(id: string | null): void {
    for (const key of id === null ? this.logs.keys() : [id, null])
      this.logs.get(key)?.forEach((group) => group.wake());
  }

  private open(id: string | null, after: number, behind: boolean): Group<Result> {
    const group: Group<Result> = { readers: new Set(), wake: () => undefined };
    const groups = this.logs.get(id) ?? new Map<number, Group<Result>>();
    this.logs.set(id, groups.set(after, group));
    void this.serve(id, after, group, behind);
    return group;
  }

  private async serve(
    id: string | null,
    after: number,
    group: Group<Result>,
    behind: boolean,
  ): Promise<void> {
    if (behind) await this.catchingUp.run(() => sleep(this.clock, 0));
    const time = { up: false };
    const isUp = (): boolean => time.up;
    const cancelTimer = this.clock.after(QUIET_MS, () => {
      time.up = true;
      group.wake();
    });
    let tell: (reader: Reader<Result>) => void;
    try {
      for (;;) {
        // Listening comes first, so that a commit during the read is not missed.
        const woken = new Promise<void>((resolve) => (group.wake = resolve));
        const result = await this.read(id, after);
        tell = (reader) => reader.take(result);
        if (result.page.cursor > after || isUp()) break;
        await woken;
        // After a heartbeat the readers join again, and that reads the log.
        if (group.readers.size === 0 || isUp()) break;
      }
    } catch (error) {
      tell = (reader) => reader.fail(error as Error);
    }
    cancelTimer();
    const groups = this.logs.get(id);
    groups?.delete(after);
    if (groups?.size === 0) this.logs.delete(id);
    for (const reader of group.readers) {
      try {
        tell(reader);
      } catch (error) {
        reader.fail(error as Error);
      }
    }
  }
}
