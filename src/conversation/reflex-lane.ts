import type { Settings } from '../../config/settings';
import { withoutAuthority } from '../authority/without-authority';
import { type Decision, ReflexController, type ReflexInput, type ReflexLimits } from '../reflex';
import type { ReflexState } from '../reflex/state';
import { Alarm, type Clock } from '../runtime/clock';
import type { Journal } from './state/journal';

/** Runs the pure `ReflexController`: it supplies the time and the timer, and logs each input for replay. */
export class ReflexLane {
  readonly controller: ReflexController;
  private readonly alarm: Alarm;
  private stopped = false;
  /** The controller reads these at each step. */
  private readonly limits: ReflexLimits;
  /** They are logged with the next input, so that a load for housekeeping adds nothing to the log. */
  private limitsLogged = false;

  constructor(
    private settings: Settings,
    private readonly clock: Clock,
    private readonly journal: Journal,
    saved: ReflexState | undefined,
    onTimer: (decision: Decision) => void,
  ) {
    this.limits = limitsOf(settings);
    this.controller = new ReflexController(this.limits, saved);
    this.alarm = new Alarm(clock, () => onTimer(this.step({ type: 'timer' })));
  }

  /** For a change of profile. */
  configure(settings: Settings): void {
    if (settings === this.settings) return;
    this.settings = settings;
    Object.assign(this.limits, limitsOf(settings));
    this.limitsLogged = false;
  }

  /** Turns call this too, so it drops their authority first: nothing in the reflex lane may run a skill. */
  step(input: ReflexInput): Decision {
    return withoutAuthority(() => {
      const now = this.clock.now();
      if (!this.limitsLogged) this.journal.note({ type: 'limits', limits: this.limits }, now);
      this.limitsLogged = true;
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

function limitsOf({ reflex, turn }: Settings): ReflexLimits {
  const { queueDepth, fillerAfterMs, progressEveryMs, reactions } = reflex;
  const { pauseTimeoutMs, falseInterruptMs } = turn;
  return { queueDepth, fillerAfterMs, progressEveryMs, reactions, pauseTimeoutMs, falseInterruptMs };
}
