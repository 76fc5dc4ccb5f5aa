import type { Settings } from '../../../config/settings';
import type { Plan } from '../../authority/capability';
import type { Reasoner } from '../../reasoner/reasoner';
import type { WorkUnit } from '../../reflex/inputs';
import { ABORT_REASON } from '../../runtime/abort-with';
import type { Changes } from '../../runtime/changes';
import type { Metrics } from '../../runtime/metrics';
import type { ReplyShaper } from '../delivery/bubbles/reply-shape';
import { PacedReply, type ReplyHost } from '../delivery/paced-reply';
import type { SavedReply, SavedTurn } from '../state/conversation-state';
import { briefOf } from './brief';
import type { Recovery } from './recovery';
import type { TurnCalls } from './turn-calls';
import type { TurnContext } from './turn-context';
import type { TurnReporter } from './turn-reporter';
import { addUsage } from './usage';
import type { WorkingTime } from './working-time';

export interface PlannedTurn {
  readonly id: string;
  readonly calls: TurnCalls;
  readonly changes: Changes;
  readonly recovery: Recovery;
  readonly reporter: TurnReporter;
  readonly workingTime: WorkingTime;
  refresh(): void;
}

/** A turn's current plan: one run of the reasoner, and the reply that it writes. */
export class Planner {
  plan: Plan;
  reply: PacedReply | null;
  /** Bubbles of an earlier plan that were never sent. */
  withdrawn: readonly string[];
  private aborter = new AbortController();
  private workUnits = 0;

  constructor(
    private readonly reasoner: Reasoner,
    private readonly metrics: Metrics,
    private readonly shaper: ReplyShaper,
    private readonly settings: Settings,
    private readonly context: TurnContext,
    private readonly turn: PlannedTurn,
    saved: SavedTurn | null,
  ) {
    this.plan = { number: saved?.plan ?? 1, signal: this.aborter.signal };
    this.withdrawn = saved?.withdrawn ?? [];
    this.reply = saved?.outbox ? this.openReply(saved.outbox) : null;
  }

  /** Runs the reasoner, on a new plan if the last was aborted. An answer that is already written is kept. */
  async think(): Promise<void> {
    const { context, turn } = this;
    const { calls, reporter, workingTime } = turn;
    if (this.reply?.saved.ending) return;
    if (this.plan.signal.aborted) {
      this.metrics.wastedWork.inc({ kind: 'replaced_plan' });
      calls.closeRound();
      this.aborter = new AbortController();
      this.plan = { number: this.plan.number + 1, signal: this.aborter.signal };
    }
    this.takeHandoff();
    const { plan } = this;
    const reply = this.openReply({ pace: reporter.handoff.pace, unsent: [], ending: null, last: null });
    this.reply = reply;
    turn.refresh();
    const conclusion = await this.reasoner.reason({
      plan,
      reply,
      calls,
      account: {
        turn: {
          conversationId: context.id,
          id: turn.id,
          timeLeftMs: () => workingTime.leftMs,
          queued: () => workingTime.suspend(),
        },
        onUsage: (used) => (reporter.usage = addUsage(reporter.usage, used)),
      },
      brief: () => briefOf(context, reporter.handoff, this.withdrawn),
      track: (purpose, modelCall) => {
        const endWork = this.startWork('model', purpose);
        // Nobody awaits a discarded draft's call, so an exception in `endWork` has to be caught here.
        modelCall.then(endWork, endWork).catch((error: unknown) => context.ownership.faulted(error));
        return modelCall;
      },
    });
    if (plan.signal.aborted) return;
    if (conclusion.state === 'failed') reply.saved.cause = conclusion.cause;
    reply.end(conclusion.state);
    turn.refresh();
    // An answer that has to wait is stored, so that a restart sends it rather than writing another.
    if (!reply.done) void context.journal.committed();
  }

  /** Aborts the model calls, revokes unused grants and withdraws unsent bubbles. */
  abort(recall: boolean): void {
    this.aborter.abort(ABORT_REASON);
    const recalled = this.context.speech.outbox?.withdraw(
      ({ kind, turnId }) => recall && kind === 'reply' && turnId === this.turn.id,
    );
    const unsent = [...(recalled ?? []).flatMap(({ parts }) => parts), ...(this.reply?.withdraw() ?? [])];
    if (unsent.length === 0) return;
    this.withdrawn = unsent;
    this.metrics.wastedWork.inc({ kind: 'withdrawn_bubble' }, unsent.length);
  }

  /** Moves the messages that have come since the last handoff into the history. */
  takeHandoff(): void {
    const { lane, history } = this.context;
    const { id, reporter, recovery } = this.turn;
    const { messages, taken } = (reporter.handoff = lane.controller.handoff ?? reporter.handoff);
    for (const { speaker_name: name, text, reply_to: replyTo, attachments } of messages.slice(taken)) {
      history.add({ kind: 'message', turnId: id, name, text, replyTo, attachments });
      recovery.forgetSent();
    }
    lane.step({ type: 'handoff_taken' });
  }

  /** Tells the reflex lane of a model call or a skill. @returns what to call when it ends. */
  startWork(kind: WorkUnit['kind'], label: string): () => void {
    const { lane } = this.context;
    const id = ++this.workUnits;
    lane.step({ type: 'work_started', unit: { id, kind, label } });
    return () => {
      // A discarded draft can outlive its turn, and must not be taken for the next turn's work.
      if (lane.controller.turnId === this.turn.id) lane.step({ type: 'work_finished', id });
      this.turn.changes.notify();
    };
  }

  private openReply(saved: SavedReply): PacedReply {
    const { clock, lane, speech } = this.context;
    const { id, recovery, changes } = this.turn;
    const host: ReplyHost = {
      held: () => recovery.holdsBubbles || lane.controller.held,
      wasSent: (text) => recovery.wasSent(text),
      outbox: speech.outbox,
      release: (text, how) => speech.say('reply', text, id, how),
      changed: () => changes.notify(),
    };
    return new PacedReply(clock, this.shaper, this.settings, host, saved);
  }
}
