import type { EdgeSettings } from '../../../config/settings/edge';
import type { Conversations } from '../../conversation/conversations';
import { Changes } from '../../runtime/changes';
import { type Clock, sleep } from '../../runtime/clock';
import { type Log, causeOf } from '../../runtime/log';
import type { AgentSocket } from './agent-socket';
import { type Ack, type Command, scheduler, sendNow } from './commands';
import type { SocketPresence } from './socket-presence';
import type { Parcel } from './thread-state';
import type { ThreadStore } from './thread-store';

const MAX_THREADS_AT_ONCE = 64;
const THREADS_PER_PAGE = 200;
const RETRY_AFTER_MS = 1000;

export interface CourierParts {
  readonly threads: ThreadStore;
  readonly presence: SocketPresence;
  readonly conversations: Conversations;
  readonly settings: EdgeSettings;
  readonly clock: Clock;
  readonly log: Log;
}

/**
 * Sends waiting bubbles down one socket: threads side by side, and each thread's one at a time. A bubble is
 * taken only when it is next, so until then a cancel can still call it off.
 */
export class Courier {
  private readonly due = new Set<string>();
  private readonly busy = new Set<string>();
  private readonly changes = new Changes();
  /** The agent knows only `schedule_message`. */
  private older = false;

  constructor(
    readonly socket: AgentSocket,
    private readonly parts: CourierParts,
  ) {}

  wake(conversationId: string): void {
    this.due.add(conversationId);
    this.dispatch();
  }

  /** For what came while the agent had no socket. */
  async wakeAll(): Promise<void> {
    for (let after: string | undefined = ''; after !== undefined;) {
      const ids = await this.parts.threads.waitingFor(this.socket.agentId, after, THREADS_PER_PAGE);
      for (const id of ids) this.wake(id);
      after = ids.at(-1);
    }
  }

  idle(): Promise<void> {
    return this.changes.until(() => this.busy.size === 0);
  }

  private dispatch(): void {
    for (const id of this.due) {
      if (this.busy.size >= MAX_THREADS_AT_ONCE || !this.socket.open) return;
      if (!this.busy.has(id)) void this.serve(id);
    }
  }

  private async serve(id: string): Promise<void> {
    const { clock, log } = this.parts;
    this.due.delete(id);
    this.busy.add(id);
    try {
      if (await this.sendNext(id)) this.due.add(id);
    } catch (error) {
      log.error({ conversation: id, cause: causeOf(error) }, 'A bubble could not be taken for a socket');
      await sleep(clock, RETRY_AFTER_MS, this.socket.ended);
      this.due.add(id);
    }
    this.busy.delete(id);
    this.changes.notify();
    this.dispatch();
  }

  /** @returns whether there was a bubble. */
  private async sendNext(id: string): Promise<boolean> {
    const { socket } = this;
    const { threads, presence, conversations, settings, clock } = this.parts;
    const schedule = this.older ? await scheduler(conversations, id) : undefined;
    if ((await presence.socketOf(socket.agentId)) !== socket.id) return false;
    const parcel = await threads.update(id, (thread) => thread.takeNext(socket.openedAt));
    if (!parcel) return false;
    if (!socket.open) {
      await threads.update(id, (thread) => thread.putBack(parcel));
      return false;
    }

    const command = schedule ? schedule(parcel.text, clock.now()) : sendNow(id, parcel);
    const over = new AbortController();
    const stopWaiting = (): void => over.abort();
    socket.ended.addEventListener('abort', stopWaiting, { signal: over.signal });
    socket.send(command, (ack) => void this.settle(id, parcel, command, ack).then(stopWaiting));
    await sleep(clock, settings.ackTimeoutMs, over.signal);
    stopWaiting();
    // That ack says "stored", not "shown", so it keeps no order.
    if (schedule) await sleep(clock, settings.scheduleGapMs, socket.ended);
    return true;
  }

  private async settle(id: string, parcel: Parcel, { command_type }: Command, ack: Ack): Promise<void> {
    const { threads, log } = this.parts;
    const about = { conversation: id, bubble: parcel.bubbleId };
    try {
      if (ack === 'completed') return await threads.update(id, (thread) => thread.acked(parcel));
      if (ack === 'failed' || command_type === 'schedule_message') {
        log.warn(about, 'An edge agent could not show a bubble');
        return;
      }
      this.older = true;
      await threads.update(id, (thread) => thread.putBack(parcel));
      this.wake(id);
    } catch (error) {
      log.error({ ...about, cause: causeOf(error) }, 'An ack could not be stored');
    }
  }
}
