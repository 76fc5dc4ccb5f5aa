import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { WebSocket } from 'ws';
import { type Clock, within } from '../../runtime/clock';
import { type Log, causeOf } from '../../runtime/log';
import { parseJson } from '../../runtime/stored-json';
import { type Ack, type Command, ackOf } from './commands';

export const MAX_MISSED_HEARTBEATS = 3;
const MAX_UNSENT_BYTES = 1_048_576;
const MAX_SENDS_AT_ONCE = 64;
const MAX_ACKS_AWAITED = 256;
const CLOSE_GRACE_MS = 1000;
const CLOSE_CODES = { replaced: 1000, failure: 1011, restarting: 1012, full: 1013 };

interface Frame {
  readonly type?: unknown;
  readonly data?: {
    readonly command_id?: unknown;
    readonly status?: unknown;
    readonly error?: unknown;
  } | null;
}

/** One agent's WebSocket: its frames, acks and heartbeats. */
export class AgentSocket {
  readonly id = randomUUID();
  readonly openedAt: number;
  private readonly ending = new AbortController();
  private readonly closed: Promise<unknown>;
  /** By command id, oldest first. An ack that is late still counts. */
  private readonly awaited = new Map<string, (ack: Ack) => void>();
  private missedHeartbeats = 0;
  private sending = 0;

  constructor(
    readonly agentId: string,
    private readonly ws: WebSocket,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.openedAt = clock.now();
    // Every send in progress adds a listener.
    setMaxListeners(0, this.ending.signal);
    this.closed = new Promise((resolve) => ws.once('close', resolve)).then(() => this.ending.abort());
    ws.on('error', (error) => log.warn({ cause: causeOf(error) }, 'An edge socket failed'));
    ws.on('pong', () => (this.missedHeartbeats = 0));
    ws.on('ping', () => this.closeIfNotReading());
    ws.on('message', (data: Buffer) => this.receive(data));
  }

  get open(): boolean {
    return this.ws.readyState === WebSocket.OPEN;
  }

  get busy(): boolean {
    return this.sending >= MAX_SENDS_AT_ONCE;
  }

  /** Aborts once nothing more can be sent. */
  get ended(): AbortSignal {
    return this.ending.signal;
  }

  /** @returns the ack, or undefined once `signal` aborts or the socket ends. An ack after that goes to `late`. */
  send(command: Command, signal: AbortSignal, late: (ack: Ack) => void): Promise<Ack | undefined> {
    const [oldest] = this.awaited.keys();
    if (oldest && this.awaited.size >= MAX_ACKS_AWAITED) this.awaited.delete(oldest);
    this.sending += 1;
    return new Promise<Ack | undefined>((resolve) => {
      this.awaited.set(command.command_id, (ack) => (signal.aborted ? late(ack) : resolve(ack)));
      const giveUp = (): void => resolve(undefined);
      this.ended.addEventListener('abort', giveUp, { signal });
      signal.addEventListener('abort', giveUp);
      this.write({ type: 'command', data: command });
    }).finally(() => (this.sending -= 1));
  }

  acknowledge(commandId: string, ack: Ack): void {
    const onAck = this.awaited.get(commandId);
    this.awaited.delete(commandId);
    onAck?.(ack);
  }

  /** Pings the agent, or hangs up on one that has stopped answering. */
  heartbeat(): void {
    this.missedHeartbeats += 1;
    if (this.missedHeartbeats < MAX_MISSED_HEARTBEATS) return this.ws.ping();
    this.log.warn({}, 'An edge socket went silent');
    this.ws.terminate();
  }

  async close(reason: keyof typeof CLOSE_CODES): Promise<void> {
    this.ws.close(CLOSE_CODES[reason], reason);
    this.ending.abort();
    await within(this.clock, CLOSE_GRACE_MS, this.closed);
    this.ws.terminate();
  }

  /** Unknown and malformed frames are ignored, because agents send other kinds too. */
  private receive(bytes: Buffer): void {
    this.missedHeartbeats = 0;
    const { type, data } = (parseJson(bytes.toString()) ?? {}) as Frame;
    if (type === 'ping') return this.write({ type: 'pong' });
    if (type !== 'command_ack' || typeof data?.command_id !== 'string') return;
    if (data.status === 'completed' || data.status === 'failed')
      this.acknowledge(data.command_id, ackOf(data.status === 'completed', data.error));
  }

  private write(frame: object): void {
    this.ws.send(JSON.stringify(frame));
    this.closeIfNotReading();
  }

  private closeIfNotReading(): void {
    if (!this.open || this.ws.bufferedAmount <= MAX_UNSENT_BYTES) return;
    this.log.warn({}, 'An edge socket has stopped reading');
    this.ws.terminate();
  }
}
