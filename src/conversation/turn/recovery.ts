import type { SavedTurn } from '../state/conversation-state';
import type { TurnContext } from './turn-context';

/** A turn that is itself the cause of a failed write or a crash must not be tried for ever. */
const MAX_RECOVERIES = 5;
/** Far higher, as a turn seldom causes a takeover. It stops a turn that crashes every instance that runs it. */
const MAX_TAKEOVERS = 50;

/** Counts a turn's reloads (after a restart, a takeover or a failed write), and keeps it from repeating bubbles. */
export class Recovery {
  /** Stored with the turn. */
  readonly saved: { recoveries: number; takeovers: number; parked?: boolean };
  private readonly wasParked: boolean;
  private sent: string[] = [];
  private fresh = false;

  constructor(
    private readonly context: TurnContext,
    turn: SavedTurn | null,
  ) {
    this.saved = { recoveries: turn?.recoveries ?? 0, takeovers: turn?.takeovers ?? 0 };
    this.wasParked = turn?.parked === true;
  }

  /** A "stop" may have been waiting for this turn to be loaded. Bubbles wait until the mailbox has been read. */
  get holdsBubbles(): boolean {
    return (this.fresh &&= this.context.ownership.unsettled());
  }

  /** @returns whether the turn may go on. */
  begin(turnId: string, working: boolean, takenOver: boolean): boolean {
    const own = this.context.history.forTurn(turnId).filter((entry) => entry.turnId === turnId);
    const sinceAsked = own.slice(own.findLastIndex(({ kind }) => kind === 'message'));
    this.sent = sinceAsked.flatMap((entry) => (entry.kind === 'bubble' ? entry.text : []));
    this.fresh = true;
    if (!working || this.wasParked) return true;
    return takenOver ? ++this.saved.takeovers <= MAX_TAKEOVERS : ++this.saved.recoveries <= MAX_RECOVERIES;
  }

  /** For a clean shutdown, which does not count as one of the turn's recoveries. */
  park(): void {
    this.saved.parked = true;
  }

  /** An answer that was cut short is written anew, and may begin as it did before. Each bubble matches once. */
  wasSent(text: string): boolean {
    const index = this.sent.indexOf(text);
    if (index >= 0) this.sent.splice(index, 1);
    return index >= 0;
  }

  /** The person has said more, and gets a whole answer to that. */
  forgetSent(): void {
    this.sent = [];
  }
}
