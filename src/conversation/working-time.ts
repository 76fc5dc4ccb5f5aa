import { Alarm, type Clock } from '../runtime/clock';

/** A stopwatch with a limit. It runs only while the turn works, not while it waits for a person. */
export class WorkingTime {
  private since: number | null = null;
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

  setRunning(running: boolean): void {
    if (running === (this.since !== null)) return;
    this.bankedMs = this.elapsedMs;
    this.since = running ? this.clock.now() : null;
    this.alarm.set(this.since === null ? null : this.since + this.limitMs - this.bankedMs);
  }
}
