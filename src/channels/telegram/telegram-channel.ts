import { Injectable, type OnApplicationBootstrap, type OnModuleInit } from '@nestjs/common';
import { TelegramSettings } from '../../../config/settings/telegram';
import { LogFollower } from '../../conversation/log/log-follower';
import { Log } from '../../runtime/log';
import { Readiness } from '../../runtime/readiness';
import type { Channel, ChannelTraits, OutgoingBubble, SendResult } from '../channel';
import { Channels } from '../channels';
import { addressOf } from './address';
import { BotApi } from './bot-api';
import { MovedGroups } from './moved-groups';
import { Poller } from './poller';
import { ShownQuestions, buttonsFor } from './questions';
import { SendRate } from './send-rate';

const SEND_TIMEOUT_MS = 30_000;

/** Telegram as a channel. The instance that polls is also the one that sends, so the rate limits have one owner. */
@Injectable()
export class TelegramChannel implements Channel, OnModuleInit, OnApplicationBootstrap {
  readonly name = 'telegram';
  readonly traits: ChannelTraits = { medium: 'text', maxChars: 4096, sendTimeoutMs: SEND_TIMEOUT_MS };
  private sendsFail = false;

  constructor(
    private readonly channels: Channels,
    private readonly follower: LogFollower,
    private readonly poller: Poller,
    private readonly bot: BotApi,
    private readonly rate: SendRate,
    private readonly groups: MovedGroups,
    private readonly questions: ShownQuestions,
    private readonly settings: TelegramSettings,
    private readonly readiness: Readiness,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    if (!this.settings.token) return;
    this.channels.add(this);
    this.readiness.report('telegram', () => this.poller.health.state);
  }

  onApplicationBootstrap(): void {
    if (!this.settings.token) return;
    this.follower.lead((signal) => {
      this.questions.forget();
      return this.poller.run(signal, () => void this.channels.wake('telegram:'));
    });
  }

  serves(conversationId: string): boolean {
    return addressOf(conversationId) !== undefined;
  }

  connectedSince(): number | undefined {
    return this.poller.connectedSince;
  }

  connectedElsewhere(): Promise<boolean> {
    return Promise.resolve(this.poller.health.state === 'standby');
  }

  async send(conversationId: string, bubble: OutgoingBubble, signal: AbortSignal): Promise<SendResult> {
    const { chat, thread } = await this.destination(conversationId);
    const waitMs = this.rate.take(chat);
    if (waitMs > 0) return { kind: 'retry', waitMs };
    const { id, text, approvalId, buttons } = bubble;
    // Telegram would fetch a link for its preview, and a link that the model wrote can carry what it has read.
    const options = {
      ...thread,
      link_preview_options: { is_disabled: true },
      ...(approvalId && { reply_markup: buttonsFor(approvalId, buttons) }),
    };
    const sent = await this.bot.call(
      (api, over) => api.sendMessage(chat, text, options, over),
      signal,
      SEND_TIMEOUT_MS,
    );
    if (sent.kind === 'ok') {
      this.sendsFail = false;
      if (approvalId) this.questions.shown(conversationId, id, chat, sent.result.message_id);
      return { kind: 'shown', waitMs: this.rate.arrived(chat) };
    }
    const { kind, cause, retryAfterMs, movedTo } = sent;
    if (retryAfterMs) this.rate.hold(chat, retryAfterMs);
    else if (movedTo) await this.groups.moved(chat, movedTo);
    else if (kind === 'refused') return { kind, cause };
    else if (!this.sendsFail && this.poller.health.state === 'up' && !signal.aborted) {
      this.sendsFail = true;
      this.log.warn({ cause }, 'A send to Telegram failed. Trying again');
    }
    return { kind: 'retry', waitMs: retryAfterMs };
  }

  async typing(conversationId: string, signal: AbortSignal): Promise<void> {
    const { chat, thread } = await this.destination(conversationId);
    if (this.rate.isHeld(chat)) return;
    await this.bot.call((api, over) => api.sendChatAction(chat, 'typing', thread, over), signal);
  }

  private async destination(id: string): Promise<{ chat: number; thread: { message_thread_id?: number } }> {
    const address = addressOf(id);
    if (!address) throw new Error('That is not the id of a Telegram chat');
    return { chat: await this.groups.currentId(address.chat), thread: { message_thread_id: address.topic } };
  }
}
