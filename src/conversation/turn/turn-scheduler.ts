import type { Decision, Handoff } from '../../reflex';
import { openTasks, taskOf } from '../../reflex/state';
import { type Task, handoffOf, isHeld } from '../../reflex/task';
import type { FailureCause } from '../log/log-events';
import type { SavedState, SavedTurn } from '../state/conversation-state';
import { resumeNote } from './history-notes';
import { outcomeOf } from './reports';
import type { Turn } from './turn';
import type { TurnContext } from './turn-context';
import type { TurnRunner } from './turn-runner';
import { NO_USAGE } from './usage';

const FAULTED_TURNS_TO_DROP_HISTORY = 2;

type SavedTurns = Pick<SavedState, 'turn' | 'aside'>;

/**
 * Runs one conversation's turns one at a time, as the reflex controller hands them off. A turn whose call is under
 * review is set aside when anything else needs the conversation, and is brought back once the review is over.
 */
export class TurnScheduler {
  current: Turn | null = null;
  /** In the order of the controller's tasks that are aside. */
  aside: readonly Turn[] = [];
  /** Tasks up to this sequence number waited through an outage that was too long to carry on from. */
  private expiredThrough = 0;

  constructor(
    private readonly context: TurnContext,
    private readonly runner: TurnRunner,
    private readonly closing: AbortSignal,
    private unfinished: SavedTurns | undefined,
  ) {}

  /** Oldest first, but for the current one, which is last. */
  get all(): Turn[] {
    return [...this.aside, ...(this.current ? [this.current] : [])];
  }

  toJSON(): SavedTurns {
    const aside = this.aside.map((turn) => turn.toJSON());
    return { turn: this.current?.toJSON() ?? null, ...(aside.length > 0 && { aside }) };
  }

  /** Carries on the stored turns, if any. @param longOutage they were stored longer ago than a turn may last. */
  resume(longOutage: boolean): void {
    const { lane, journal } = this.context;
    const { turn: saved = null, aside = [] } = this.unfinished ?? {};
    this.unfinished = undefined;
    if (!saved && aside.length === 0) return;
    if (saved?.state === 'working' && longOutage) this.expiredThrough = lane.controller.toJSON().sequence;
    lane.step({ type: 'restarted' });
    // An earlier release did not mark the task.
    if (saved?.approval?.policy === 'review' && saved.approval.state === 'pending')
      lane.step({ type: 'approval', pending: true, review: true });
    const { handoff } = lane.controller;
    const { aside: tasksAside = [] } = lane.controller.toJSON();
    const handoffs = [...tasksAside.map(handoffOf), ...(handoff ? [handoff] : [])];
    const turns = handoffs.map((each, index) =>
      this.runner.create(this.context, each, aside[index] ?? saved),
    );
    this.aside = turns.slice(0, aside.length);
    this.current = turns[aside.length] ?? null;
    for (const [index, turn] of turns.entries()) this.start(turn, aside[index] ?? saved);
    this.rearrange();
    void journal.committed();
  }

  carryOut({ receipt, dropped }: Decision): void {
    for (const handoff of dropped) this.closeUnstarted(handoff);
    if (receipt?.actions.includes('request_cancel')) {
      for (const turn of this.all) {
        const cause = this.taskOf(turn)?.stopped;
        if (cause && cause !== 'failure') turn.stop(cause);
      }
    }
    this.rearrange();
    this.current?.refresh();
  }

  /** After a "stop" that cancelled another turn, tells the speaker that their reviews are still pending. */
  tellWhatStands(speaker: string): void {
    for (const { approvals, handoff } of this.aside)
      if (handoff.speaker === speaker) approvals.tellThatItStands();
  }

  /** Sets the current turn aside if its call is under review. */
  makeWay(): void {
    const turn = this.current;
    if (!turn?.approvals.review || turn.stopCause) return;
    this.context.lane.step({ type: 'set_aside' });
    this.aside = [...this.aside, turn];
    this.current = null;
    turn.refresh();
  }

  /** Decides which turn has the conversation now. To be called whenever an approval or the reflex lane has changed. */
  rearrange(): void {
    const { controller } = this.context.lane;
    if (this.closing.aborted) return;
    const back = this.aside.find((turn) => this.canGoOn(turn));
    const waits = Boolean(this.current?.approvals.pending) || controller.held;
    if (waits && (back ?? controller.othersWaitingSince !== null)) this.makeWay();
    if (!this.current && back) this.bringBack(back);
    if (!this.current && controller.handoff) {
      this.current = this.runner.create(this.context, controller.handoff, null);
      this.start(this.current, null);
    }
    for (const turn of this.all) if (this.waitsForPeople(turn)) turn.tellOutcome();
  }

  /** Stops all work but what is under review, and keeps what has been said for when the agent is back. */
  stopForStaff(): void {
    const { lane, history } = this.context;
    this.makeWay();
    this.current?.takeHandoff();
    const { dropped } = lane.step({ type: 'handover', to: 'staff' });
    this.current?.stop('handover');
    for (const handoff of dropped) {
      history.addMessages(handoff.turn_id, handoff.messages);
      this.closeUnstarted(handoff);
    }
  }

  private taskOf({ id }: Turn): Task | undefined {
    return openTasks(this.context.lane.controller.toJSON()).find(({ turnId }) => turnId === id);
  }

  /** What its speaker has said since comes first, as it may be a correction. */
  private canGoOn(turn: Turn): boolean {
    const state = this.context.lane.controller.toJSON();
    const task = this.taskOf(turn);
    if (!task || state.withStaff || turn.approvals.pending || turn.stopCause) return false;
    const later = taskOf(state, task.speaker);
    return (!later || later.underReview === true) && (!isHeld(task) || state.tasks.length === 0);
  }

  /** It cannot go on until someone speaks or acts, which may take long. */
  private waitsForPeople(turn: Turn): boolean {
    const { controller } = this.context.lane;
    const ahead = turn.aside ? this.current : null;
    const paused = [turn, ahead].some((each) => each && this.taskOf(each)?.holds.pause);
    return controller.withStaff || paused || Boolean(ahead?.approvals.pending);
  }

  private bringBack(turn: Turn): void {
    const { lane, history } = this.context;
    lane.step({ type: 'aside_resumed', turnId: turn.id });
    this.aside = this.aside.filter((other) => other !== turn);
    this.current = turn;
    history.add(resumeNote(turn.handoff));
    turn.refresh();
  }

  private start(turn: Turn, saved: SavedTurn | null): void {
    const { stopped, messages } = turn.handoff;
    // A whole answer is owed to its channel however long the server was away.
    const owed = saved?.outbox?.ending && this.context.output.outbox;
    if (saved?.stopped) turn.stop(saved.stopped);
    else if (stopped && stopped !== 'failure') turn.stop(stopped);
    else if (stopped ?? saved?.failure) turn.stop(saved?.failure ?? 'fault');
    else if (!owed && !turn.aside && messages.every(({ sequence }) => sequence <= this.expiredThrough))
      turn.stop('outage');
    this.runner.start(turn, saved !== null, (cause) => this.ended(turn, cause));
  }

  private ended(turn: Turn, cause?: FailureCause): void {
    const { state, history, lane, ownership } = this.context;
    const { id: turnId, aside } = turn;
    state.faultedTurns = cause === 'fault' ? (state.faultedTurns ?? 0) + 1 : undefined;
    // When one turn after another throws, the likeliest cause is in the history, which they all read.
    if ((state.faultedTurns ?? 0) >= FAULTED_TURNS_TO_DROP_HISTORY) history.remove(() => true);
    const reactions = state.reflexSaid.filter((line) => line.turnId === turnId).map(({ text }) => text);
    history.addReactions(turnId, reactions);
    state.reflexSaid = state.reflexSaid.filter((line) => line.turnId !== turnId);
    if (aside) this.aside = this.aside.filter((other) => other !== turn);
    else this.current = null;
    lane.step(aside ? { type: 'aside_ended', turnId } : { type: 'turn_ended' });
    this.rearrange();
    ownership.activityChanged();
  }

  private closeUnstarted({ turn_id, messages }: Handoff): void {
    const ending = { state: 'cancelled', outcome: outcomeOf([]), usage: NO_USAGE } as const;
    this.context.journal.append({
      type: 'turn',
      turn_id,
      message_ids: messages.map(({ id }) => id),
      ...ending,
    });
  }
}
