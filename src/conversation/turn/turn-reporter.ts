import type { Approval } from '../../authority/turn-approvals';
import type { Call } from '../../reasoner/deliberation';
import type { Handoff } from '../../reflex';
import type { SkillsRegistry } from '../../skills/skills-registry';
import type { ClosedTurnState, FailureCause, OpenTurnState } from '../log/log-events';
import { approvalView } from './approval-view';
import { type Ending, type StopCause, failureIn, isCancel, outcomeOf, stopNotice } from './reports';
import type { TurnContext } from './turn-context';
import { NO_USAGE, type TurnUsage } from './usage';

/** Logs how one turn is going and how it ended, and tells the person what a stopped turn had done. */
export class TurnReporter {
  /** @param handoff the one that the turn last took. */
  constructor(
    private readonly context: TurnContext,
    private readonly skills: SkillsRegistry,
    private readonly onEnd: (cause?: FailureCause) => void,
    public handoff: Handoff,
    public usage: TurnUsage = NO_USAGE,
  ) {}

  announce(state: OpenTurnState | ClosedTurnState, closing?: Ending & { usage: TurnUsage }): void {
    const { messages } = this.context.lane.controller.handoff ?? this.handoff;
    const message_ids = messages.map(({ id }) => id);
    this.context.journal.append({
      type: 'turn',
      turn_id: this.handoff.turn_id,
      message_ids,
      state,
      ...closing,
    });
  }

  approvalChanged(approval: Approval): void {
    this.context.journal.append({ type: 'approval', ...approvalView(approval, this.handoff) });
    this.context.lane.step({ type: 'approval', pending: approval.state === 'pending' });
    // Once it is settled, asking would only mislead.
    if (approval.state !== 'pending')
      this.context.speech.outbox?.withdraw(({ id }) => id === approval.bubbleId);
  }

  /** @returns what to close the turn with. */
  reportStop(cause: StopCause, calls: readonly Call[]): [ClosedTurnState, Ending] {
    const { turn_id } = this.handoff;
    if (isCancel(cause)) this.context.history.markCancelled(turn_id);
    const notice = stopNotice(cause, calls, (call) => this.skills.describe(call));
    if (notice) this.context.speech.say('notice', notice, turn_id);
    return [isCancel(cause) ? 'cancelled' : 'failed', { cause: failureIn(cause), outcome: outcomeOf(calls) }];
  }

  close(state: ClosedTurnState, ending: Ending, calls: readonly Call[]): void {
    const { cause } = ending;
    this.context.speech.leaveUntold(this.handoff.turn_id, () =>
      stopNotice('cancel', calls, (call) => this.skills.describe(call)),
    );
    if (cause) this.context.log.warn({ turn: this.handoff.turn_id, cause }, 'A turn failed');
    this.announce(state, { ...ending, usage: this.usage });
    this.onEnd(cause);
  }
}
