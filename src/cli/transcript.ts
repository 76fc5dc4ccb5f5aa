import type { Acknowledgement, Approval, LogEvent, TwospeedClient } from '../client';
import { Changes } from '../runtime/changes';
import { RecentMap } from '../runtime/recent-map';
import { type Line, approvalLine, lineFor } from './lines';
import type { Screen } from './screen';

const MAX_RECAP_LINES = 4;
const MAX_UNSEEN_LINES = 100;
/** With backoff, between 4 and 8 s: enough for a restart. */
const MAX_SCRIPT_RECONNECTS = 5;
const MAX_REMEMBERED_IDS = 100;

/** Prints one conversation's log, and tracks its turns and its pending approvals. */
export class Transcript {
  private readonly pending = new Map<string, Approval>();
  private cursor = 0;
  private connected = true;
  private ended = false;
  /** The latest turns. One that is `waiting` cannot go on without a person. */
  private readonly turns = new RecentMap<string, 'working' | 'waiting' | 'over'>(MAX_REMEMBERED_IDS);
  /** When each of our messages was sent, until it comes back in the log. */
  private readonly sentAt = new RecentMap<string, number>(MAX_REMEMBERED_IDS);
  private lastSentAt: number | undefined;
  private readonly changes = new Changes();

  constructor(
    private readonly client: TwospeedClient,
    private readonly screen: Screen,
    private readonly who: { readonly conversation: string; readonly speaker: string },
  ) {}

  /** Of those that are pending, the one that was shown last. */
  get approval(): Approval | undefined {
    return [...this.pending.values()].at(-1);
  }

  get busy(): boolean {
    return this.connected && [...this.turns.values()].some((state) => state !== 'over');
  }

  /** Reads the existing log. @returns its last lines or, for a script, only the reminders that fired at its start. */
  async catchUp(signal: AbortSignal): Promise<Line[]> {
    let recap: Line[] = [];
    for (let more = true; more;) {
      const { events } = await this.client.read(this.who.conversation, { after: this.cursor, signal });
      for (const event of events) {
        this.track(event);
        const fresh =
          event.type === 'bubble' && !event.turn_id && Date.parse(event.at) >= performance.timeOrigin;
        const said = event.type === 'message' || (event.type === 'bubble' && event.kind !== 'reflex');
        const line = said && (fresh || this.screen.interactive) && lineFor(event, this.who.speaker);
        // Trim only at a message: reminders after the last message may not have been seen yet.
        if (event.type === 'message') recap = recap.slice(-MAX_RECAP_LINES);
        if (line) recap.push(line);
      }
      recap = recap.slice(-MAX_UNSEEN_LINES);
      more = events.length > 0;
    }
    return [...recap, ...[...this.pending.values()].map((each) => approvalLine(each, this.who.speaker))];
  }

  /** Prints events until `signal` aborts. @throws TwospeedError if the server refuses or, for a script, stays down. */
  async follow(signal: AbortSignal): Promise<void> {
    let failures = 0;
    const events = this.client.events(this.who.conversation, {
      after: this.cursor,
      signal,
      onConnect: () => {
        if (!this.connected) this.screen.print({ kind: 'note', text: 'Connected again.' });
        this.connected = true;
        failures = 0;
      },
      onDisconnect: (error) => {
        if (!this.screen.interactive && ++failures > MAX_SCRIPT_RECONNECTS) throw error;
        if (this.connected) this.screen.print({ kind: 'note', text: `${error.message} Reconnecting…` });
        this.connected = false;
      },
    });
    try {
      for await (const event of events) {
        const before = this.approval?.approval_id;
        this.track(event);
        this.show(event);
        // So /approve always answers the last one on the screen, and one that is logged again is not shown again.
        const { approval } = this;
        if (approval && approval.approval_id !== before)
          this.screen.print(approvalLine(approval, this.who.speaker));
        this.changes.notify();
      }
    } finally {
      this.ended = true;
      this.changes.notify();
    }
  }

  /** Records when a message was sent, to show its reflex's latency. */
  sending(messageId: string): void {
    this.sentAt.set(messageId, performance.now());
  }

  /** Resolves once all that is stored has been shown, and that turn has ended or needs the person. */
  async settled(
    turnId: string | null,
    signal: AbortSignal,
    receipt?: Acknowledgement['receipt'],
  ): Promise<void> {
    const stored = await this.client.read(this.who.conversation, { after: this.cursor, signal });
    const settledStates = receipt?.actions.includes('request_cancel') ? ['over'] : ['over', 'waiting'];
    const isSettled = (): boolean =>
      turnId === null || settledStates.includes(this.turns.get(turnId) ?? 'working');
    await this.changes.until(() => this.ended || (this.cursor >= stored.cursor && isSettled()));
  }

  private track(event: LogEvent): void {
    this.cursor = event.cursor;
    if (event.type === 'approval') {
      if (event.state === 'pending') this.pending.set(event.approval_id, event);
      else this.pending.delete(event.approval_id);
    }
    if (event.type !== 'turn') return;
    const { turn_id, state } = event;
    const waiting = state === 'paused' || state === 'awaiting_approval';
    this.turns.set(turn_id, waiting ? 'waiting' : state === 'working' ? 'working' : 'over');
  }

  private show(event: LogEvent): void {
    if (event.type === 'approval' && event.state === 'pending') return;
    if (event.type === 'message') {
      this.lastSentAt = this.sentAt.get(event.id);
      if (this.sentAt.delete(event.id) && this.screen.prompting) return;
    }
    // The reaction to a typed event, as after Ctrl-C, answers no message.
    if (event.type === 'receipt' && event.receipt.event !== 'message') this.lastSentAt = undefined;
    const latencyMs = this.lastSentAt === undefined ? undefined : performance.now() - this.lastSentAt;
    const line = lineFor(event, this.who.speaker, latencyMs);
    if (line) this.screen.print(line);
  }
}
