import type { Stage } from './stage';

/** A turn that is itself the cause of a failed write or a crash must not be tried for ever. */
const MAX_RECOVERIES = 5;

/** What a turn has to mind once it has been loaded again: after a crash, a takeover or a failed write. */
export class Recovery {
  private sent: string[] = [];
  private fresh = false;

  /** @param count how often it has been loaded while it was working. */
  constructor(
    private readonly stage: Stage,
    public count: number,
  ) {}

  /** A "stop" may have been waiting for this turn to be loaded. Bubbles wait until the mailbox has been read. */
  get holdsBubbles(): boolean {
    return (this.fresh &&= this.stage.unsettled());
  }

  /** @returns whether the turn may go on. */
  begin(turnId: string, working: boolean): boolean {
    const own = this.stage.history.forTurn(turnId).filter((entry) => entry.turnId === turnId);
    const sinceAsked = own.slice(own.findLastIndex(({ kind }) => kind === 'message'));
    this.sent = sinceAsked.flatMap((entry) => (entry.kind === 'bubble' ? entry.text : []));
    this.fresh = true;
    return !working || ++this.count <= MAX_RECOVERIES;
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
