import { type Effect, applyEvent, stopTasks } from './effects';
import type { Handover, ReflexEvent, ReflexInput, ReflexLimits } from './inputs';
import { interpret } from './interpret';
import type { Decision, Handoff, Receipt } from './outputs';
import { breakSilence, keepsThemWaiting, signOfLifeDue } from './signs-of-life';
import {
  type ReflexState,
  asideOf,
  hasNoRoomFor,
  initialState,
  isStale,
  noteTalk,
  observe,
  queued,
  raiseMark,
  taskOf,
} from './state';
import { deadlines, fillerDue, handoffOf, isHeld, liftHolds } from './task';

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

  /** Since when another speaker's task has been waiting for the current turn, or null if none is. */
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
    if (control !== 'cancel' && control !== 'resume') return meaning;
    return hasNoRoomFor(this.state, event.speaker, this.limits.queueDepth) ? control : meaning;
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
    const effect = applyEvent(this.state, this.limits, event, readAs, now);
    if (event.type === 'message') noteTalk(this.state, event);
    // A refused message may be sent again with its `seq`, and a backchannel must not make a cancel stale.
    if (effect.disposition !== 'overflow' && readAs !== 'backchannel' && readAs !== 'delivered') {
      raiseMark(this.state, event);
    }
    return this.decide(event.type, readAs, now, effect);
  }

  private handOver({ to }: Handover): Decision {
    if (to === 'agent') delete this.state.withStaff;
    else this.state.withStaff = true;
    const live = this.state.tasks.filter(({ stopped }) => !stopped && to === 'staff');
    const { dropped = [] } = stopTasks(this.state, live, 'cancel');
    return { ...this.noReceipt(), dropped };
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
        ...stopTasks(this.state, [task], 'pause_timeout'),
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
    if (reaction) this.state.reactionsGiven[reaction.kind] = reaction.nth + 1;
    if (reaction && task) {
      task.reacted = true;
      task.fillerAt = null;
      breakSilence(task, now);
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
