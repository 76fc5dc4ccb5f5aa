import { once } from 'node:events';
import { WebSocket } from 'ws';
import { Changes } from '../../src/runtime/changes';

export interface WireCommand {
  command_id: string;
  command_type: string;
  payload: Record<string, unknown>;
}

export interface SocketOptions {
  readonly headers?: Record<string, string>;
  /** It knows only `schedule_message`, and acks each twice. */
  readonly older?: boolean;
  /** It acks a bubble only when the test calls `ack`. */
  readonly manual?: boolean;
  /** How long showing each bubble takes. Commands are handled side by side, as agents do. */
  readonly showMs?: readonly number[];
  /** With `false`, it answers no WebSocket ping. */
  readonly autoPong?: boolean;
}

/** A relay's WebSocket. */
export class RelaySocket {
  readonly frames: { type: string; data?: WireCommand }[] = [];
  /** The commands that it understood, in the order in which it showed them. */
  readonly shown: (WireCommand & { at: number })[] = [];
  /** Gives the close code. */
  readonly closed: Promise<number>;
  private readonly changes = new Changes();
  private started = 0;
  private stalled: (() => void)[] | undefined;

  private constructor(
    readonly ws: WebSocket,
    private readonly options: SocketOptions,
  ) {
    this.closed = new Promise((resolve) => ws.once('close', resolve));
    ws.on('message', (bytes: Buffer) => {
      const frame = JSON.parse(bytes.toString()) as (typeof this.frames)[0];
      this.frames.push(frame);
      if (frame.data) this.handle(frame.data);
      this.changes.notify();
    });
  }

  /** Rejects with "Unexpected server response: 401" and the like. */
  static async open(url: string, options: SocketOptions = {}) {
    const { headers, autoPong = true } = options;
    const socket = new RelaySocket(new WebSocket(url.replace(/^http/, 'ws'), { headers, autoPong }), options);
    await once(socket.ws, 'open');
    return socket;
  }

  get texts() {
    return this.shown.map(({ payload }) => payload.text ?? payload.message_text);
  }

  /** Waits until that many bubbles have been shown. @returns their texts. */
  async showing(count: number) {
    await this.changes.until(() => this.shown.length >= count);
    return this.texts;
  }

  ack(command: WireCommand | undefined, status = 'completed', error?: string) {
    this.ws.send(
      JSON.stringify({ type: 'command_ack', data: { command_id: command?.command_id, status, error } }),
    );
  }

  /** It shows nothing until the function returned is called. */
  stall() {
    const waiting: (() => void)[] = (this.stalled = []);
    return () => {
      this.stalled = undefined;
      for (const show of waiting) show();
    };
  }

  /** Once the pong is here, the server has read all that was sent before. */
  async ping() {
    const pongs = () => this.frames.filter(({ type }) => type === 'pong').length;
    const before = pongs();
    this.ws.send('{"type":"ping"}');
    await this.changes.until(() => pongs() > before);
  }

  close() {
    this.ws.close();
    return this.closed;
  }

  private handle(command: WireCommand) {
    const { older, manual, showMs } = this.options;
    if (older && command.command_type !== 'schedule_message') {
      this.ack(command, 'failed', `Unknown command type: ${command.command_type}`);
      return;
    }
    const show = () => {
      this.shown.push({ ...command, at: Date.now() });
      if (!manual) this.ack(command);
      if (!manual && older) this.ack(command);
      this.changes.notify();
    };
    const delayMs = showMs?.[this.started++];
    if (this.stalled) this.stalled.push(show);
    else if (delayMs) setTimeout(show, delayMs);
    else show();
  }
}
