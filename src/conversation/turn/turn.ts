import type { Authority } from '../../authority/authority';
import type { Capability } from '../../authority/capability';
import { deliberate } from '../../authority/deliberate';
import { type SpokenAnswer, TurnApprovals } from '../../authority/turn-approvals';
import { ABORT_REASON } from '../../runtime/abort-with';
import { Changes } from '../../runtime/changes';
import { sleep, within } from '../../runtime/clock';
import { logAs } from '../../runtime/log';
import type { SkillsRegistry } from '../../skills/skills-registry';
import type { ClosedTurnState, OpenTurnState } from '../log/log-events';
import type { SavedTurn } from '../state/conversation-state';
import { capabilityOf } from './capability-of';
import type { PlannedTurn, Planner } from './planner';
import { Recovery } from './recovery';
import { type Ending, type StopCause, failureIn, isCancel } from './reports';
import { TurnCalls } from './turn-calls';
import type { TurnContext } from './turn-context';
import type { TurnReporter } from './turn-reporter';
import { WorkingTime } from './working-time';

const MAX_WAIT_FOR_SEND_MS = 1000;

/**
 * The life of one turn: plan after plan, until one runs to the end of its answer or the turn is stopped.
 * Its conversation calls the public methods, and each takes effect before it returns.
 */
export class Turn implements PlannedTurn {
  readonly id: string;
  readonly approvals: TurnApprovals;
  readonly calls: TurnCalls;
  readonly recovery: Recovery;
  readonly workingTime: WorkingTime;
  readonly changes = new Changes();
  state: OpenTurnState | null;

  private readonly stopper = new AbortController();
  private readonly capability: Capability;
  private readonly planner: Planner;
  private stopCause: StopCause | null = null;

  constructor(
    private readonly context: TurnContext,
    readonly reporter: TurnReporter,
    skills: SkillsRegistry,
    private readonly authority: Authority,
    timeoutMs: number,
    plannerFor: (turn: PlannedTurn) => Planner,
    saved: SavedTurn | null,
  ) {
    const { clock } = context;
    const { handoff } = reporter;
    this.id = handoff.turn_id;
    this.state = saved?.state ?? null;
    this.recovery = new Recovery(context, saved);
    this.workingTime = new WorkingTime(clock, timeoutMs, saved?.workedMs ?? 0, () => this.stop('timeout'));
    this.calls = new TurnCalls(
      context,
      skills,
      {
        turnId: this.id,
        stopped: () => this.stopCause !== null,
        startWork: (callId) => this.planner.startWork('skill', callId),
        replan: () => this.endPlan(),
      },
      saved?.calls ?? { all: [], closed: 0 },
    );
    this.approvals = new TurnApprovals(
      clock,
      {
        speaker: handoff.speaker,
        notice: (text) => context.speech.say('notice', text, this.id),
        asking: () => this.calls.tellEarlierWrites(this.planner.plan),
        changed: (approval) => {
          reporter.approvalChanged(approval);
          this.refresh();
        },
        othersWaitingSince: () => context.lane.controller.othersWaitingSince,
      },
      saved?.approval ?? null,
    );
    this.capability = capabilityOf(context, this.changes, {
      turnId: this.id,
      speaker: handoff.speaker,
      approvals: this.approvals,
      stopSignal: this.stopper.signal,
      plan: () => this.planner.plan,
    });
    this.planner = plannerFor(this);
  }

  start(): void {
    this.refresh();
    deliberate(this.capability, () => this.run()).catch((error: unknown) =>
      this.context.ownership.faulted(error),
    );
  }

  /** After a restart, before `start`. An approval or a finished answer carries on; all else is planned anew. */
  recover(takenOver: boolean): void {
    if (!this.recovery.begin(this.id, this.state === 'working', takenOver)) this.stop('too_many_recoveries');
    for (const call of this.calls.running) {
      this.calls.lose(call);
      this.authority.recordOutcome(this.capability, call, 'unknown');
      this.approvals.clear();
    }
    if (this.approvals.current || this.planner.reply?.saved.ending) return;
    this.endPlan();
    this.calls.closeRound();
  }

  /** A message from the turn's speaker. Unless it answers a pending approval, it steers. */
  hear(answer?: SpokenAnswer): void {
    if (answer && this.approvals.hear(answer)) this.planner.takeHandoff();
    else this.endPlan('recall');
  }

  stop(cause: StopCause): void {
    if (this.stopCause) return;
    this.stopCause = cause;
    if (!isCancel(cause)) this.context.lane.step({ type: 'turn_failing' });
    this.endPlan('recall');
    this.stopper.abort(ABORT_REASON);
    this.refresh();
  }

  confirm(bubbleId: string): void {
    this.planner.reply?.confirm(bubbleId);
  }

  /** Catches up with holds, approvals and who is waiting. */
  refresh(): void {
    const waiting = this.approvals.pending ? 'awaiting_approval' : 'working';
    const state = this.context.lane.controller.held ? 'paused' : waiting;
    if (state !== this.state && !this.stopCause) this.reporter.announce((this.state = state));
    this.approvals.watchDeadline();
    this.planner.reply?.pump();
    this.workingTime.setRunning(state === 'working' && !this.stopCause && !this.planner.reply?.saved.ending);
    this.changes.notify();
  }

  /** Resolves when no skill is running. */
  quiet(): Promise<void> {
    return this.changes.until(() => this.calls.running.length === 0);
  }

  toJSON(): SavedTurn {
    return {
      state: this.state,
      plan: this.planner.plan.number,
      ...this.recovery.saved,
      failure: failureIn(this.stopCause),
      workedMs: this.workingTime.elapsedMs,
      calls: this.calls.saved,
      approval: this.approvals.current,
      outbox: this.planner.reply?.saved ?? null,
      withdrawn: this.planner.withdrawn,
      usage: this.reporter.usage,
    };
  }

  private async run(): Promise<void> {
    const { controller } = this.context.lane;
    while (!this.stopCause) {
      // Lets the reflex answer go out first, and messages sent together be planned together.
      // Twice, because the broker's client writes from an immediate of its own.
      await this.context.journal.drained();
      await sleep(this.context.clock, 0);
      await sleep(this.context.clock, 0);
      await this.sendInFlight();
      const think = (): Promise<void> => (this.stopCause ? Promise.resolve() : this.planner.think());
      await logAs({ conversation: this.context.id, turn: this.id }, think).catch((error: unknown) => {
        this.context.log.error({ turn: this.id, err: error }, 'A turn hit a fault');
        this.stop('fault');
      });
      const over = (): boolean =>
        this.planner.plan.signal.aborted || (this.planner.reply?.done === true && !controller.held);
      while (!over()) await this.changes.until(over);
      const { ending, cause = 'no_answer' } = this.planner.reply?.saved ?? {};
      if (ending) return this.close(ending, { cause: ending === 'failed' ? cause : undefined });
    }
    if (this.stopCause === 'closed') return;
    this.calls.closeRound();
    this.planner.takeHandoff();
    this.close(...this.reporter.reportStop(this.stopCause, this.calls.all));
  }

  /** A reply that is being sent is about to be shown, and the next plan should know of it. */
  private sendInFlight(): Promise<unknown> | undefined {
    const { clock, speech } = this.context;
    const over = (): boolean => speech.outbox?.sending?.kind !== 'reply' || this.stopCause !== null;
    return over() ? undefined : within(clock, MAX_WAIT_FOR_SEND_MS, this.changes.until(over));
  }

  /** @param replies `recall` also takes the turn's replies back out of the outbox. */
  private endPlan(replies?: 'recall'): void {
    this.planner.abort(replies === 'recall');
    this.approvals.clear();
    this.changes.notify();
  }

  private close(state: ClosedTurnState, ending: Ending): void {
    this.endPlan();
    this.workingTime.setRunning(false);
    this.reporter.close(state, ending, this.calls.all);
  }
}
