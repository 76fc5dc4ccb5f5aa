import { retryDelayMs } from '../../runtime/back-off';
import type { Clock } from '../../runtime/clock';
import type { EventRow } from '../../store/commit';
import type { History } from '../state/history';
import { cutBubbles } from './bubbles/bubble-cutter';
import type { Echoes } from './echoes';
import {
  type ChannelTraits,
  type Collection,
  type OutgoingBubble,
  type SendResult,
  inDoubt,
  sendTimeoutOf,
} from './outgoing';
import type { PendingBubble, PendingBubbles } from './pending-bubbles';

/** "one sec" is worth showing only at the time. */
const REACTION_STALE_AFTER_MS = 10_000;
const RETRY_LIMITS = { firstMs: 250, longestMs: 30_000 };
/** After a load, a send that was under way may still be, on another instance. */
const SEND_GRACE_AFTER_LOAD_MS = 3000;
/** For a sender's report to arrive after its own time limit. */
const REPORT_GRACE_MS = 3000;

type NewBubble = Omit<PendingBubble, 'parts' | 'at' | 'cursor'>;

/** The turn that is open, if any. */
export interface OpenTurn {
  readonly turnId: string | null;
  readonly held: boolean;
}

/**
 * The bubbles that one conversation has yet to send down its channel. It hands out one at a time, in order, and records
 * the result in the history. Both steps run in the conversation's mailbox, so they cannot race with a stop.
 */
export class Outbox {
  /** When the channel last took a bubble for good. */
  progressAt = 0;
  /** Set while the channel is known to have no connection. */
  offlineSince: number | undefined;
  /** The last message came by a request that will collect the answer, so no turn should wait for a send. */
  polled = false;
  private sendEndsAt: number;
  private notBefore = 0;
  private retries = 0;
  /** The bubble being sent is a question that has to be asked again if this send is lost. */
  private repeatIfLost = false;

  constructor(
    readonly traits: ChannelTraits,
    readonly pending: PendingBubbles,
    private readonly turn: OpenTurn,
    private readonly history: History,
    private readonly echoes: Echoes,
    private readonly clock: Clock,
  ) {
    this.sendEndsAt = clock.now() + SEND_GRACE_AFTER_LOAD_MS;
    // A bubble that an upgrade has moved here was counted as heard when it was logged.
    for (const { id } of pending.all) history.markHeard(id, false);
  }

  get sending(): PendingBubble | undefined {
    return this.pending.all.find(({ sending }) => sending);
  }

  add(bubble: NewBubble, text: string, row: EventRow): void {
    this.offlineSince = undefined;
    this.pending.add({ ...bubble, at: row.at, cursor: 0, parts: partsOf(text, this.traits) }, row);
  }

  /** Calls bubbles off. One that is being sent may still be shown, but is not tried again. @returns the others. */
  withdraw(matches: (bubble: PendingBubble) => boolean): PendingBubble[] {
    const { sending } = this;
    if (sending && matches(sending) && !sending.withdrawn) {
      sending.withdrawn = true;
      this.pending.save(sending);
    }
    return this.pending.remove((bubble) => bubble !== sending && matches(bubble));
  }

  /** For a question that the person has not seen, and that nothing is known to be bringing to them. */
  sendAgain(bubble: NewBubble, text: string, row: EventRow): void {
    if (this.sending?.id === bubble.id) this.repeatIfLost = true;
    if (!this.pending.find(bubble.id)) this.add(bubble, text, row);
  }

  take(connectedSince: number): Omit<OutgoingBubble, 'group'> | { waitMs: number } | null {
    const now = this.clock.now();
    this.offlineSince = undefined;
    this.endOverdueSend();
    const freeAt = this.sending ? this.sendEndsAt : this.notBefore;
    if (freeAt > now) return { waitMs: freeAt - now };
    this.dropReactions((reaction) => reaction.at < connectedSince && this.isOvertaken(reaction));
    const next = this.pending.all.find((bubble) => !this.isHeld(bubble));
    if (!next?.cursor) return null;

    next.sending = true;
    // Any other send may be repeated after a crash, and need not wait for a commit.
    if (this.traits.atMostOnce) this.pending.save(next);
    this.sendEndsAt = now + sendTimeoutOf(this.traits) + REPORT_GRACE_MS;
    const { id, kind, role, author, cursor, at, parts } = next;
    const [text = ''] = parts;
    this.echoes.noteSent(text, kind === 'reflex', now);
    return { id, kind, role, cursor, at, text, ...(author && { author }) };
  }

  /** @param cursor tells the bubble from one with its id in a conversation that has since been erased. */
  settle(bubbleId: string, cursor: number, result: SendResult): void {
    const bubble = this.pending.find(bubbleId);
    // A report that comes twice must not use up a part that has not been sent.
    if (bubble?.cursor !== cursor || (!bubble.sending && bubble.parts.length > 1)) return;
    const now = this.clock.now();
    const lost = result.kind === 'unconfirmed' || result.kind === 'refused';
    const again = result.kind === 'retry' || (lost && this.repeatIfLost);
    this.notBefore =
      now + (result.waitMs ?? (result.kind === 'retry' ? retryDelayMs(this.retries, RETRY_LIMITS) : 0));
    this.retries = result.kind === 'retry' ? this.retries + 1 : 0;
    this.repeatIfLost = false;
    bubble.sending = undefined;
    if (!again) this.partSent(bubble, result);
    if (bubble.parts.length === 0 || bubble.withdrawn) this.pending.remove((other) => other === bubble);
    else if (!again || this.traits.atMostOnce) this.pending.save(bubble);
  }

  /** For a confirmation that comes apart from its send. A question that waits to be asked again then need not be. */
  confirm(bubbleId: string): void {
    if ((this.pending.find(bubbleId)?.parts.length ?? 0) > 1) return;
    this.history.markHeard(bubbleId);
    this.pending.remove(({ id, sending }) => id === bubbleId && !sending);
  }

  /** Hands over all that waits, to a peer that polls. */
  collect({ reactionId, closingLine, showsWithinMs }: Collection): string[] {
    const result: SendResult = showsWithinMs ? { kind: 'stored', showsWithinMs } : { kind: 'shown' };
    const taken = this.handOver(({ kind, id }) => kind !== 'reflex' || id === reactionId, result);
    const texts = taken.flatMap(({ parts }) => parts);
    if (closingLine === undefined) return texts;
    this.echoes.noteSent(closingLine, true, this.clock.now());
    return [...texts, closingLine];
  }

  /** Takes out all that may go now, as if each had been sent with that result. */
  handOver(
    wanted: (bubble: PendingBubble) => boolean = () => true,
    result: SendResult = { kind: 'shown' },
  ): PendingBubble[] {
    this.endOverdueSend();
    this.dropReactions();
    const taken = this.pending.remove((bubble) => !bubble.sending && !this.isHeld(bubble) && wanted(bubble));
    const whole = structuredClone(taken);
    for (const bubble of taken) while (bubble.parts.length > 0) this.partSent(bubble, result);
    return whole;
  }

  /** Undoes `handOver`. @param heardChars how much of the first bubble the person did get. */
  putBack(bubbles: readonly PendingBubble[], heardChars: number): void {
    for (const [index, bubble] of bubbles.entries()) {
      this.history.markCutOff(bubble.id, index === 0 ? heardChars : 0);
      if (!this.pending.find(bubble.id)) this.pending.add({ ...structuredClone(bubble), cutOff: true });
    }
  }

  private partSent(bubble: PendingBubble, result: SendResult): void {
    const now = (this.progressAt = this.clock.now());
    const text = bubble.parts.shift() ?? '';
    const showsAt = result.kind === 'stored' && result.showsWithinMs ? now + result.showsWithinMs : null;
    // A send has noted its text already, and its echo may have come.
    if (showsAt !== null || !this.pending.find(bubble.id))
      this.echoes.noteSent(text, bubble.kind === 'reflex', now, showsAt ?? now);
    if (result.kind !== 'shown' && result.kind !== 'stored') bubble.incomplete = true;
    if (bubble.parts.length > 0 || bubble.incomplete) return;
    if (result.kind === 'shown') this.history.markHeard(bubble.id);
    else this.history.markOnItsWay(bubble.id, showsAt);
  }

  private endOverdueSend(): void {
    const { sending } = this;
    if (sending && this.sendEndsAt <= this.clock.now())
      this.settle(sending.id, sending.cursor, inDoubt(this.traits));
  }

  private dropReactions(also: (reaction: PendingBubble) => boolean = () => false): void {
    const staleBefore = this.clock.now() - REACTION_STALE_AFTER_MS;
    this.withdraw((bubble) => bubble.kind === 'reflex' && (bubble.at < staleBefore || also(bubble)));
  }

  /** Its turn has ended, or has something else to say by now. */
  private isOvertaken({ turnId }: PendingBubble): boolean {
    return (
      turnId !== this.turn.turnId ||
      this.pending.all.some((other) => other.kind !== 'reflex' && other.turnId === turnId)
    );
  }

  private isHeld({ kind, turnId, heldUntil = 0 }: PendingBubble): boolean {
    return (
      heldUntil > this.clock.now() || (kind === 'reply' && turnId === this.turn.turnId && this.turn.held)
    );
  }
}

/** A bubble's text, in parts that are short enough for the channel. */
export function partsOf(text: string, { maxChars = Infinity }: ChannelTraits): string[] {
  if (text.length <= maxChars) return [text];
  return cutBubbles(text, { maxChars }).flatMap((paragraph) => cutToLength(paragraph, maxChars));
}

/** The cutter keeps a code block or a long word whole, which a channel's hard limit cannot. */
function cutToLength(text: string, maxUnits: number): string[] {
  const parts = [''];
  for (const character of text) {
    if (`${parts.at(-1)}${character}`.length > maxUnits) parts.push('');
    parts.push(`${parts.pop()}${character}`);
  }
  return parts;
}
