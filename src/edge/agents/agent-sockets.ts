import { setMaxListeners } from 'node:events';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { WebSocket } from 'ws';
import { EdgeSettings } from '../../../config/settings/edge';
import { Conversations } from '../../conversation/conversations';
import { Clock, sleep } from '../../runtime/clock';
import { Log, causeOf } from '../../runtime/log';
import { addressOf } from './address';
import { AgentSocket } from './agent-socket';
import type { Ack } from './commands';
import { Courier } from './courier';
import { SocketPresence } from './socket-presence';
import { ThreadStore } from './thread-store';

const MAX_SOCKETS = 10_000;
const CLOSE_CODES = { replaced: 1000, failure: 1011, restarting: 1012, full: 1013 };

/** The sockets of this process. An agent has one: its newest. */
@Injectable()
export class AgentSockets implements OnModuleDestroy {
  private readonly couriers = new Map<string, Courier>();
  private readonly arrivals = new WeakMap<Courier, Promise<void>>();
  private readonly lives = new Set<Promise<void>>();
  private closing = false;

  constructor(
    private readonly threads: ThreadStore,
    private readonly presence: SocketPresence,
    private readonly conversations: Conversations,
    private readonly settings: EdgeSettings,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** Whether the agent has a socket, on any instance. */
  async has(agentId: string): Promise<boolean> {
    const here = this.couriers.get(agentId)?.socket;
    if (here?.open) return true;
    const stored = await this.presence.socketOf(agentId);
    return stored !== undefined && stored !== here?.id;
  }

  adopt(agentId: string, ws: WebSocket): void {
    const { threads, presence, conversations, settings, clock } = this;
    const log = this.log.child({ agent: agentId });
    const socket = new AgentSocket(agentId, ws, clock, log);
    const earlier = this.couriers.get(agentId);
    if (this.closing) return void close(socket, 'restarting');
    if (!earlier && this.couriers.size >= MAX_SOCKETS) return void close(socket, 'full');
    if (earlier) void close(earlier.socket, 'replaced');

    // Each thread that is being served listens to it, and the courier bounds those.
    setMaxListeners(0, socket.ended);
    const courier = new Courier(socket, { threads, presence, conversations, settings, clock, log });
    this.couriers.set(agentId, courier);
    const life = this.live(courier, earlier, log).finally(() => this.lives.delete(life));
    this.lives.add(life);
  }

  /** The conversation may have a bubble to send. */
  wake(conversationId: string): void {
    this.couriers.get(addressOf(conversationId)?.agentId ?? '')?.wake(conversationId);
  }

  acknowledge(agentId: string, commandId: string, ack: Ack): void {
    this.couriers.get(agentId)?.socket.acknowledge(commandId, ack);
  }

  async onModuleDestroy(): Promise<void> {
    this.closing = true;
    const closes = [...this.couriers.values()].map(({ socket }) => close(socket, 'restarting'));
    await Promise.all([...closes, ...this.lives]);
  }

  private async live(courier: Courier, earlier: Courier | undefined, log: Log): Promise<void> {
    const { socket } = courier;
    const { agentId, id } = socket;
    const report = (error: unknown): void =>
      log.error({ cause: causeOf(error) }, "An edge socket's presence could not be stored");
    log.info({}, 'An edge agent connected');
    try {
      await this.arrive(courier, earlier);
      await this.keepAlive(courier);
    } catch (error) {
      report(error);
      await close(socket, 'failure');
    }
    await courier.idle();
    await this.presence.leave(agentId, id).catch(report);
    if (this.couriers.get(agentId) === courier) this.couriers.delete(agentId);
    log.info({}, 'An edge agent disconnected');
  }

  /** After the earlier socket, whose row could otherwise be written last and take the place back. */
  private arrive(courier: Courier, earlier: Courier | undefined): Promise<void> {
    const { agentId, id } = courier.socket;
    const arrival = Promise.allSettled([earlier && this.arrivals.get(earlier)]).then(() =>
      this.presence.arrive(agentId, id),
    );
    this.arrivals.set(courier, arrival);
    return arrival;
  }

  private async keepAlive(courier: Courier): Promise<void> {
    const { socket } = courier;
    for (;;) {
      // At every beat, since a bubble that an earlier socket puts back leaves no mark in the log.
      await courier.wakeAll();
      await sleep(this.clock, this.settings.heartbeatMs, socket.ended);
      if (socket.ended.aborted) return;
      socket.beat();
      if (!(await this.presence.renew(socket.agentId, socket.id))) return close(socket, 'replaced');
    }
  }
}

function close(socket: AgentSocket, reason: keyof typeof CLOSE_CODES): Promise<void> {
  return socket.close(CLOSE_CODES[reason], reason);
}
