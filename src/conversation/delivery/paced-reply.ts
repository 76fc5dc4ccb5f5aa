import type { Reply } from '../../reasoner/deliberation';
import { Alarm } from '../../runtime/clock';
import { BubbleCutter } from './bubbles/bubble-cutter';
import type { SavedReply } from '../state/conversation-state';
import type { Services } from '../services';

export interface ReplyHost {
  held(): boolean;
  /** It went out before a restart. */
  wasSent(text: string): boolean;
  /** Puts a bubble in the log. @returns its id. */
  release(text: string, needsConfirmation: boolean): string;
  changed(): void;
}

/** Cuts one answer into bubbles as it is written, and releases them at the turn's pace. */
export class PacedReply implements Reply {
  private readonly alarm: Alarm;
  private cutter: BubbleCutter;
  private whole = '';
  private withdrawn = false;
  private wasHeld = false;

  constructor(
    private readonly services: Services,
    private readonly host: ReplyHost,
    readonly outbox: SavedReply,
  ) {
    this.alarm = new Alarm(services.clock, () => this.pump());
    this.cutter = this.newCutter();
  }

  /** Everything is out, and confirmed where that is asked for. */
  get done(): boolean {
    const { ending, unsent, last } = this.outbox;
    return ending !== null && unsent.length === 0 && last?.wait !== 'confirmation';
  }

  write(text: string): void {
    if (this.withdrawn) return;
    if (this.outbox.pace === 'single') this.whole += text;
    else this.queue(this.cutter.push(text));
  }

  /** Once a bubble is out, the whole ones behind it stay. */
  takeBack(): boolean {
    this.whole = '';
    this.cutter = this.newCutter();
    if (this.outbox.last) return false;
    this.outbox.unsent.length = 0;
    return true;
  }

  end(ending: NonNullable<SavedReply['ending']>): void {
    this.outbox.ending = ending;
    this.queue([...this.cutter.end(), this.whole.trim()].filter(Boolean));
    this.host.changed();
  }

  confirm(bubbleId: string): void {
    const { last } = this.outbox;
    if (last?.id === bubbleId && last.wait === 'confirmation') last.wait = null;
  }

  /** Nothing more goes out. @returns the bubbles that never did. */
  withdraw(): string[] {
    this.withdrawn = true;
    this.alarm.set(null);
    this.outbox.ending = null;
    return this.outbox.unsent.splice(0);
  }

  /** Releases whatever is due. To be called whenever a hold or a confirmation may have changed that. */
  pump(): void {
    if (this.withdrawn) return;
    const { outbox } = this;
    const now = this.services.clock.now();
    // Time spent on hold is not held against a client that has yet to confirm.
    if (this.wasHeld && outbox.last?.wait === 'confirmation') outbox.last.at = now;
    this.wasHeld = this.host.held();
    if (this.wasHeld || (outbox.pace === 'together' && !outbox.ending)) return this.alarm.set(null);

    while (this.dueAt() <= now) {
      if (outbox.last) outbox.last.wait = null;
      const text = outbox.unsent.shift();
      if (text === undefined) break;
      const wait = this.waitAfter(text);
      outbox.last = { id: this.host.release(text, wait === 'confirmation'), at: now, wait };
    }
    this.alarm.set(outbox.last?.wait ? this.dueAt() : null);
    if (this.done) this.host.changed();
  }

  private queue(bubbles: readonly string[]): void {
    if (bubbles.length === 0) return;
    this.outbox.unsent.push(...bubbles.filter((text) => !this.host.wasSent(text)));
    this.pump();
  }

  private dueAt(): number {
    const { last, unsent } = this.outbox;
    if (!last?.wait) return -Infinity;
    const { shaper, settings } = this.services;
    return (
      last.at + (last.wait === 'confirmation' ? settings.turn.deliveryTimeoutMs : shaper.burstDelayMs(unsent))
    );
  }

  private waitAfter(text: string): NonNullable<SavedReply['last']>['wait'] {
    const { pace, last } = this.outbox;
    if (pace === 'delivered') return 'confirmation';
    return pace === 'timed' && !last && this.services.shaper.isOpener(text) ? 'burst_delay' : null;
  }

  private newCutter(): BubbleCutter {
    const maxChars = this.services.settings.reply.maxBubbleChars;
    return new BubbleCutter({ maxChars, bySentence: this.outbox.pace === 'delivered' });
  }
}
