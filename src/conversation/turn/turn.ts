import { type Approval, TurnApprovals, type SpokenAnswer } from '../../authority/turn-approvals';
import type { Capability, Plan } from '../../authority/capability';
import { deliberate } from '../../authority/deliberate';
import type { Handoff } from '../../reflex';
import type { WorkUnit } from '../../reflex/inputs';
import { ABORT_REASON } from '../../runtime/abort-with';
import { Changes } from '../../runtime/changes';
import { sleep } from '../../runtime/clock';
import { logAs } from '../../runtime/log';
import { approvalView } from './approval-view';
import { briefOf } from './brief';
import { capabilityOf } from './capability-of';
import { PacedReply } from '../delivery/paced-reply';
import type { ClosedTurnState, OpenTurnState } from '../log/log-events';
import type { SavedReply, SavedTurn } from '../state/conversation-state';
import { Recovery } from './recovery';
import { type Ending, type StopCause, failureIn, isCancel, outcomeOf, stopNotice } from './reports';
import type { Services } from '../services';
import type { TurnContext } from './turn-context';
import { TurnCalls } from './turn-calls';
import { NO_USAGE, type TurnUsage, addUsage } from './usage';
import { WorkingTime } from './working-time';

/**
 * The life of one turn: plan after plan, until one runs to the end of its answer or the turn is stopped.
 * Its conversation calls the public methods, and each takes effect before it returns.
 */
export class Turn {
  readonly id: string;
  readonly approvals: TurnApprovals;
  readonly calls: TurnCalls;
  readonly recovery: Recovery;
  state: OpenTurnState | null;

  private readonly changes = new Changes();
  private readonly stopper = new AbortController();
  private readonly workingTime: WorkingTime;
  private readonly capability: Capability;
  private planAborter = new AbortController();
  private plan: Plan;
  private delivery: PacedReply | null;
  private withdrawn: readonly string[];
  private usage: TurnUsage;
  private stopCause: StopCause | null = null;
  private workUnits = 0;

  /** @param handoff the one that the turn last took. */
  constructor(
    private readonly services: Services,
    private readonly stage: TurnContext,
    private handoff: Handoff,
    saved: SavedTurn | null,
  ) {
    const { clock, settings, skills } = services;
    this.id = handoff.turn_id;
    this.state = saved?.state ?? null;
    this.plan = { number: saved?.plan ?? 1, signal: this.planAborter.signal };
    this.recovery = new Recovery(stage, saved);
    this.withdrawn = saved?.withdrawn ?? [];
    this.usage = saved?.usage ?? NO_USAGE;
    this.delivery = saved?.outbox ? this.deliver(saved.outbox) : null;
    this.workingTime = new WorkingTime(clock, settings.turn.timeoutMs, saved?.workedMs ?? 0, () =>
      this.stop('timeout'),
    );
    this.calls = new TurnCalls(
      stage,
      skills,
      {
        turnId: this.id,
        stopped: () => this.stopCause !== null,
        startWork: (callId) => this.startWork('skill', callId),
        replan: () => this.endPlan(),
      },
      saved?.calls ?? { all: [], closed: 0 },
    );
    this.approvals = new TurnApprovals(
      clock,
      {
        speaker: handoff.speaker,
        notice: (text) => stage.say('notice', text, this.id),
        asking: () => this.calls.tellEarlierWrites(this.plan),
        changed: (approval) => this.approvalChanged(approval),
        othersWaitingSince: () => stage.lane.controller.othersWaitingSince,
      },
      saved?.approval ?? null,
    );
    this.capability = capabilityOf(stage, this.changes, {
      turnId: this.id,
      speaker: handoff.speaker,
      approvals: this.approvals,
      stopSignal: this.stopper.signal,
      plan: () => this.plan,
    });
  }

  start(): void {
    this.refresh();
    deliberate(this.capability, () => this.run()).catch((error: unknown) => this.stage.fault(error));
  }

  /** After a restart, before `start`. An approval or a finished answer carries on; all else is planned anew. */
  recover(takenOver: boolean): void {
    if (!this.recovery.begin(this.id, this.state === 'working', takenOver)) this.stop('too_many_recoveries');
    for (const call of this.calls.running) {
      this.calls.lose(call);
      this.services.authority.recordOutcome(this.capability, call, 'unknown');
      this.approvals.clear();
    }
    if (this.approvals.current || this.delivery?.outbox.ending) return;
    this.endPlan();
    this.calls.closeRound();
  }

  /** A message from the turn's speaker. Unless it answers a pending approval, it steers. */
  hear(answer: () => SpokenAnswer): void {
    if (this.approvals.pending && this.approvals.hear(answer())) this.takeHandoff();
    else this.endPlan();
  }

  stop(cause: StopCause): void {
    if (this.stopCause) return;
    this.stopCause = cause;
    if (!isCancel(cause)) this.stage.lane.step({ type: 'turn_failing' });
    this.endPlan();
    this.stopper.abort(ABORT_REASON);
    this.refresh();
  }

  confirm(bubbleId: string): void {
    this.delivery?.confirm(bubbleId);
  }

  /** Catches up with holds, approvals and who is waiting. */
  refresh(): void {
    const waiting = this.approvals.pending ? 'awaiting_approval' : 'working';
    const state = this.stage.lane.controller.held ? 'paused' : waiting;
    if (state !== this.state && !this.stopCause) this.announce((this.state = state));
    this.approvals.watchDeadline();
    this.delivery?.pump();
    this.workingTime.setRunning(state === 'working' && !this.stopCause && !this.delivery?.outbox.ending);
    this.changes.notify();
  }

  /** Resolves when no skill is running. */
  quiet(): Promise<void> {
    return this.changes.until(() => this.calls.running.length === 0);
  }

  toJSON(): SavedTurn {
    return {
      state: this.state,
      plan: this.plan.number,
      ...this.recovery.saved,
      failure: failureIn(this.stopCause),
      workedMs: this.workingTime.elapsedMs,
      calls: this.calls.saved,
      approval: this.approvals.current,
      outbox: this.delivery?.outbox ?? null,
      withdrawn: this.withdrawn,
      usage: this.usage,
    };
  }

  private async run(): Promise<void> {
    const { controller } = this.stage.lane;
    while (!this.stopCause) {
      // Lets the reflex answer go out first, and messages sent together be planned together.
      // Twice, because the broker's client writes from an immediate of its own.
      await this.stage.journal.drained();
      await sleep(this.services.clock, 0);
      await sleep(this.services.clock, 0);
      await logAs({ conversation: this.stage.id, turn: this.id }, () => this.think()).catch(
        (error: unknown) => {
          this.stage.log.error({ turn: this.id, err: error }, 'A turn hit a fault');
          this.stop('fault');
        },
      );
      const over = (): boolean =>
        this.plan.signal.aborted || (this.delivery?.done === true && !controller.held);
      while (!over()) await this.changes.until(over);
      const ending = this.delivery?.outbox.ending;
      if (!ending) continue;
      this.close(ending, {
        cause: ending === 'failed' ? (this.delivery?.outbox.cause ?? 'no_answer') : undefined,
      });
      return;
    }
    if (this.stopCause !== 'closed') this.report(this.stopCause);
  }

  private async think(): Promise<void> {
    if (this.stopCause || this.delivery?.outbox.ending) return;
    if (this.plan.signal.aborted) {
      this.services.metrics.wastedWork.inc({ kind: 'replaced_plan' });
      this.calls.closeRound();
      this.planAborter = new AbortController();
      this.plan = { number: this.plan.number + 1, signal: this.planAborter.signal };
    }
    this.takeHandoff();
    const { plan, stage, services } = this;
    const reply = (this.delivery = this.deliver({
      pace: this.handoff.pace,
      unsent: [],
      ending: null,
      last: null,
    }));
    this.refresh();
    const conclusion = await services.reasoner.reason({
      plan,
      reply,
      calls: this.calls,
      account: {
        turn: {
          conversationId: stage.id,
          id: this.id,
          timeLeftMs: () => this.workingTime.leftMs,
          queued: () => this.workingTime.suspend(),
        },
        onUsage: (used) => (this.usage = addUsage(this.usage, used)),
      },
      brief: () => briefOf(stage, this.handoff, this.withdrawn, services.clock.now()),
      track: (purpose, modelCall) => {
        const endWork = this.startWork('model', purpose);
        // Apart from the call's own promise, which nobody awaits if it was a discarded draft's.
        modelCall.then(endWork, endWork).catch((error: unknown) => stage.fault(error));
        return modelCall;
      },
    });
    if (plan.signal.aborted) return;
    if (conclusion.state === 'failed') reply.outbox.cause = conclusion.cause;
    reply.end(conclusion.state);
    this.refresh();
    // An answer that has to wait is stored, so that a restart sends it rather than writing another.
    if (!reply.done) void stage.journal.committed();
  }

  /** Aborts the model calls, revokes unused grants, voids any approval and withdraws unsent bubbles. */
  private endPlan(): void {
    this.planAborter.abort(ABORT_REASON);
    const unsent = this.delivery?.withdraw() ?? [];
    if (unsent.length > 0) {
      this.withdrawn = unsent;
      this.services.metrics.wastedWork.inc({ kind: 'withdrawn_bubble' }, unsent.length);
    }
    this.approvals.clear();
    this.changes.notify();
  }

  private takeHandoff(): void {
    const { lane, history } = this.stage;
    this.handoff = lane.controller.handoff ?? this.handoff;
    for (const { speaker_name: name, text } of this.handoff.messages.slice(this.handoff.taken)) {
      history.add({ kind: 'message', turnId: this.id, name, text });
      this.recovery.forgetSent();
    }
    lane.step({ type: 'handoff_taken' });
  }

  private report(cause: StopCause): void {
    this.calls.closeRound();
    this.takeHandoff();
    const cancelled = isCancel(cause);
    if (cancelled) this.stage.history.markCancelled(this.id);
    const notice = stopNotice(cause, this.calls.all, (call) => this.services.skills.describe(call));
    if (notice) this.stage.say('notice', notice, this.id);
    this.close(cancelled ? 'cancelled' : 'failed', {
      cause: failureIn(cause),
      outcome: outcomeOf(this.calls.all),
    });
  }

  private close(state: ClosedTurnState, ending: Ending): void {
    if (ending.cause) this.stage.log.warn({ turn: this.id, cause: ending.cause }, 'A turn failed');
    this.endPlan();
    this.workingTime.setRunning(false);
    this.announce(state, { ...ending, usage: this.usage });
    this.stage.turnEnded(ending.cause);
  }

  private announce(state: OpenTurnState | ClosedTurnState, closing?: Ending & { usage: TurnUsage }): void {
    const { messages } = this.stage.lane.controller.handoff ?? this.handoff;
    const message_ids = messages.map(({ id }) => id);
    this.stage.journal.append({ type: 'turn', turn_id: this.id, message_ids, state, ...closing });
  }

  private approvalChanged(approval: Approval): void {
    this.stage.journal.append({ type: 'approval', ...approvalView(approval, this.handoff) });
    this.stage.lane.step({ type: 'approval', pending: approval.state === 'pending' });
    this.refresh();
  }

  private startWork(kind: WorkUnit['kind'], label: string): () => void {
    const id = ++this.workUnits;
    this.stage.lane.step({ type: 'work_started', unit: { id, kind, label } });
    return () => {
      // A discarded draft can outlive its turn, and must not be taken for the next turn's work.
      if (this.stage.lane.controller.turnId === this.id) this.stage.lane.step({ type: 'work_finished', id });
      this.changes.notify();
    };
  }

  private deliver(outbox: SavedReply): PacedReply {
    const { stage } = this;
    return new PacedReply(
      this.services,
      {
        held: () => this.recovery.holdsBubbles || stage.lane.controller.held,
        wasSent: (text) => this.recovery.wasSent(text),
        release: (text, needsConfirmation) => stage.say('reply', text, this.id, !needsConfirmation),
        changed: () => this.changes.notify(),
      },
      outbox,
    );
  }
}
