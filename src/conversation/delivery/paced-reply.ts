import type { Settings } from '../../../config/settings';
import { Alarm, type Clock } from '../../runtime/clock';
import type { AnswerSink } from '../../skills/response-agent/response-agent';
import { BubbleCutter } from './bubbles/bubble-cutter';
import type { SavedReply } from '../state/conversation-state';
import type { ReplyShaper } from './bubbles/reply-shape';
import { speakableText } from './bubbles/speakable';
import type { Outbox } from './outbox';

/** For a channel that has lost its connection to get it back, before the turn ends without it. */
const RECONNECT_GRACE_MS = 3000;
/** A sentence takes long to speak, but a channel that takes this long over a text is stuck. */
const MAX_WAIT_FOR_TEXT_MS = 15_000;

export interface ReplyHost {
  readonly outbox: Outbox | undefined;
  readonly spoken: boolean;
  readonly language: string;
  held(): boolean;
  /** Whether this text was already sent before a restart. */
  wasSent(text: string): boolean;
  /** Puts a bubble in the log. @returns its id. */
  release(text: string, how: { role: SavedReply['role']; needsConfirmation: boolean }): string;
  changed(): void;
}

type Wait = NonNullable<SavedReply['last']>['wait'];

const isConfirmation = (wait?: Wait): boolean => wait === 'confirmation' || wait === 'channel';

/** Cuts one answer into bubbles as it is written, and releases them at the turn's pace. */
export class PacedReply implements AnswerSink {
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
    return ending !== null && unsent.length === 0 && !isConfirmation(last?.wait);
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
    const whole = this.host.spoken ? speakableText(this.whole) : this.whole.trim();
    this.queue([...this.cutter.end(), whole].filter(Boolean));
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
    if (this.wasHeld && saved.last && isConfirmation(saved.last.wait)) saved.last.at = now;
    this.wasHeld = this.host.held();
    if (this.wasHeld || (saved.pace === 'together' && !saved.ending)) return this.alarm.set(null);

    if (saved.last?.wait === 'channel' && !this.host.outbox?.pending.find(saved.last.id))
      saved.last = { ...saved.last, at: now, wait: this.delayAfterLast() };
    while (this.dueAt() <= now) {
      if (saved.last?.wait === 'channel') saved.gaveUp = true;
      if (saved.last) saved.last.wait = null;
      const text = saved.unsent.shift();
      if (text === undefined) break;
      if (saved.last) saved.role &&= 'burst';
      else if (this.shaper.isOpener(text)) saved.role = 'opener';
      const wait = this.waitAfterRelease();
      const how = { role: saved.role, needsConfirmation: wait === 'confirmation' };
      saved.last = { id: this.host.release(text, how), at: now, wait };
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
    const { last, unsent, pace } = this.saved;
    if (!last?.wait) return -Infinity;
    if (last.wait === 'burst_delay') return last.at + this.shaper.burstDelayMs(unsent);
    if (this.host.outbox?.polled) return -Infinity;
    // A channel that is working through earlier bubbles is not stuck.
    const { progressAt = 0, offlineSince = Infinity } = this.host.outbox ?? {};
    const limitMs = Math.min(
      this.settings.turn.deliveryTimeoutMs,
      pace === 'delivered' ? Infinity : MAX_WAIT_FOR_TEXT_MS,
    );
    const timeUp = Math.max(last.at, progressAt) + limitMs;
    return Math.min(timeUp, offlineSince + RECONNECT_GRACE_MS);
  }

  private waitAfterRelease(): Wait {
    const { pace, gaveUp } = this.saved;
    // With `together`, the peer collects the whole answer once the turn has ended.
    if (this.host.outbox) return gaveUp || pace === 'together' ? null : 'channel';
    return pace === 'delivered' ? 'confirmation' : this.delayAfterLast();
  }

  private delayAfterLast(): Wait {
    return this.saved.pace === 'timed' && this.saved.role === 'opener' ? 'burst_delay' : null;
  }

  private newCutter(): BubbleCutter {
    const maxChars = this.settings.reply.maxBubbleChars;
    const { spoken, language } = this.host;
    return new BubbleCutter({ maxChars, spoken, language });
  }
}
