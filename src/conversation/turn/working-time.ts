import { Alarm, type Clock } from '../../runtime/clock';

/** A stopwatch with a limit. It runs only while the turn works, not while it waits for a person or in a queue. */
export class WorkingTime {
  private since: number | null = null;
  private working = false;
  private waits = 0;
  private readonly alarm: Alarm;

  constructor(
    private readonly clock: Clock,
    private readonly limitMs: number,
    private bankedMs: number,
    onLimit: () => void,
  ) {
    this.alarm = new Alarm(clock, onLimit);
  }

  get elapsedMs(): number {
    return this.bankedMs + (this.since === null ? 0 : this.clock.now() - this.since);
  }

  get leftMs(): number {
    return this.limitMs - this.elapsedMs;
  }

  /** Stops it until the function returned is called. */
  suspend(): () => void {
    this.waits += 1;
    this.setRunning(this.working);
    return () => {
      this.waits -= 1;
      this.setRunning(this.working);
    };
  }

  setRunning(working: boolean): void {
    this.working = working;
    const running = working && this.waits === 0;
    if (running === (this.since !== null)) return;
    this.bankedMs = this.elapsedMs;
    this.since = running ? this.clock.now() : null;
    this.alarm.set(this.since === null ? null : this.since + this.limitMs - this.bankedMs);
  }
}
