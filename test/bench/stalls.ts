import { EventEmitter, once } from 'node:events';
import { Gate, type ModelRequest, type Script, say } from '../support/scripted-model';
import { nowMs } from './statistics';

const newGroup = () => ({ open: 0, lastClosedAt: 0, gate: new Gate() });

/** Model calls that start to stream and never end, and when their connections close. */
export class Stalls {
  private readonly changes = new EventEmitter();
  private group = newGroup();

  /** @param trickle words, and pauses in milliseconds, to send before it falls silent. */
  script(request: ModelRequest, trickle: readonly (string | number)[] = []): Script {
    const { group } = this;
    group.open++;
    this.changes.emit('change');
    void request.closed.then(() => {
      group.open--;
      group.lastClosedAt = nowMs();
      this.changes.emit('change');
    });
    return say(['Well, ', ...trickle, group.gate]);
  }

  readonly untilStalled = async (calls: number) => {
    while (this.group.open < calls) await once(this.changes, 'change');
  };

  /** When the last stalled call's connection closed; or null if one outlasts the wait, and is then ended. */
  readonly untilHungUp = async (waitMs: number) => {
    const signal = AbortSignal.timeout(waitMs);
    while (this.group.open > 0 && !signal.aborted)
      await once(this.changes, 'change', { signal }).catch(() => undefined);
    const { open, lastClosedAt, gate } = this.group;
    this.group = newGroup();
    gate.open();
    return open === 0 ? lastClosedAt : null;
  };
}
