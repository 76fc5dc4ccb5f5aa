import type { OpenTurnState } from '../../conversation/log/log-events';
import type { Seen } from '../../conversation/inbound-event';
import { type Parcel, type ThreadState, speakerOf, withdraw } from './thread-state';

/** "one sec" is only worth showing at the time. */
const REFLEX_STALE_AFTER_MS = 10_000;
const MAX_UNACKED_KEPT = 16;
const MAX_SPEAKERS_KEPT = 64;

/** What a response may take although no other may: its turn's bubbles, and the reaction to its message. */
export interface Own {
  readonly turnId?: string | null;
  readonly reactionId?: string;
}

/** The rules for handing over a thread's bubbles. Each leaves `waiting` once, so it goes by one way only. */
export class Thread {
  constructor(
    private readonly state: ThreadState,
    private readonly now: number,
  ) {}

  get seen(): Seen {
    const { lastBubbleId, unacked, waiting } = this.state;
    return { through: lastBubbleId, except: [...unacked, ...waiting].map(({ bubbleId }) => bubbleId) };
  }

  /** Undefined for a turn that has ended or has yet to start. */
  stateOf(turnId: string | null): OpenTurnState | undefined {
    return this.state.turn?.id === turnId ? this.state.turn.state : undefined;
  }

  noteSpeaker(turnId: string, speaker: string): void {
    if (speakerOf(this.state, turnId) !== undefined) return;
    this.state.speakers = [...this.state.speakers, { turnId, speaker }].slice(-MAX_SPEAKERS_KEPT);
  }

  /** `until` frees the bubbles if the request's process dies. */
  claim(key: string, turnId: string, until: number): void {
    this.release(key);
    this.state.claims.push({ key, turnId, until });
  }

  release(key: string): void {
    this.state.claims = this.state.claims.filter((claim) => claim.key !== key && claim.until > this.now);
  }

  /** Calls off what was said to that speaker up to `cursor`. Notices stay: they tell what happened. */
  stop(speaker: string, cursor: number): void {
    withdraw(
      this.state,
      (parcel) =>
        parcel.kind !== 'notice' &&
        parcel.cursor <= cursor &&
        speakerOf(this.state, parcel.turnId) === speaker,
    );
  }

  /** Drops the bubbles up to `cursor`, which are past their retention. */
  forget(cursor: number): void {
    this.take((parcel) => parcel.cursor <= cursor);
    this.state.unacked = this.state.unacked.filter((parcel) => parcel.cursor > cursor);
  }

  /** Holds or frees that speaker's replies from turns that have ended. A turn that goes on has its own pause. */
  hold(speaker: string, held: boolean): void {
    for (const parcel of this.state.waiting) {
      const ended = parcel.kind === 'reply' && this.stateOf(parcel.turnId) === undefined;
      if (ended && speakerOf(this.state, parcel.turnId) === speaker) parcel.held = held || undefined;
    }
  }

  /** The texts for a response, or for sync. Reactions to other messages are past their moment, and are dropped. */
  takeAll({ turnId, reactionId }: Own = {}): string[] {
    const { claims } = this.state;
    const taken = this.take((parcel) => {
      if (parcel.bubbleId === reactionId) return true;
      if (this.isHeld(parcel)) return false;
      const claimed = claims.some((claim) => claim.turnId === parcel.turnId && claim.until > this.now);
      return !claimed || parcel.turnId === turnId;
    });
    return taken.flatMap(({ kind, bubbleId, text }) =>
      kind !== 'reflex' || bubbleId === reactionId ? text : [],
    );
  }

  /** The next bubble for a socket. It counts as unseen until it is acked. */
  takeNext(socketOpenedAt: number): Parcel | undefined {
    const { waiting, unacked, turn } = this.state;
    const overtaken = (reflex: Parcel): boolean =>
      reflex.turnId !== turn?.id ||
      waiting.some(({ kind, turnId }) => kind !== 'reflex' && turnId === turn.id);
    this.take(
      (parcel) =>
        parcel.kind === 'reflex' &&
        (this.now - parcel.at > REFLEX_STALE_AFTER_MS || (parcel.at < socketOpenedAt && overtaken(parcel))),
    );
    const next = this.state.waiting.find((parcel) => !this.isHeld(parcel));
    if (!next) return undefined;
    this.take((parcel) => parcel === next);
    this.state.unacked = [...unacked, next].slice(-MAX_UNACKED_KEPT);
    return next;
  }

  /** A question that waits to be asked again has then no need to be. */
  acked({ key }: Parcel): void {
    this.state.unacked = this.state.unacked.filter((parcel) => parcel.key !== key);
    this.take((parcel) => parcel.key === key);
  }

  /** For a bubble that was certainly not shown, and can go another way. */
  putBack(sent: Parcel): void {
    const parcel = this.state.unacked.find(({ key }) => key === sent.key);
    this.state.unacked = this.state.unacked.filter((other) => other !== parcel);
    if (parcel && !parcel.withdrawn)
      this.state.waiting = [parcel, ...this.state.waiting].sort((a, b) => a.cursor - b.cursor);
  }

  /**
   * For a message at `cursor` that left its turn's approval pending. No "yes" counts while the question has no
   * ack, so that alone of all bubbles is sent again.
   */
  askAgain(turnId: string, cursor: number): void {
    const question = this.state.unacked.find(
      (parcel) =>
        parcel.approvalId && !parcel.withdrawn && parcel.turnId === turnId && parcel.cursor < cursor,
    );
    if (question) this.putBack(question);
  }

  private isHeld({ kind, turnId, held = false }: Parcel): boolean {
    return held || (kind === 'reply' && this.stateOf(turnId) === 'paused');
  }

  private take(matches: (parcel: Parcel) => boolean): Parcel[] {
    const taken = this.state.waiting.filter(matches);
    this.state.waiting = this.state.waiting.filter((parcel) => !taken.includes(parcel));
    return taken;
  }
}
