import { Injectable, type OnModuleInit } from '@nestjs/common';
import { BrokerSettings } from '../../config/settings/broker';
import { BrokerLink } from '../broker/broker-link';
import { DONE, type Incoming, type Settlement, settlementOf } from '../broker/messages';
import { propertiesOf } from '../broker/properties';
import { MAX_REFUSED_SENDS } from '../broker/session';
import type { Channel, OutgoingBubble, SendResult } from '../channels/channel';
import { Channels } from '../channels/channels';
import { Conversations } from '../conversation/conversations';
import { DIALOGUE_ID, writeBody } from './wire';

/** Publishes the agent's bubbles as lines of the VALAWAI dialogue. */
@Injectable()
export class DialogueChannel implements Channel, OnModuleInit {
  readonly name = 'valawai';
  /** Longer than `Session` waits for a publisher confirm. */
  readonly traits = { sendTimeoutMs: 65_000 };
  private refusals = 0;

  constructor(
    private readonly channels: Channels,
    private readonly conversations: Conversations,
    private readonly link: BrokerLink,
    private readonly settings: BrokerSettings,
  ) {}

  onModuleInit(): void {
    if (!this.settings.address || !this.settings.answers) return;
    this.channels.add(this);
    this.link.onUp(() => void this.channels.wake(DIALOGUE_ID));
  }

  serves(conversationId: string): boolean {
    return conversationId === DIALOGUE_ID;
  }

  connectedSince(): number | undefined {
    return this.link.uptime?.since;
  }

  async send(
    _conversationId: string,
    { id, kind, text, author, cursor, at }: OutgoingBubble,
  ): Promise<SendResult> {
    const { exchange, dialogueKey, speaker, queuePrefix } = this.settings;
    const event = {
      type: 'bubble',
      bubble_id: id,
      turn_id: null,
      kind,
      text,
      cursor,
      at: new Date(at).toISOString(),
    } as const;
    const line = { exchange, key: dialogueKey, body: writeBody(event, author ?? speaker) };
    const outcome = await this.link.uptime?.session.publishJson(line, propertiesOf(event, queuePrefix));
    this.refusals = outcome === 'refused' ? (this.refusals % MAX_REFUSED_SENDS) + 1 : 0;
    if (this.refusals === MAX_REFUSED_SENDS) return { kind: 'refused' };
    if (outcome !== 'confirmed') return { kind: 'retry' };
    return { kind: kind === 'notice' ? 'stored' : 'shown' };
  }

  /**
   * Marks one of our notices as seen when it comes back through the queue. People's lines share that queue, so a "yes"
   * that was published before its question is handled before this, and approves nothing.
   */
  async cameBack({ notice }: Incoming): Promise<Settlement> {
    if (notice?.bubbleId === undefined || !this.settings.answers) return DONE;
    const { bubbleId, cursor } = notice;
    return settlementOf(
      (await this.conversations.outbox(DIALOGUE_ID, { op: 'confirm', bubbleId, cursor })) ?? undefined,
    );
  }
}
