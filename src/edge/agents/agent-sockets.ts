import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { WebSocket } from 'ws';
import { EdgeSettings } from '../../../config/settings/edge';
import { Channels } from '../../channels/channels';
import { Clock, sleep } from '../../runtime/clock';
import { Log, causeOf } from '../../runtime/log';
import { conversationIdOf } from './address';
import { AgentSocket } from './agent-socket';
import type { Ack } from './commands';
import { SocketPresence } from './socket-presence';

const MAX_SOCKETS = 10_000;

/** The sockets of this process. An agent has one: its newest. */
@Injectable()
export class AgentSockets implements OnModuleDestroy {
  private readonly sockets = new Map<string, AgentSocket>();
  /** Each resolves when its socket's presence is stored. */
  private readonly registrations = new WeakMap<AgentSocket, Promise<void>>();
  private readonly running = new Set<Promise<void>>();
  private closing = false;

  constructor(
    private readonly channels: Channels,
    private readonly presence: SocketPresence,
    private readonly settings: EdgeSettings,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  local(agentId: string): AgentSocket | undefined {
    const socket = this.sockets.get(agentId);
    return socket?.open ? socket : undefined;
  }

  /** Whether the agent has a socket, on any instance. */
  async has(agentId: string): Promise<boolean> {
    const local = this.sockets.get(agentId);
    if (local?.open) return true;
    const stored = await this.presence.socketOf(agentId);
    return stored !== undefined && stored !== local?.id;
  }

  /** False once it has closed, or its agent has opened another on any instance. */
  async isNewest(socket: AgentSocket): Promise<boolean> {
    await this.registrations.get(socket);
    const newest = await this.presence.socketOf(socket.agentId);
    if (newest !== socket.id) void socket.close('replaced');
    return socket.open;
  }

  add(agentId: string, ws: WebSocket): void {
    const log = this.log.child({ agent: agentId });
    const socket = new AgentSocket(agentId, ws, this.clock, log);
    const earlier = this.sockets.get(agentId);
    if (this.closing) return void socket.close('restarting');
    if (!earlier && this.sockets.size >= MAX_SOCKETS) return void socket.close('full');
    if (earlier) void earlier.close('replaced');
    this.sockets.set(agentId, socket);
    const run = this.run(socket, earlier, log).finally(() => this.running.delete(run));
    this.running.add(run);
  }

  acknowledge(agentId: string, commandId: string, ack: Ack): void {
    this.sockets.get(agentId)?.acknowledge(commandId, ack);
  }

  async onModuleDestroy(): Promise<void> {
    this.closing = true;
    await this.channels.drain();
    const closes = [...this.sockets.values()].map((socket) => socket.close('restarting'));
    await Promise.all([...closes, ...this.running]);
  }

  private async run(socket: AgentSocket, earlier: AgentSocket | undefined, log: Log): Promise<void> {
    const { agentId, id } = socket;
    const threads = conversationIdOf({ agentId, threadId: '' });
    const report = (error: unknown): void =>
      log.error({ cause: causeOf(error) }, "An edge socket's presence could not be stored");
    log.info({}, 'An edge agent connected');
    try {
      await this.register(socket, earlier);
      await this.channels.wake(threads);
      await this.keepAlive(socket);
    } catch (error) {
      report(error);
      await socket.close('failure');
    }
    await this.presence.unregister(agentId, id).catch(report);
    if (this.sockets.get(agentId) === socket) this.sockets.delete(agentId);
    log.info({}, 'An edge agent disconnected');
  }

  /** Waits for the earlier socket's registration, which could otherwise be written last and overwrite this one. */
  private register(socket: AgentSocket, earlier: AgentSocket | undefined): Promise<void> {
    const registration = Promise.allSettled([earlier && this.registrations.get(earlier)]).then(() =>
      this.presence.register(socket.agentId, socket.id),
    );
    this.registrations.set(socket, registration);
    return registration;
  }

  private async keepAlive(socket: AgentSocket): Promise<void> {
    for (;;) {
      await sleep(this.clock, this.settings.heartbeatMs, socket.ended);
      if (socket.ended.aborted) return;
      socket.heartbeat();
      if (!(await this.presence.renew(socket.agentId, socket.id))) return socket.close('replaced');
    }
  }
}
