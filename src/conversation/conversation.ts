import { withoutAuthority } from '../authority/without-authority';
import type { Decision, Handoff } from '../reflex';
import type { MessageEvent, ReflexEvent } from '../reflex/inputs';
import { sleep } from '../runtime/clock';
import { isBug } from '../runtime/fault-boundary';
import { type Log, causeOf } from '../runtime/log';
import type { Fence } from '../store/cluster/cluster';
import { type EventRow, keptAnswer } from '../store/commit';
import type { Write } from '../store/database';
import { StateCodec, type StoredState } from '../store/state-codec';
import { isQuestion } from './delivery/bubbles/question';
import { History } from './state/history';
import { Journal } from './state/journal';
import type { BubbleKind, FailureCause } from './log/log-events';
import {
  FIXED_MEMBERS,
  type ConversationState,
  type Saved,
  type SavedTurn,
  blankState,
} from './state/conversation-state';
import { Observer } from './log/observer';
import type { Acknowledgement, InboundEvent, Seen } from './inbound-event';
import { toSpokenAnswer } from './admission/read-event';
import { ReflexLane } from './reflex-lane';
import { outcomeOf } from './turn/reports';
import type { Services } from './services';
import type { TurnContext } from './turn/turn-context';
import { isSound } from './state/stored-shapes';
import { Turn } from './turn/turn';
import { NO_USAGE } from './turn/usage';

const LATE_RESULT_WAIT_MS = 600_000;
const FAULTED_TURNS_TO_DROP_HISTORY = 2;
const MAX_REFLECTIONS_KEPT = 3;
const MAX_REFLEX_LINES_KEPT = 64;

export interface Owner {
  /** Fails a transaction once another instance has taken the conversation over. */
  readonly fence: Fence;
  /** An open turn in this copy was left by an instance that died or lost its lease. */
  readonly tookOver: boolean;
  /** An event is waiting in the mailbox, the lease is in doubt, or the server is stopping. */
  unsettled(): boolean;
  /** A turn has started or ended, or a late result has come. */
  activityChanged(): void;
  /** A write failed, and this copy has closed itself. The stored one is the truth. */
  failed(): void;
  /** An exception has left this copy in an unknown state. */
  faulted(error: unknown): void;
}

/** One conversation in memory. It joins the lanes: what the controller decides is carried out here. */
export class Conversation implements TurnContext {
  readonly memory: ConversationState;
  readonly history: History;
  readonly journal: Journal;
  readonly lane: ReflexLane;
  readonly log: Log;
  turn: Turn | null = null;

  private readonly observer: Observer;
  private readonly codec = new StateCodec<Saved>(FIXED_MEMBERS);
  /** The time of the last commit that was more than housekeeping. */
  private activeAt: number;
  private unfinished: SavedTurn | null;
  private lateResults = 0;
  private bubblesStored: number;
  /** Tasks up to this sequence number waited through an outage that was too long to carry on from. */
  private expiredThrough = 0;
  private readonly closing = new AbortController();

  constructor(
    readonly id: string,
    private readonly services: Services,
    readonly owner: Owner,
    stored: StoredState | undefined,
  ) {
    const { clock, settings } = services;
    const decoded = stored && this.codec.decode(stored);
    if (decoded && !isSound(decoded)) throw new TypeError('The stored state is not of a known shape');
    const { state: saved, history = [] } = decoded ?? {};
    this.activeAt = stored?.at ?? clock.now();
    this.log = services.log.child({ conversation: id });
    this.observer = new Observer(services, this.log);
    this.memory = saved?.memory ?? blankState();
    this.bubblesStored = this.memory.bubblesSent;
    this.history = new History(history);
    this.journal = new Journal(
      clock,
      (rows, writes) => this.commit(rows, writes),
      (error) => this.fail(error),
    );
    this.lane = new ReflexLane(settings, clock, this.journal, saved?.reflex, (decision) =>
      this.onTimer(decision),
    );
    this.unfinished = saved?.turn ?? null;
  }

  /** Carries on the turn that was stored, if any. It is apart from the constructor, so that a fault can be cleaned up. */
  resume(): void {
    const { clock, settings } = this.services;
    const saved = this.unfinished;
    this.unfinished = null;
    if (!saved) return;
    if (saved.state === 'working' && clock.now() - this.activeAt > settings.turn.timeoutMs)
      this.expiredThrough = this.lane.controller.toJSON().sequence;
    this.lane.step({ type: 'restarted' });
    this.startTurn(saved);
    void this.journal.committed();
  }

  /** It must stay in memory. */
  get active(): boolean {
    return this.turn !== null || this.lateResults > 0;
  }

  /** Takes effect at once. The answer's cursor is known only when the journal has committed. */
  receive(posting: InboundEvent, event: ReflexEvent): () => Acknowledgement {
    return withoutAuthority(() => {
      const decision = this.lane.step(event);
      const { receipt, turnId } = decision;
      if (!receipt) throw new Error('Every event gets a receipt');
      const taken = receipt.disposition === 'accepted' || receipt.disposition === 'coalesced';
      if (taken) this.remember(posting);
      const messageRow = taken && event.type === 'message' ? this.logMessage(event, decision) : undefined;
      const receiptRow = this.journal.append({ type: 'receipt', receipt });
      const reflex = this.react(decision);

      const forwarded = receipt.actions.includes('forward_to_reasoner') && turnId !== null;
      if (forwarded && event.type === 'message' && posting.type === 'message') {
        this.observer.forwarded(turnId, event.pace);
        const seen = (id: string): boolean => this.wasSeen(id, posting.seen);
        if (turnId === this.turn?.id)
          this.turn.hear(() => toSpokenAnswer(this.services, event, this.locale().language, seen));
      }
      if (event.type === 'message' && receipt.read_as === 'resume' && turnId === this.turn?.id)
        this.turn.approvals.nudge();
      this.carryOut(decision);
      const [row, answer] = [messageRow ?? receiptRow, { receipt, reflex, turn_id: turnId }];
      if (taken && posting.id !== undefined) row.answer = keptAnswer(posting.id, answer);
      return () => ({ ...answer, cursor: row.cursor - 1 });
    });
  }

  addReflection(text: string, source?: 'peer'): void {
    const others = this.memory.reflections.filter((kept) => kept !== text);
    this.memory.reflections = [...others, text].slice(-MAX_REFLECTIONS_KEPT);
    this.journal.append({ type: 'reflection', text, source });
  }

  /** Commits the state afresh, so that what has been taken out of it is in no stored patch. */
  storeWhole(): void {
    this.codec.writeWholeNext();
    void this.journal.committed();
  }

  /** Ends all work and stores nothing more. What is already stored is as a crash would have left it. */
  close(): void {
    this.closing.abort();
    this.journal.close();
    this.lane.stop();
    this.turn?.stop('closed');
  }

  locale(): { timezone: string; language: string } {
    const { settings, hostTimezone } = this.services;
    const { timezone = settings.agent.timezone ?? hostTimezone, language = settings.agent.language } =
      this.memory;
    return { timezone, language };
  }

  say(kind: BubbleKind, text: string, turnId: string | null, heard = true): string {
    const id = `b_${++this.memory.bubblesSent}`;
    this.journal.append({ type: 'bubble', bubble_id: id, turn_id: turnId, text, kind });
    if (kind === 'reflex') return id;
    this.history.add({ kind: 'bubble', turnId, id, text, heard });
    if (turnId !== null) this.lane.step({ type: 'bubble_sent', question: isQuestion(text) });
    return id;
  }

  unsettled(): boolean {
    return this.owner.unsettled();
  }

  stayFor(late: Promise<unknown>): void {
    const arrived = new AbortController();
    void late.then(() => arrived.abort());
    this.lateResults += 1;
    void sleep(
      this.services.clock,
      LATE_RESULT_WAIT_MS,
      AbortSignal.any([arrived.signal, this.closing.signal]),
    ).then(() => {
      this.lateResults -= 1;
      this.owner.activityChanged();
    });
  }

  fault(error: unknown): void {
    this.owner.faulted(error);
  }

  turnEnded(cause?: FailureCause): void {
    const faults = cause === 'fault' ? (this.memory.faultedTurns ?? 0) + 1 : undefined;
    this.memory.faultedTurns = faults;
    // What makes one turn after another throw is most likely in the history, which they all read.
    if ((faults ?? 0) >= FAULTED_TURNS_TO_DROP_HISTORY) this.history.remove(() => true);
    const { reflexSaid } = this.memory;
    const own = reflexSaid.filter(({ turnId }) => turnId === this.turn?.id);
    if (this.turn)
      this.history.addReactions(
        this.turn.id,
        own.map(({ text }) => text),
      );
    this.memory.reflexSaid = reflexSaid.filter((line) => !own.includes(line));
    this.turn = null;
    this.lane.step({ type: 'turn_ended' });
    this.startTurn(null);
    this.owner.activityChanged();
  }

  private onTimer(decision: Decision): void {
    if (decision.receipt) this.journal.append({ type: 'receipt', receipt: decision.receipt });
    this.react(decision);
    this.carryOut(decision);
  }

  private react({ reaction, turnId }: Decision): Acknowledgement['reflex'] {
    const text =
      reaction && this.services.phrasebook.phrase(reaction.kind, this.locale().language, reaction.nth);
    if (!text) return null;
    if (turnId)
      this.memory.reflexSaid = [...this.memory.reflexSaid, { turnId, text }].slice(-MAX_REFLEX_LINES_KEPT);
    return { bubble_id: this.say('reflex', text, turnId), text };
  }

  private carryOut({ receipt, dropped }: Decision): void {
    for (const handoff of dropped) this.closeUnstarted(handoff);
    const cause = receipt?.actions.includes('request_cancel') && this.lane.controller.handoff?.stopped;
    if (cause && cause !== 'failure') this.turn?.stop(cause);
    if (this.turn) this.turn.refresh();
    else this.startTurn(null);
  }

  private startTurn(saved: SavedTurn | null): void {
    const { handoff } = this.lane.controller;
    if (!handoff || this.closing.signal.aborted) return;
    this.turn = new Turn(this.services, this, handoff, saved);
    if (handoff.stopped && handoff.stopped !== 'failure') this.turn.stop(handoff.stopped);
    else if (handoff.stopped ?? saved?.failure) this.turn.stop(saved?.failure ?? 'fault');
    else if (handoff.messages.every(({ sequence }) => sequence <= this.expiredThrough))
      this.turn.stop('outage');
    if (saved) this.turn.recover(this.owner.tookOver);
    this.turn.start();
  }

  private closeUnstarted({ turn_id, messages }: Handoff): void {
    const message_ids = messages.map(({ id }) => id);
    this.journal.append({
      type: 'turn',
      turn_id,
      message_ids,
      state: 'cancelled',
      outcome: outcomeOf([]),
      usage: NO_USAGE,
    });
  }

  private remember(posting: InboundEvent): void {
    const { memory } = this;
    memory.group = posting.group ?? memory.group;
    memory.timezone = posting.timezone ?? memory.timezone;
    memory.language = posting.language ?? memory.language;
    if (posting.type !== 'delivered') return;
    this.history.markHeard(posting.bubbleId);
    this.turn?.confirm(posting.bubbleId);
  }

  private logMessage(
    { id, speaker, speakerName, text }: MessageEvent,
    { receipt, turnId }: Decision,
  ): EventRow {
    const overheard = receipt?.read_as === 'message' && turnId === null;
    if (overheard)
      this.history.add({
        kind: 'message',
        turnId,
        name: speakerName ?? speaker,
        text,
        sequence: receipt.sequence,
      });
    return this.journal.append({ type: 'message', id, speaker, speaker_name: speakerName, text });
  }

  private wasSeen(bubbleId: string, seen: Seen | undefined): boolean {
    const numberOf = (id: string | null): number => Number(id?.slice('b_'.length) ?? 0);
    if (!seen) return numberOf(bubbleId) <= this.bubblesStored;
    return numberOf(bubbleId) <= numberOf(seen.through) && !seen.except.includes(bubbleId);
  }

  private async commit(rows: readonly EventRow[], writes: readonly Write[]): Promise<void> {
    const { store, feed, clock } = this.services;
    const { bubblesSent } = this.memory;
    const state = {
      memory: this.memory,
      reflex: this.lane.controller.toJSON(),
      turn: this.turn?.toJSON() ?? null,
    };
    if (rows.length > 0 || this.turn) this.activeAt = clock.now();
    const update = this.codec.encode(
      { state, history: this.history.trimmed() },
      this.turn !== null,
      this.activeAt,
    );
    await store.commit({ id: this.id, update, events: rows }, writes, this.owner.fence);
    this.bubblesStored = bubblesSent;
    if (rows.length === 0) return;
    // After the acknowledgement has gone out: on SQLite a reader's query would run ahead of it.
    clock.after(0, () => {
      feed.committed(this.id);
      this.observer.committed(rows);
    });
  }

  private fail(error: unknown): void {
    if (isBug(error)) return this.fault(error);
    this.log.error({ cause: causeOf(error) }, 'A write to the database failed');
    this.close();
    this.owner.failed();
  }
}
