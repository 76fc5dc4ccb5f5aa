import { Injectable, type OnModuleInit } from '@nestjs/common';
import { EdgeSettings } from '../../../config/settings/edge';
import type { Channel, ChannelTraits, OutgoingBubble, SendResult } from '../../channels/channel';
import { Channels } from '../../channels/channels';
import { Conversations } from '../../conversation/conversations';
import { MAX_BUBBLE_UNITS } from '../../conversation/delivery/bubbles/paragraph';
import { Clock } from '../../runtime/clock';
import { Log, causeOf } from '../../runtime/log';
import { OutboxStore } from '../../store/outbox-store';
import { addressOf, conversationIdOf } from './address';
import type { AgentSocket } from './agent-socket';
import { AgentSockets } from './agent-sockets';
import { type Ack, type Command, schedule, sendNow } from './commands';
import { EdgeMessages } from './edge-messages';

const MAX_THREADS_PER_SYNC = 200;
/** The time that an agent takes to show one message. */
const SHOWING_MS = 250;

/** Edge agents as a channel: bubbles go down an agent's socket, or are collected by its sync. */
@Injectable()
export class EdgeChannel implements Channel, OnModuleInit {
  readonly name = 'edge';
  readonly traits: ChannelTraits;
  /** Sockets whose agent knows only `schedule_message`. */
  private readonly scheduleOnly = new WeakSet<AgentSocket>();

  constructor(
    private readonly channels: Channels,
    private readonly sockets: AgentSockets,
    private readonly messages: EdgeMessages,
    private readonly conversations: Conversations,
    private readonly outbox: OutboxStore,
    private readonly settings: EdgeSettings,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.traits = { maxChars: MAX_BUBBLE_UNITS, atMostOnce: true, sendTimeoutMs: settings.ackTimeoutMs };
  }

  onModuleInit(): void {
    this.channels.add(this);
  }

  serves(conversationId: string): boolean {
    return addressOf(conversationId) !== undefined;
  }

  connectedSince(conversationId: string): number | undefined {
    return this.socketFor(conversationId)?.openedAt;
  }

  connectedElsewhere(conversationId: string): Promise<boolean> {
    return this.sockets.has(addressOf(conversationId)?.agentId ?? '');
  }

  async send(conversationId: string, bubble: OutgoingBubble, signal: AbortSignal): Promise<SendResult> {
    const socket = this.socketFor(conversationId);
    const newest = socket && (await this.sockets.isNewest(socket).catch(() => false));
    if (!newest || socket.busy || signal.aborted) return { kind: 'retry' };
    const scheduled = this.scheduleOnly.has(socket);
    const command = scheduled
      ? schedule(conversationId, bubble.text, bubble.group, this.clock.now())
      : sendNow(conversationId, bubble);
    const ack = await socket.send(command, signal, (late) => {
      if (late === 'unknown_command') this.scheduleOnly.add(socket);
      if (late === 'completed' && !scheduled) void this.confirm(conversationId, bubble);
    });
    return this.resultOf(ack, socket, scheduled);
  }

  /** Collecting takes bubbles out of the outbox, so after a failure the ones already collected are still returned. */
  async sync(agentId: string): Promise<Command[]> {
    const commands: Command[] = [];
    const showsWithinMs = this.settings.scheduleTickMs + SHOWING_MS;
    try {
      if (await this.sockets.has(agentId)) return [];
      const prefix = conversationIdOf({ agentId, threadId: '' });
      for (const id of await this.outbox.waiting(prefix, '', MAX_THREADS_PER_SYNC)) {
        // Leave them for the open request: its response is shown at once, and a sync's only on the agent's next tick.
        if (this.messages.isAnswering(id)) continue;
        const collected = await this.conversations.outbox(id, { op: 'collect', showsWithinMs });
        if (!collected || 'reason' in collected) continue;
        const now = this.clock.now();
        for (const [n, text] of collected.texts.entries())
          commands.push(schedule(id, text, collected.group, now + n * this.settings.scheduleGapMs));
      }
    } catch (error) {
      this.log.error({ agent: agentId, cause: causeOf(error) }, 'Bubbles could not be taken for a sync');
    }
    return commands;
  }

  private resultOf(ack: Ack | undefined, socket: AgentSocket, scheduled: boolean): SendResult {
    const { scheduleGapMs, scheduleTickMs } = this.settings;
    if (ack === undefined) return { kind: 'unconfirmed' };
    if (ack === 'completed' && !scheduled) return { kind: 'shown' };
    // That ack says "stored" and not "shown", so only a gap keeps the order.
    if (ack === 'completed')
      return { kind: 'stored', showsWithinMs: scheduleTickMs + SHOWING_MS, waitMs: scheduleGapMs };
    if (ack === 'failed' || scheduled) return { kind: 'refused' };
    this.scheduleOnly.add(socket);
    return { kind: 'retry', waitMs: 0 };
  }

  private confirm(conversationId: string, { id, cursor }: OutgoingBubble): Promise<unknown> {
    return this.conversations.outbox(conversationId, { op: 'confirm', bubbleId: id, cursor });
  }

  private socketFor(conversationId: string): AgentSocket | undefined {
    return this.sockets.local(addressOf(conversationId)?.agentId ?? '');
  }
}
