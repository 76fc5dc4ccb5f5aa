import { setImmediate } from 'node:timers';
import { Injectable } from '@nestjs/common';
import { Clock } from '../../runtime/clock';

/** This many new connections, with no turn of the event loop between them that had none, make a burst. */
const BURST_CONNECTIONS = 8;
const MAX_WAITING_CONVERSATIONS = 10_000;
const CONVERSATIONS_PER_STEP = 8;
/** The line moves by one at least this often, however many connections keep coming. */
const MAX_STANDSTILL_MS = 1000;

/**
 * Keeps a "stop" on a new connection from waiting behind a burst of others. Node accepts one connection in each
 * turn of its event loop, so during a burst those turns must be short: messages that would start new work wait
 * here, unacknowledged, until the connections have been read. This waits on the event loop, not on the clock.
 */
@Injectable()
export class Arrivals {
  /** By conversation, oldest first. */
  private readonly line = new Map<string, (() => void)[]>();
  private connections = 0;
  private connectionsAtLastStep = 0;
  private movedAt = 0;
  private stepping = false;

  constructor(private readonly clock: Clock) {}

  /** New work should `wait`. */
  get crowded(): boolean {
    if (this.line.size >= MAX_WAITING_CONVERSATIONS) return false;
    return this.line.size > 0 || this.connections >= BURST_CONNECTIONS;
  }

  /** The server has accepted a connection. */
  connected(): void {
    this.connections += 1;
    this.schedule();
  }

  wait<T>(id: string, job: () => Promise<T>): Promise<T> {
    if (this.line.size === 0) this.movedAt = this.clock.now();
    this.schedule();
    return new Promise((resolve) => {
      const jobs = this.line.get(id) ?? [];
      jobs.push(() => resolve(job()));
      this.line.set(id, jobs);
    });
  }

  /** Starts what waits for this conversation, so that nothing overtakes it. */
  release(id: string): void {
    const jobs = this.line.get(id);
    this.line.delete(id);
    for (const start of jobs ?? []) start();
  }

  private schedule(): void {
    if (!this.stepping) setImmediate(() => this.step());
    this.stepping = true;
  }

  private step(): void {
    this.stepping = false;
    const quiet = this.connections === this.connectionsAtLastStep;
    if (quiet) this.connections = 0;
    this.connectionsAtLastStep = this.connections;
    if (quiet || this.clock.now() - this.movedAt >= MAX_STANDSTILL_MS) {
      this.movedAt = this.clock.now();
      let left = quiet ? CONVERSATIONS_PER_STEP : 1;
      for (const id of this.line.keys()) {
        if (left-- === 0) break;
        this.release(id);
      }
    }
    if (!quiet || this.line.size > 0) this.schedule();
  }
}
