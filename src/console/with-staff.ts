import { Injectable } from '@nestjs/common';
import { Conversations } from '../conversation/conversations';
import { LogTail } from '../conversation/log/log-tail';
import { Clock, sleep } from '../runtime/clock';
import { Cluster } from '../store/cluster/cluster';
import { OverviewStore } from '../store/overview-store';

const CURSORS_PER_SLICE = 5000;
const MAX_CANDIDATES = 10_000;

/**
 * Finds the conversations that are handed over to staff. There is no index for this, so it scans the stored states
 * once, on first use, and then follows the log's handovers. Each candidate is confirmed by asking its conversation.
 */
@Injectable()
export class WithStaff {
  /** For each, the end of its log when it was last found to be with staff. */
  private readonly candidates = new Map<string, number | null | undefined>();
  private cursor: number | undefined;
  private overflowed = false;
  private catchingUp: Promise<void> | undefined;

  constructor(
    private readonly store: OverviewStore,
    private readonly conversations: Conversations,
    private readonly tail: LogTail,
    private readonly cluster: Cluster,
    private readonly clock: Clock,
  ) {}

  /** In the order in which they were found. */
  async first(count: number): Promise<string[]> {
    await this.catchUp();
    const ids = [...this.candidates.keys()];
    const found: string[] = [];
    while (ids.length > 0 && found.length < count)
      found.push(...(await this.confirm(ids.splice(0, count - found.length))));
    return found;
  }

  async among(ids: readonly string[]): Promise<string[]> {
    await this.catchUp();
    return this.confirm(ids.filter((id) => this.candidates.has(id)));
  }

  private async confirm(ids: readonly string[]): Promise<string[]> {
    const { cursor } = this;
    const ends = new Map((await this.store.listings(ids)).map(({ id, last }) => [id, last]));
    const found: string[] = [];
    for (const id of ids) {
      const end = ends.get(id);
      if (end !== undefined && (end === this.candidates.get(id) || (await this.ask(id, end)))) found.push(id);
      // Another request may have read a newer handover meanwhile.
      else if (cursor === this.cursor && !this.catchingUp) this.candidates.delete(id);
    }
    return found;
  }

  /** A conversation that is unavailable stays listed, and is asked again next time. */
  private async ask(id: string, end: number | null): Promise<boolean> {
    const view = await this.conversations.view(id);
    if ('kind' in view) return true;
    if (view.handled_by === 'staff') this.candidates.set(id, end);
    return view.handled_by === 'staff';
  }

  private catchUp(): Promise<void> {
    return (this.catchingUp ??= this.read().finally(() => (this.catchingUp = undefined)));
  }

  private async read(): Promise<void> {
    // Past the horizon, a handover may yet commit with a lower cursor.
    const end = Math.min(await this.cluster.horizon(), await this.tail.end());
    if (this.cursor === undefined || (this.overflowed && this.candidates.size < MAX_CANDIDATES / 2)) {
      this.overflowed = false;
      await this.readStates();
      this.cursor = end;
    }
    while (this.cursor < end) {
      const through: number = Math.min(end, this.cursor + CURSORS_PER_SLICE);
      for (const id of await this.store.handovers(this.cursor, through)) this.add(id);
      this.cursor = through;
      if (through < end) await sleep(this.clock, 0);
    }
  }

  private async readStates(): Promise<void> {
    for (let after: string | undefined = ''; after !== undefined;) {
      const rows = await this.store.staffMarks(after);
      for (const { id, marked } of rows) if (marked === 1) this.add(id);
      after = rows.at(-1)?.id;
      // SQLite queries are synchronous, so let other work run between slices.
      await sleep(this.clock, 0);
    }
  }

  private add(id: string): void {
    if (this.candidates.has(id)) return;
    if (this.candidates.size < MAX_CANDIDATES) this.candidates.set(id, undefined);
    else this.overflowed = true;
  }
}
