import type { Settings } from '../../config/settings';
import { withoutAuthority } from '../authority/without-authority';
import { type Decision, ReflexController, type ReflexInput, type ReflexLimits } from '../reflex';
import type { ReflexState } from '../reflex/state';
import { Alarm, type Clock } from '../runtime/clock';
import type { Journal } from './state/journal';

/** Gives the controller what it does without: a clock, a timer, and a record of its inputs. */
export class ReflexLane {
  readonly controller: ReflexController;
  private readonly alarm: Alarm;
  private stopped = false;
  /** Logged with the first input, so that a load for housekeeping adds nothing to the log. */
  private unloggedLimits: ReflexLimits | undefined;

  constructor(
    { reflex, turn }: Settings,
    private readonly clock: Clock,
    private readonly journal: Journal,
    saved: ReflexState | undefined,
    onTimer: (decision: Decision) => void,
  ) {
    const { queueDepth, fillerAfterMs, progressEveryMs, reactions } = reflex;
    const { pauseTimeoutMs, falseInterruptMs } = turn;
    const limits: ReflexLimits = {
      queueDepth,
      fillerAfterMs,
      progressEveryMs,
      reactions,
      pauseTimeoutMs,
      falseInterruptMs,
    };
    this.controller = new ReflexController(limits, saved);
    this.alarm = new Alarm(clock, () => onTimer(this.step({ type: 'timer' })));
    this.unloggedLimits = limits;
  }

  /** Turns call this too, so it drops their authority first: nothing in the reflex lane may run a skill. */
  step(input: ReflexInput): Decision {
    return withoutAuthority(() => {
      const now = this.clock.now();
      if (this.unloggedLimits) this.journal.note({ type: 'limits', limits: this.unloggedLimits }, now);
      this.unloggedLimits = undefined;
      this.journal.note(input, now);
      const decision = this.controller.step(input, now);
      if (!this.stopped) this.alarm.set(decision.wakeAt);
      return decision;
    });
  }

  stop(): void {
    this.stopped = true;
    this.alarm.set(null);
  }
}
