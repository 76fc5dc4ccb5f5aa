import type { Sentences } from '../../../config/sentences';
import type { Approval } from '../../authority/approval';
import type { Receipt } from '../../reflex';
import type { MessageEvent, ReflexEvent } from '../../reflex/inputs';
import { isForAgent } from '../../reflex/interpret';
import { openTasks } from '../../reflex/state';
import type { Clock } from '../../runtime/clock';
import type { EventRow, KeptAnswer } from '../../store/commit';
import type { Unreadable } from '../inbound-event';
import type { BubbleKind } from '../log/log-events';
import type { ReflexLane } from '../reflex-lane';
import type { ConversationState } from '../state/conversation-state';
import type { History } from '../state/history';
import type { Journal } from '../state/journal';
import { isQuestion } from './bubbles/question';
import { speakableText } from './bubbles/speakable';
import { Echoes, type Heard, type Verdict } from './echoes';
import { Outbox } from './outbox';
import type { ChannelTraits, OutgoingBubble } from './outgoing';
import { type PendingBubble, type PendingBubbles, bubbleNumber } from './pending-bubbles';

const DECLINE_ONCE_IN_MS = 60_000;

interface SayOptions {
  readonly role?: OutgoingBubble['role'];
  readonly needsConfirmation?: boolean;
  /** For an approval's question. In speech, too, it must hide no part of what would run. */
  readonly verbatim?: boolean;
  readonly author?: string;
  /** It tells what became of calls. The log marks it, as its words may be in any language. */
  readonly report?: boolean;
  /** Stored with the bubble, for a retry of the request that asked for it. */
  readonly answer?: (bubbleId: string) => KeptAnswer;
}

/**
 * Every bubble of a conversation goes out through here, and only this class decides whether the person has seen one.
 * A reply is "untold" if its turn has ended and it is still in the outbox.
 */
export class Output {
  private readonly box: Outbox;
  private readonly echoes: Echoes;
  private bubblesStored: number;
  private lastDeclined = { bubbleId: 'b_0', at: -Infinity };

  constructor(
    private readonly state: ConversationState,
    private readonly journal: Journal,
    private readonly history: History,
    private readonly lane: ReflexLane,
    private readonly clock: Clock,
    readonly pending: PendingBubbles,
    private readonly traits: ChannelTraits | undefined,
    private readonly isSpoken: () => boolean,
    private readonly sentences: (speaker: string | undefined) => Sentences,
  ) {
    this.bubblesStored = state.bubblesSent;
    this.echoes = new Echoes(state);
    this.box = new Outbox(traits ?? {}, pending, lane.controller, history, this.echoes, clock);
  }

  /** Undefined with no channel and no response to collect it: a bubble is then seen once it is in the stored log. */
  get outbox(): Outbox | undefined {
    return (this.traits ?? this.state.responses) ? this.box : undefined;
  }

  /** Puts a bubble in the log, and on a channel in the outbox. @returns its id. */
  say(
    kind: BubbleKind,
    written: string,
    turnId: string | null,
    { role, needsConfirmation, verbatim, author, report, answer }: SayOptions = {},
  ): string {
    // Replies are made speakable as they are cut.
    const forSpeech = kind === 'notice' && !verbatim && this.isSpoken();
    const text = (forSpeech && speakableText(written)) || written;
    const id = `b_${++this.state.bubblesSent}`;
    const row = this.journal.append({
      type: 'bubble',
      bubble_id: id,
      turn_id: turnId,
      text,
      kind,
      author,
      ...(report && { report }),
    });
    if (answer) row.answer = answer(id);
    this.outbox?.add({ id, kind, turnId, role, author, speaker: this.speakerOf(turnId) }, text, row);
    if (kind === 'reflex') return id;
    const heard = !this.outbox && !needsConfirmation;
    this.history.add({ kind: 'bubble', turnId, id, text, heard, ...(author && { author }) });
    if (turnId !== null && turnId === this.lane.controller.turnId)
      this.lane.step({ type: 'bubble_sent', question: isQuestion(text) });
    else if (turnId !== null && this.state.group) this.lane.step({ type: 'aside_told', turnId });
    return id;
  }

  /** The first `count` bubbles have been committed. */
  markStored(count: number): void {
    this.bubblesStored = count;
  }

  /** @param through the last bubble that the writer of the message in hand can have read, if its transport knows. */
  wasSeen(bubbleId: string, through = Infinity): boolean {
    if (bubbleNumber(bubbleId) > Math.min(through, this.bubblesStored)) return false;
    this.history.markDueHeard(this.clock.now());
    return this.history.bubble(bubbleId)?.heard ?? !this.outbox;
  }

  /** A reply has been written that the person has not seen yet, and will. */
  get replyOnItsWay(): boolean {
    const coming = ({ kind, withdrawn }: PendingBubble): boolean => kind === 'reply' && !withdrawn;
    return this.history.hasBubbleDue || (this.outbox?.pending.all.some(coming) ?? false);
  }

  /** For a message, logged as `row`, that left an approval pending. No yes counts until its question is seen. */
  askAgain({ bubbleId: id, policy }: Approval, saidYes: boolean, row: EventRow): void {
    const question = this.history.bubble(id);
    if (!this.outbox || !question || this.wasSeen(id)) return;
    const { turnId, text, showsAt } = question;
    if (showsAt === undefined) return this.outbox.sendAgain({ id, kind: 'notice', turnId }, text, row);
    if (showsAt === null || !saidYes || policy !== 'confirm') return;
    const seconds = Math.max(2, Math.ceil((showsAt - this.clock.now()) / 1000));
    const notice = this.sentences(this.speakerOf(turnId)).say('question_unseen', { seconds });
    this.say('notice', notice, turnId);
  }

  /** Answers a message that the agent cannot read, unless it was talk within a group. */
  decline(message: MessageEvent, { notice, key, values, once }: Unreadable): void {
    const now = this.clock.now();
    const { bubbleId, at } = this.lastDeclined;
    const repeated =
      once && bubbleNumber(bubbleId) === this.state.bubblesSent && now - at < DECLINE_ONCE_IN_MS;
    const { controller } = this.lane;
    if (repeated || controller.withStaff || !isForAgent(controller.toJSON(), message, now)) return;
    const id = this.say('notice', key ? this.sentences(message.speaker).say(key, values) : notice, null);
    if (once) this.lastDeclined = { bubbleId: id, at: now };
  }

  judgeEcho(heard: Heard): Verdict {
    const asking = this.lane.controller.toJSON().tasks[0]?.awaitingApproval ?? false;
    return this.echoes.judge(heard, asking, this.clock.now());
  }

  /**
   * Whether replies of this speaker's ended turns still wait. With no speaker, anyone's.
   * @param orStored also those that the peer has yet to show. A stop cannot recall them, but is still a stop.
   */
  hasUntold(speaker: string | undefined, orStored: boolean): boolean {
    if (!this.outbox) return false;
    this.history.markDueHeard(this.clock.now());
    return this.untold(speaker).length > 0 || (orStored && !this.state.group && this.history.hasBubbleDue);
  }

  /**
   * Applies a stop, a hold or a "go on" to the outbox. An open turn holds its own replies.
   * @returns what the turns whose answers were dropped had done, which the person still has to be told.
   */
  applyControl({ actions, read_as }: Receipt, event: ReflexEvent, holdMs: number): string[] {
    const { speaker } = event;
    if (actions.includes('forward_to_reasoner'))
      this.outbox?.withdraw((bubble) => bubble.kind === 'reply' && !!bubble.cutOff && isFor(bubble, speaker));
    const untold = this.untold(speaker);
    if (actions.includes('request_cancel')) {
      for (const { turnId } of untold) if (turnId) this.history.markCancelled(turnId);
      return this.dropAnswers(speaker);
    }
    if (event.type !== 'message' && event.device) return [];
    const goesOn = read_as === 'resume' || actions.includes('forward_to_reasoner');
    const holds = read_as === 'pause' && actions.includes('acknowledge');
    for (const bubble of untold.filter(({ heldUntil }) => holds || (goesOn && heldUntil))) {
      bubble.heldUntil = holds ? this.clock.now() + holdMs : undefined;
      this.pending.save(bubble);
    }
    return [];
  }

  /** Takes all but notices out of the outbox. @returns what the turns whose answers were dropped had done. */
  dropAnswers(speaker: string | undefined): string[] {
    const untold = this.untold(speaker);
    this.outbox?.withdraw((bubble) => bubble.kind !== 'notice' && isFor(bubble, speaker));
    return [...new Set(untold.flatMap(({ report }) => report ?? []))];
  }

  /** For a turn that ends before the channel has taken all its replies, or whose last may yet be put back. */
  attachCancelReport(turnId: string, report: () => string | undefined): void {
    const sent = this.state.responses?.flatMap((response) => response.sent) ?? [];
    const bubbles = [...sent, ...(this.outbox?.pending.all ?? [])];
    const last = bubbles.findLast((each) => each.kind === 'reply' && each.turnId === turnId);
    const text = last && report();
    if (!text) return;
    last.report = text;
    if (this.pending.find(last.id)) this.pending.save(last);
  }

  private untold(speaker: string | undefined): PendingBubble[] {
    const { turnId } = this.lane.controller;
    return (this.outbox?.pending.all ?? []).filter(
      (bubble) =>
        bubble.kind === 'reply' && !bubble.withdrawn && bubble.turnId !== turnId && isFor(bubble, speaker),
    );
  }

  speakerOf(turnId: string | null): string | undefined {
    return openTasks(this.lane.controller.toJSON()).find((task) => task.turnId === turnId)?.speaker;
  }
}

function isFor(bubble: PendingBubble, speaker: string | undefined): boolean {
  return speaker === undefined || bubble.speaker === undefined || bubble.speaker === speaker;
}
