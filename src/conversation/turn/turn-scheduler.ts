import type { Decision, Handoff } from '../../reflex';
import type { FailureCause } from '../log/log-events';
import type { SavedTurn } from '../state/conversation-state';
import { outcomeOf } from './reports';
import type { Turn } from './turn';
import type { TurnContext } from './turn-context';
import type { TurnRunner } from './turn-runner';
import { NO_USAGE } from './usage';

const FAULTED_TURNS_TO_DROP_HISTORY = 2;

/** Runs one conversation's turns one at a time, as the reflex controller hands them off. */
export class TurnScheduler {
  current: Turn | null = null;
  /** Tasks up to this sequence number waited through an outage that was too long to carry on from. */
  private expiredThrough = 0;

  constructor(
    private readonly context: TurnContext,
    private readonly runner: TurnRunner,
    private readonly closing: AbortSignal,
    private unfinished: SavedTurn | null,
  ) {}

  /** Carries on the stored turn, if any. @param longOutage it was stored longer ago than a turn may last. */
  resume(longOutage: boolean): void {
    const { lane, journal } = this.context;
    const saved = this.unfinished;
    this.unfinished = null;
    if (!saved) return;
    if (saved.state === 'working' && longOutage) this.expiredThrough = lane.controller.toJSON().sequence;
    lane.step({ type: 'restarted' });
    this.start(saved);
    void journal.committed();
  }

  carryOut({ receipt, dropped }: Decision): void {
    for (const handoff of dropped) this.closeUnstarted(handoff);
    const cause =
      receipt?.actions.includes('request_cancel') && this.context.lane.controller.handoff?.stopped;
    if (cause && cause !== 'failure') this.current?.stop(cause);
    if (this.current) this.current.refresh();
    else this.start(null);
  }

  private start(saved: SavedTurn | null): void {
    const { handoff } = this.context.lane.controller;
    if (!handoff || this.closing.aborted) return;
    const turn = this.runner.create(this.context, handoff, saved);
    this.current = turn;
    // A whole answer is owed to its channel however long the server was away.
    const owed = saved?.outbox?.ending && this.context.speech.outbox;
    if (handoff.stopped && handoff.stopped !== 'failure') turn.stop(handoff.stopped);
    else if (handoff.stopped ?? saved?.failure) turn.stop(saved?.failure ?? 'fault');
    else if (!owed && handoff.messages.every(({ sequence }) => sequence <= this.expiredThrough))
      turn.stop('outage');
    this.runner.start(turn, saved !== null, (cause) => this.ended(turn.id, cause));
  }

  private ended(turnId: string, cause?: FailureCause): void {
    const { state, history, lane, ownership } = this.context;
    state.faultedTurns = cause === 'fault' ? (state.faultedTurns ?? 0) + 1 : undefined;
    // When one turn after another throws, the likeliest cause is in the history, which they all read.
    if ((state.faultedTurns ?? 0) >= FAULTED_TURNS_TO_DROP_HISTORY) history.remove(() => true);
    const reactions = state.reflexSaid.filter((line) => line.turnId === turnId).map(({ text }) => text);
    history.addReactions(turnId, reactions);
    state.reflexSaid = state.reflexSaid.filter((line) => line.turnId !== turnId);
    this.current = null;
    lane.step({ type: 'turn_ended' });
    this.start(null);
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
