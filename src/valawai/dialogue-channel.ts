import { Injectable, type OnModuleInit } from '@nestjs/common';
import { BrokerSettings } from '../../config/settings/broker';
import { BrokerLink } from '../broker/broker-link';
import { DONE, type Incoming, type Settlement, settlementOf } from '../broker/messages';
import { propertiesOf } from '../broker/properties';
import type { Channel, OutgoingBubble, SendResult } from '../channels/channel';
import { Channels } from '../channels/channels';
import { Conversations } from '../conversation/conversations';
import { DIALOGUE_ID, writeBody } from './wire';

/** One subscriber's full queue refuses a message that the others took. Resending for ever would flood those. */
const MAX_REFUSED_SENDS = 3;

/** Publishes the agent's bubbles as lines of the VALAWAI dialogue. */
@Injectable()
export class DialogueChannel implements Channel, OnModuleInit {
  readonly name = 'valawai';
  /** Longer than the broker's own wait for a confirm. */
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
    const content = Buffer.from(JSON.stringify(writeBody(event, author ?? speaker)));
    const outcome = await this.link.uptime?.session.publish(
      exchange,
      dialogueKey,
      content,
      propertiesOf(event, queuePrefix),
    );
    this.refusals = outcome === 'refused' ? (this.refusals % MAX_REFUSED_SENDS) + 1 : 0;
    if (this.refusals === MAX_REFUSED_SENDS) return { kind: 'refused' };
    if (outcome !== 'confirmed') return { kind: 'retry' };
    return { kind: kind === 'notice' ? 'stored' : 'shown' };
  }

  /**
   * Our own lines come back through the queue that people's lines wait in. So a yes that is ahead of its question
   * there was written first, however late both are handled, and a notice counts as seen only from here on.
   */
  async cameBack({ notice }: Incoming): Promise<Settlement> {
    if (notice?.bubbleId === undefined || !this.settings.answers) return DONE;
    const { bubbleId, cursor } = notice;
    return settlementOf(
      (await this.conversations.outbox(DIALOGUE_ID, { op: 'confirm', bubbleId, cursor })) ?? undefined,
    );
  }
}
