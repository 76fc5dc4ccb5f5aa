import type { Clock } from '../../runtime/clock';
import type { Fence } from '../../store/cluster/cluster';
import type { EventRow } from '../../store/commit';
import type { ConversationStore } from '../../store/conversation-store';
import type { Write } from '../../store/database';
import { StateCodec, type StoredState } from '../../store/state-codec';
import { FIXED_MEMBERS, type Saved, isBusy } from './conversation-state';
import { recoverSeen } from './skills-seen';
import { isSound } from './stored-shapes';

/** Decodes one conversation's stored state, and commits each later snapshot with the rows that led to it. */
export class StateStorage {
  /** The time of the last commit that was more than housekeeping. */
  activeAt: number;
  readonly codec = new StateCodec<Saved>(FIXED_MEMBERS);

  constructor(
    private readonly id: string,
    private readonly store: ConversationStore,
    private readonly fence: Fence,
    private readonly clock: Clock,
    private readonly publish: (rows: readonly EventRow[]) => void,
  ) {
    this.activeAt = clock.now();
  }

  decode(stored: StoredState): Saved {
    const saved = this.codec.decode(stored);
    if (!isSound(saved)) throw new TypeError('The stored state is not of a known shape');
    this.activeAt = stored.at;
    recoverSeen(saved);
    return saved;
  }

  async commit(snapshot: Saved, rows: readonly EventRow[], writes: readonly Write[]): Promise<void> {
    const busy = isBusy(snapshot.state);
    if (rows.length > 0 || busy) this.activeAt = this.clock.now();
    const update = this.codec.encode(snapshot, busy, this.activeAt);
    await this.store.commit({ id: this.id, update, events: rows }, writes, this.fence);
    // Deferred, because on SQLite a reader's query would otherwise run before the acknowledgement is sent.
    if (rows.length + writes.length > 0) this.clock.after(0, () => this.publish(rows));
  }
}
