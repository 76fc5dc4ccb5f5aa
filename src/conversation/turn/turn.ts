import type { Approval } from '../../authority/approval';
import type { Plan } from '../../authority/capability';
import type { Call } from '../../reasoner/deliberation';
import { type SpokenAnswer, TurnApprovals } from '../../authority/turn-approvals';
import type { Handoff } from '../../reflex';
import type { WorkUnit } from '../../reflex/inputs';
import { ABORT_REASON } from '../../runtime/abort-with';
import { Changes } from '../../runtime/changes';
import type { Metrics } from '../../runtime/metrics';
import { HAND_OVER_SKILL_ID, WITHDRAW_SKILL_ID } from '../../skills/skill';
import type { SkillsRegistry } from '../../skills/skills-registry';
import { shaperOf } from '../delivery/bubbles/reply-shape';
import { PacedReply, type ReplyHost } from '../delivery/paced-reply';
import { speedOf } from '../delivery/speed';
import type { ClosedTurnState, FailureCause, OpenTurnState } from '../log/log-events';
import type { SavedReply, SavedTurn } from '../state/conversation-state';
import { approvalView } from './approval-view';
import { reasonNote } from './history-notes';
import { Recovery } from './recovery';
import { type Ending, type StopCause, failureIn, isPlainStop } from './reports';
import { TurnCalls } from './turn-calls';
import type { TurnContext } from './turn-context';
import { NO_USAGE, type TurnUsage } from './usage';
import { WorkingTime } from './working-time';

const began = ({ messages }: Handoff): number => messages[0]?.sequence ?? 0;

/** The state of one turn, and all that can happen to it. Each method takes effect before it returns. */
export class Turn {
  readonly id: string;
  readonly approvals: TurnApprovals;
  readonly calls: TurnCalls;
  readonly recovery: Recovery;
  readonly workingTime: WorkingTime;
  readonly changes = new Changes();
  readonly stopper = new AbortController();
  state: OpenTurnState | null;
  stopCause: StopCause | null = null;
  closed?: { readonly state: ClosedTurnState; readonly cause?: FailureCause };
  usage: TurnUsage;
  /** One run of the reasoner, which writes `reply`. */
  plan: Plan;
  reply: PacedReply | null;
  /** Bubbles of an earlier plan that were never sent. */
  withdrawn: readonly string[];

  private planAborter = new AbortController();
  private workUnits = 0;

  /** @param handoff the one that the turn last took. */
  constructor(
    readonly context: TurnContext,
    public handoff: Handoff,
    saved: SavedTurn | null,
    private readonly metrics: Metrics,
    private readonly skills: SkillsRegistry,
  ) {
    const { clock } = context;
    const { timeoutMs } = context.profile.settings.turn;
    this.id = handoff.turn_id;
    this.state = saved?.state ?? null;
    this.usage = saved?.usage ?? NO_USAGE;
    this.plan = { number: saved?.plan ?? 1, signal: this.planAborter.signal };
    this.withdrawn = saved?.withdrawn ?? [];
    this.recovery = new Recovery(context, saved);
    this.workingTime = new WorkingTime(clock, timeoutMs, saved?.workedMs ?? 0, () => this.stop('timeout'));
    this.calls = new TurnCalls(context, skills, this, saved?.calls ?? { all: [], closed: 0 });
    this.approvals = new TurnApprovals(
      clock,
      {
        speaker: handoff.speaker,
        sentences: () => context.sentences(handoff.speaker),
        actionOf: (approval) => this.actionOf(approval),
        notice: (text) => context.output.say('notice', text, this.id, { verbatim: true }),
        // Someone who is asked about a correction, or is to wait for a review, must know what has been done so far.
        asking: ({ policy }) => {
          this.calls.tellWritesBefore(policy === 'review' ? Infinity : this.plan.number);
          this.calls.tellRefusals();
        },
        changed: (approval) => this.approvalChanged(approval),
        othersWaitingSince: () => context.lane.controller.othersWaitingSince,
        isAside: () => this.aside,
      },
      // An approval stored beside a running call has been used. Restoring it would let a stop report it as unused.
      this.calls.running.length > 0 ? null : (saved?.approval ?? null),
    );
    this.reply = saved?.outbox ? this.openReply(saved.outbox) : null;
  }

  /** It is set aside while other turns run. The reflex lane's inputs mean the current turn unless they name another. */
  get aside(): boolean {
    return this.context.turns.aside.includes(this);
  }

  /** The reviews of the other set-aside turns: those that are pending, or granted and not yet acted on. */
  get otherReviews(): { turnId: string; speaker: string; earlier: boolean; review: Approval }[] {
    return this.context.turns.aside.flatMap(({ id, handoff, approvals: { review } }) => {
      const open = review?.state === 'pending' || review?.state === 'granted';
      const earlier = began(handoff) < began(this.handoff);
      return open && id !== this.id ? { turnId: id, speaker: handoff.speaker, earlier, review } : [];
    });
  }

  /** For a review that has ended while the turn cannot go on to tell of it. After a refusal it has no more to say. */
  tellOutcome(): void {
    if (!this.stopCause && this.approvals.tellOutcome() === 'refused') this.stop('settled');
  }

  /** Cancels another turn of this speaker's, whose call is under review. */
  withdraw(turnId: unknown): void {
    const { speaker } = this.handoff;
    this.context.turns.aside
      .find(({ id, handoff }) => id === turnId && handoff.speaker === speaker)
      ?.stop('cancel');
  }

  succeeded(call: Call): void {
    const { skillId, arguments: args, result } = call;
    if (skillId === WITHDRAW_SKILL_ID) {
      this.withdraw(args.request);
      call.told = true;
    } else if (skillId === HAND_OVER_SKILL_ID && result && this.stopCause !== 'closed') {
      this.stop('settled');
      this.context.output.say('notice', result.summary, this.id);
      this.context.handOver('staff');
    }
  }

  /** A message from the turn's speaker. Unless it answers a pending approval, it steers. */
  hear(answer?: SpokenAnswer): void {
    if (answer && this.approvals.hear(answer)) this.takeHandoff();
    else this.endPlan('recall');
  }

  stop(cause: StopCause): void {
    if (this.stopCause) return;
    this.stopCause = cause;
    const { lane } = this.context;
    if (!this.aside && !lane.controller.handoff?.stopped) lane.step({ type: 'turn_failing' });
    this.endPlan('recall');
    this.stopper.abort(ABORT_REASON);
    this.refresh();
  }

  /** Recomputes the turn's state, and wakes what waits on it. Call it after a hold or an approval has changed. */
  refresh(): void {
    const { pending } = this.approvals;
    const held = this.aside ? !pending : this.context.lane.controller.held;
    const waiting = pending ? 'awaiting_approval' : 'working';
    const state = held ? 'paused' : waiting;
    if (state !== this.state && !this.stopCause) this.logState((this.state = state));
    this.approvals.refresh();
    this.reply?.pump();
    this.workingTime.setRunning(state === 'working' && !this.stopCause && !this.reply?.saved.ending);
    this.changes.notify();
  }

  skillsEnded(): Promise<void> {
    return this.changes.until(() => this.calls.running.length === 0);
  }

  toJSON(): SavedTurn {
    return {
      state: this.state,
      plan: this.plan.number,
      ...this.recovery.saved,
      failure: failureIn(this.stopCause),
      stopped: isPlainStop(this.stopCause) ? this.stopCause : undefined,
      workedMs: this.workingTime.elapsedMs,
      calls: this.calls.saved,
      approval: this.approvals.current,
      outbox: this.reply?.saved ?? null,
      withdrawn: this.withdrawn,
      usage: this.usage,
    };
  }

  logState(state: OpenTurnState | ClosedTurnState, closing?: Ending & { usage: TurnUsage }): void {
    const { messages } = (!this.aside && this.context.lane.controller.handoff) || this.handoff;
    const message_ids = messages.map(({ id }) => id);
    this.context.journal.append({ type: 'turn', turn_id: this.id, message_ids, state, ...closing });
  }

  /** Starts a new plan if the last was aborted. @returns the reply that the plan is to write. */
  beginPlan(): PacedReply {
    if (this.plan.signal.aborted) {
      this.metrics.wastedWork.inc({ kind: 'replaced_plan' });
      this.calls.closeRound();
      this.planAborter = new AbortController();
      this.plan = { number: this.plan.number + 1, signal: this.planAborter.signal };
    }
    this.takeHandoff();
    return (this.reply = this.openReply({ pace: this.handoff.pace, unsent: [], ending: null, last: null }));
  }

  /**
   * Aborts the model calls, revokes unused grants and withdraws unsent bubbles.
   * @param replies `recall` also takes the turn's replies back out of the outbox.
   */
  endPlan(replies?: 'recall'): void {
    this.planAborter.abort(ABORT_REASON);
    const recalled = this.context.output.outbox?.withdraw(
      ({ kind, turnId }) => replies === 'recall' && kind === 'reply' && turnId === this.id,
    );
    const unsent = [...(recalled ?? []).flatMap(({ parts }) => parts), ...(this.reply?.withdraw() ?? [])];
    if (unsent.length > 0) {
      this.withdrawn = unsent;
      this.metrics.wastedWork.inc({ kind: 'withdrawn_bubble' }, unsent.length);
    }
    this.approvals.clear();
    this.changes.notify();
  }

  /** Moves the messages that have come since the last handoff into the history. */
  takeHandoff(): void {
    const { lane, history } = this.context;
    if (this.aside) return;
    const { messages, taken } = (this.handoff = lane.controller.handoff ?? this.handoff);
    history.addMessages(this.id, messages.slice(taken));
    if (messages.length > taken) this.recovery.forgetSent();
    lane.step({ type: 'handoff_taken' });
  }

  /** Tells the reflex lane of a model call or a skill. @returns what to call when it ends. */
  startWork(kind: WorkUnit['kind'], label: string): () => void {
    const { lane } = this.context;
    const id = ++this.workUnits;
    lane.step({ type: 'work_started', unit: { id, kind, label } });
    return () => {
      // A discarded draft can outlive its turn, and must not be taken for the next turn's work.
      if (lane.controller.turnId === this.id) lane.step({ type: 'work_finished', id });
      this.changes.notify();
    };
  }

  /** The call in the speaker's current language. If its skill is no longer registered, the stored words are used. */
  private actionOf({ action, language = 'en', callId, skillId }: Approval): string {
    const { sentences, describe } = this.calls.words;
    const call = this.calls.all.find(({ id }) => id === callId);
    return call && language !== sentences.language && this.skills.get(skillId) ? describe(call) : action;
  }

  private approvalChanged(approval: Approval): void {
    const { journal, lane, output, history, turns } = this.context;
    const [pending, review] = [approval.state === 'pending', approval.policy === 'review'];
    journal.append({ type: 'approval', ...approvalView(approval, this.handoff) });
    lane.step(
      this.aside
        ? { type: 'aside_settled', turnId: this.id }
        : { type: 'approval', pending, ...(review && { review }) },
    );
    // The question of a settled approval must not be sent any more.
    if (!pending) output.outbox?.withdraw(({ id }) => id === approval.bubbleId);
    if (approval.reason !== undefined)
      history.add({ kind: 'note', turnId: this.id, text: reasonNote(approval) });
    turns.rearrange();
    if (this.aside) turns.current?.approvals.refresh();
    this.refresh();
  }

  private openReply(saved: SavedReply): PacedReply {
    const { clock, lane, output, profile, state } = this.context;
    const { id, recovery, changes } = this;
    const host: ReplyHost = {
      held: () => recovery.holdsBubbles || lane.controller.held,
      wasSent: (text) => recovery.wasSent(text),
      get outbox() {
        return output.outbox;
      },
      spoken: this.context.medium(saved.pace) === 'speech',
      language: this.context.locale(this.handoff.speaker).language,
      release: (text, how) => output.say('reply', text, id, how),
      changed: () => changes.notify(),
    };
    const shaper = shaperOf(profile, speedOf(state, this.handoff.speaker));
    return new PacedReply(clock, shaper, profile.settings, host, saved);
  }
}
