import type { Settings } from '../../../config/settings';
import type { Reply } from '../../reasoner/deliberation';
import { Alarm, type Clock } from '../../runtime/clock';
import { BubbleCutter } from './bubbles/bubble-cutter';
import type { SavedReply } from '../state/conversation-state';
import type { ReplyShaper } from './bubbles/reply-shape';

export interface ReplyHost {
  held(): boolean;
  /** Whether this text was already sent before a restart. */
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
    private readonly clock: Clock,
    private readonly shaper: ReplyShaper,
    private readonly settings: Settings,
    private readonly host: ReplyHost,
    readonly saved: SavedReply,
  ) {
    this.alarm = new Alarm(clock, () => this.pump());
    this.cutter = this.newCutter();
  }

  /** Everything is out, and confirmed where that is asked for. */
  get done(): boolean {
    const { ending, unsent, last } = this.saved;
    return ending !== null && unsent.length === 0 && last?.wait !== 'confirmation';
  }

  write(text: string): void {
    if (this.withdrawn) return;
    if (this.saved.pace === 'single') this.whole += text;
    else this.queue(this.cutter.push(text));
  }

  /** Drops the text that is not yet a bubble, and the queued bubbles too if none has gone out. @returns whether none has. */
  takeBack(): boolean {
    this.whole = '';
    this.cutter = this.newCutter();
    if (this.saved.last) return false;
    this.saved.unsent.length = 0;
    return true;
  }

  end(ending: NonNullable<SavedReply['ending']>): void {
    this.saved.ending = ending;
    this.queue([...this.cutter.end(), this.whole.trim()].filter(Boolean));
    this.host.changed();
  }

  confirm(bubbleId: string): void {
    const { last } = this.saved;
    if (last?.id === bubbleId && last.wait === 'confirmation') last.wait = null;
  }

  /** Nothing more goes out. @returns the bubbles that never did. */
  withdraw(): string[] {
    this.withdrawn = true;
    this.alarm.set(null);
    this.saved.ending = null;
    return this.saved.unsent.splice(0);
  }

  /** Releases whatever is due. To be called whenever a hold or a confirmation may have changed that. */
  pump(): void {
    if (this.withdrawn) return;
    const { saved } = this;
    const now = this.clock.now();
    // Time spent on hold is not held against a client that has yet to confirm.
    if (this.wasHeld && saved.last?.wait === 'confirmation') saved.last.at = now;
    this.wasHeld = this.host.held();
    if (this.wasHeld || (saved.pace === 'together' && !saved.ending)) return this.alarm.set(null);

    while (this.dueAt() <= now) {
      if (saved.last) saved.last.wait = null;
      const text = saved.unsent.shift();
      if (text === undefined) break;
      const wait = this.waitAfter(text);
      saved.last = { id: this.host.release(text, wait === 'confirmation'), at: now, wait };
    }
    this.alarm.set(saved.last?.wait ? this.dueAt() : null);
    if (this.done) this.host.changed();
  }

  private queue(bubbles: readonly string[]): void {
    if (bubbles.length === 0) return;
    this.saved.unsent.push(...bubbles.filter((text) => !this.host.wasSent(text)));
    this.pump();
  }

  private dueAt(): number {
    const { last, unsent } = this.saved;
    if (!last?.wait) return -Infinity;
    const { shaper, settings } = this;
    return (
      last.at + (last.wait === 'confirmation' ? settings.turn.deliveryTimeoutMs : shaper.burstDelayMs(unsent))
    );
  }

  private waitAfter(text: string): NonNullable<SavedReply['last']>['wait'] {
    const { pace, last } = this.saved;
    if (pace === 'delivered') return 'confirmation';
    return pace === 'timed' && !last && this.shaper.isOpener(text) ? 'burst_delay' : null;
  }

  private newCutter(): BubbleCutter {
    const maxChars = this.settings.reply.maxBubbleChars;
    return new BubbleCutter({ maxChars, bySentence: this.saved.pace === 'delivered' });
  }
}
