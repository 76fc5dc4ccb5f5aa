import type { Handover, MessageEvent, ReflexEvent, ReflexInput, ReflexLimits } from './inputs';
import { interpret, isForAgent } from './interpret';
import type { Action, Decision, Handoff, Receipt } from './outputs';
import type { Reaction } from './reading';
import { breakSilence, keepsThemWaiting, signOfLifeDue } from './signs-of-life';
import {
  type ReflexState,
  asideOf,
  dropQuestion,
  initialState,
  isStale,
  noteTalk,
  observe,
  queued,
  raiseMark,
  taskOf,
} from './state';
import {
  type Holder,
  type Task,
  addMessage,
  cancelWork,
  deadlines,
  fillerDue,
  handoffOf,
  isHeld,
  liftHolds,
  noteInterruption,
  openTask,
  placeHold,
  stopTask,
  untaken,
} from './task';

/** However fast the reasoner takes them, one turn holds no more than this, beyond a full queue. */
const MAX_TAKEN_MESSAGES_PER_TURN = 100;

/** What one event did. Anything left out is "nothing". */
interface Effect {
  readonly disposition?: Receipt['disposition'];
  readonly actions?: readonly Action[];
  readonly task?: Task;
  readonly reaction?: Reaction;
  readonly cancelledWorkUnits?: number;
  readonly dropped?: readonly Handoff[];
}

/**
 * The reflex lane of one conversation. An input and the time go in; a decision comes out. It has no clock,
 * I/O or randomness, so the same inputs at the same times always give the same receipts.
 */
export class ReflexController {
  /** @param state what `JSON.stringify` made of an earlier controller, parsed. */
  constructor(
    private readonly limits: ReflexLimits,
    private readonly state: ReflexState = initialState(),
  ) {}

  /** The current turn's task, or null while idle. */
  get handoff(): Handoff | null {
    const [task] = this.state.tasks;
    return task ? handoffOf(task) : null;
  }

  get turnId(): string | null {
    return this.state.tasks[0]?.turnId ?? null;
  }

  /** The current turn may release no bubble and start no skill. */
  get held(): boolean {
    const [task] = this.state.tasks;
    return task !== undefined && isHeld(task);
  }

  get withStaff(): boolean {
    return this.state.withStaff === true;
  }

  get othersWaitingSince(): number | null {
    const [current, next] = this.state.tasks;
    const others = asideOf(this.state, undefined).filter(
      (task) => task.speaker !== current?.speaker && !isHeld(task),
    );
    const since = Math.min(next?.since ?? Infinity, ...others.map(({ settledAt = Infinity }) => settledAt));
    return since === Infinity ? null : since;
  }

  /** What `step` would take the event for, with no effect. */
  readAs(event: ReflexEvent): ReflexEvent['type'] {
    const meaning = interpret(this.state, event);
    if (event.type !== 'message' || meaning !== 'message') return meaning;
    const task = taskOf(this.state, event.speaker);
    const onlyAsks = event.reading.presence && !event.attachments;
    if (onlyAsks && task && keepsThemWaiting(task, this.limits)) return 'backchannel';
    // Control words are never refused for lack of room, even when they would have passed for a message.
    const { control } = event.reading;
    return (control === 'cancel' || control === 'resume') && this.isFull(event.speaker) ? control : meaning;
  }

  step(input: ReflexInput, now: number): Decision {
    switch (input.type) {
      case 'message':
      case 'interrupt':
      case 'backchannel':
      case 'pause':
      case 'resume':
      case 'cancel':
      case 'delivered':
        return this.receive(input, now);
      case 'timer':
        return this.wake(now);
      case 'handover':
        return this.handOver(input);
      default:
        observe(this.state, input, now);
        return this.noReceipt();
    }
  }

  toJSON(): ReflexState {
    return this.state;
  }

  private receive(event: ReflexEvent, now: number): Decision {
    const readAs = this.readAs(event);
    this.state.sequence += 1;
    if (isStale(this.state, event)) return this.decide(event.type, readAs, now, { disposition: 'stale' });
    const effect = this.apply(event, readAs, now);
    if (event.type === 'message') noteTalk(this.state, event);
    // A refused message may be sent again with its `seq`, and a murmur must not make a cancel stale.
    if (effect.disposition !== 'overflow' && readAs !== 'backchannel' && readAs !== 'delivered') {
      raiseMark(this.state, event);
    }
    return this.decide(event.type, readAs, now, effect);
  }

  private apply(event: ReflexEvent, readAs: ReflexEvent['type'], now: number): Effect {
    const inWords = event.type === 'message';
    if (inWords && readAs === 'message') return this.forward(event, now);
    const task = taskOf(this.state, event.speaker);
    const device = !inWords && event.device === true;
    const speaks = inWords || this.limits.reactions !== 'off';

    if (readAs === 'cancel') return this.cancel(event, speaks, inWords);
    const aside = asideOf(this.state, event.speaker);
    if (readAs === 'resume') for (const each of aside) liftHolds(each, ['pause'], device);
    if (readAs === 'pause' && (!inWords || event.untold || isForAgent(this.state, event, now))) {
      for (const each of aside) placeHold(each, 'pause', { device }, now);
      const repeated = Boolean(task?.holds.pause);
      const reaction = inWords || (speaks && !repeated) ? 'pause' : undefined;
      if (!task) return { actions: ['acknowledge'], reaction };
      return {
        ...this.hold(task, 'pause', { device }, now),
        actions: ['acknowledge', 'pause_output'],
        reaction,
      };
    }
    if (readAs === 'backchannel' && this.state.tasks.length > 0) {
      const freed = task && liftHolds(task, ['interrupt'], device);
      const reaction = inWords && event.reading.presence ? 'filler' : undefined;
      return { task, actions: freed ? ['backchannel', 'resume_output'] : ['backchannel'], reaction };
    }
    if (task && readAs === 'interrupt')
      return this.hold(task, 'interrupt', { device, lasting: !inWords && event.lasting }, now);
    if (task && readAs === 'resume' && liftHolds(task, ['pause', 'interrupt'], device)) {
      return { task, actions: ['resume_output'] };
    }
    return {};
  }

  private forward(event: MessageEvent, now: number): Effect {
    const { state } = this;
    if (!isForAgent(state, event, now)) return {};
    if (this.isFull(event.speaker)) return { disposition: 'overflow' };
    if (event.reading.control !== 'pause')
      for (const each of asideOf(state, event.speaker)) liftHolds(each, ['pause']);
    if (state.withStaff) return {};
    let task = taskOf(state, event.speaker);
    if (!task) {
      task = openTask(event.speaker, state.sequence, now);
      state.tasks.push(task);
    }
    const merged = untaken(task) > 0;
    addMessage(task, event, state.sequence);
    dropQuestion(state, event.speaker);
    const acknowledges = !merged && !task.awaitingApproval;
    const freed = liftHolds(task, ['pause', 'interrupt']);
    return {
      task,
      disposition: merged ? 'coalesced' : 'accepted',
      actions: [
        ...(acknowledges ? (['acknowledge'] as const) : []),
        ...(freed ? (['resume_output'] as const) : []),
        'forward_to_reasoner',
      ],
      reaction: this.react(task, event, acknowledges, now),
      // Running skills finish, and their results are kept.
      cancelledWorkUnits: cancelWork(task, ['model']),
    };
  }

  private isFull(speaker: string): boolean {
    const task = taskOf(this.state, speaker);
    // The queue waits behind the approval, so there is always room for one message that may answer it.
    const mayAnswer = task?.awaitingApproval === true && untaken(task) === 0;
    const crowded = queued(this.state) >= this.limits.queueDepth && !mayAnswer;
    return crowded || (task?.taken ?? 0) >= MAX_TAKEN_MESSAGES_PER_TURN;
  }

  /** The reaction to give now, if any. When unsure, it leaves a filler for later instead. */
  private react(task: Task, { reading }: MessageEvent, atOnce: boolean, now: number): Reaction | undefined {
    const { tone, control } = reading;
    const { reactions, fillerAfterMs } = this.limits;
    const oneResponse = task.pace === 'single' || task.pace === 'together';
    if (task.reacted || task.awaitingApproval || oneResponse) return undefined;
    if (reactions === 'off' || control !== 'message' || tone === 'greeting' || tone === 'thanks')
      return undefined;
    if (atOnce && (tone === 'request' || (tone !== 'neutral' && reactions === 'all'))) return tone;
    task.fillerAt ??= now + fillerAfterMs;
    return undefined;
  }

  private hold(task: Task, kind: 'pause' | 'interrupt', by: Holder, now: number): Effect {
    const repeated = task.holds[kind] !== null;
    if (!repeated) noteInterruption(task, this.state.sequence, kind);
    placeHold(task, kind, by, now);
    return { task, actions: ['pause_output'], disposition: repeated ? 'coalesced' : 'accepted' };
  }

  private cancel({ speaker, untold }: ReflexEvent, speaks: boolean, inWords: boolean): Effect {
    const own = this.state.tasks.filter((task) => speaker === undefined || task.speaker === speaker);
    const live = own.filter((task) => !task.stopped);
    // A stop that has something nearer to stop leaves a pending review alone, but never a call that is free to run.
    const nearer = live.length > 0 || untold;
    const aside = asideOf(this.state, speaker).filter((task) => !nearer || !task.underReview);
    if (nearer || aside.length > 0) {
      const actions = ['acknowledge', 'request_cancel'] as const;
      return {
        ...this.stop([...live, ...aside], 'cancel'),
        actions,
        reaction: speaks ? 'cancel' : undefined,
      };
    }
    if (own.length === 0) return {};
    const reaction = inWords ? 'cancel' : undefined;
    return { task: own[0], disposition: 'coalesced', actions: ['acknowledge'], reaction };
  }

  private handOver({ to }: Handover): Decision {
    if (to === 'agent') delete this.state.withStaff;
    else this.state.withStaff = true;
    const live = this.state.tasks.filter(({ stopped }) => !stopped && to === 'staff');
    const { dropped = [] } = this.stop(live, 'cancel');
    return { ...this.noReceipt(), dropped };
  }

  /** A task that has a turn stays until that has reported. Waiting ones leave at once. */
  private stop(tasks: readonly Task[], cause: 'cancel' | 'pause_timeout'): Effect {
    const { state } = this;
    let cancelledWorkUnits = 0;
    for (const task of tasks) {
      stopTask(task, cause);
      noteInterruption(task, state.sequence, cause);
      cancelledWorkUnits += cancelWork(task, ['model', 'skill']);
      dropQuestion(state, task.speaker);
    }
    const dropped = tasks.filter((task) => state.tasks.indexOf(task) > 0);
    state.tasks = state.tasks.filter((task) => !dropped.includes(task));
    return { task: tasks[0], cancelledWorkUnits, dropped: dropped.map(handoffOf) };
  }

  /** Does the one most pressing thing that is due. If another is due too, `wakeAt` says so. */
  private wake(now: number): Decision {
    const [task] = this.state.tasks;
    if (!task || now < (this.wakeAt() ?? Infinity)) return this.noReceipt();
    const { giveUp, resume } = deadlines(task, this.limits, this.othersWaitingSince);
    this.state.sequence += 1;
    if (resume <= now && resume <= giveUp) {
      const freed = liftHolds(task, ['interrupt']);
      return this.decide('timer', 'resume', now, { task, actions: freed ? ['resume_output'] : [] });
    }
    if (giveUp <= now) {
      return this.decide('timer', 'cancel', now, {
        ...this.stop([task], 'pause_timeout'),
        actions: ['request_cancel'],
      });
    }
    const silent = this.state.tasks.find((each) => fillerDue(each) <= now);
    if (!silent) task.signsOfLife = (task.signsOfLife ?? 0) + 1;
    return this.decide('timer', 'filler', now, {
      task: silent ?? task,
      actions: ['acknowledge'],
      reaction: 'filler',
    });
  }

  private decide(event: Receipt['event'], readAs: Receipt['read_as'], now: number, effect: Effect): Decision {
    const { task } = effect;
    const kind = this.withStaff ? undefined : effect.reaction;
    const reaction = kind ? { kind, nth: this.state.reactionsGiven[kind] ?? 0 } : null;
    if (reaction) {
      this.state.reactionsGiven[reaction.kind] = reaction.nth + 1;
      if (task) Object.assign(task, { reacted: true, fillerAt: null });
      if (task) breakSilence(task, now);
    }
    const receipt: Receipt = {
      sequence: this.state.sequence,
      event,
      read_as: readAs,
      disposition: effect.disposition ?? 'accepted',
      actions: effect.actions ?? [],
      queued: queued(this.state),
      cancelled_work_units: effect.cancelledWorkUnits ?? 0,
      authority: 'none',
    };
    return {
      receipt,
      turnId: task?.turnId ?? null,
      reaction,
      dropped: effect.dropped ?? [],
      wakeAt: this.wakeAt(),
    };
  }

  private noReceipt(): Decision {
    return { receipt: null, turnId: null, reaction: null, dropped: [], wakeAt: this.wakeAt() };
  }

  private wakeAt(): number | null {
    const [task] = this.state.tasks;
    if (!task) return null;
    const { giveUp, resume } = deadlines(task, this.limits, this.othersWaitingSince);
    const at = Math.min(giveUp, resume, signOfLifeDue(task, this.limits), ...this.state.tasks.map(fillerDue));
    return at === Infinity ? null : at;
  }
}
