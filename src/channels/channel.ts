import type { ChannelTraits, OutgoingBubble, SendResult } from '../conversation/delivery/outgoing';

export type { ChannelTraits, OutgoingBubble, SendResult };

/**
 * Carries bubbles to people. It sends one and says how that went. Order, retries, stop and hold, and what the person
 * has seen are the outbox's work. Add one with `Channels.add`, and post what people say to `Conversations`.
 */
export interface Channel {
  /** Its conversations' ids begin with this and a colon. */
  readonly name: string;
  readonly traits: ChannelTraits;

  /**
   * Called for one bubble of a conversation at a time. A send that throws or runs out of time is tried again, unless
   * the channel is `atMostOnce`.
   * @param signal aborts at `traits.sendTimeoutMs`, and at shutdown.
   */
  send(conversationId: string, bubble: OutgoingBubble, signal: AbortSignal): Promise<SendResult>;

  /** Shows a typing indicator. Called every four seconds while a turn works, and again after each bubble. */
  typing?(conversationId: string, signal: AbortSignal): unknown;

  /** For a channel on which not every id with its prefix reaches someone. */
  serves?(conversationId: string): boolean;

  /**
   * For a channel that needs a connection: when this instance's was opened, or undefined while it has none. Call
   * `Channels.wake` once it has one again.
   */
  connectedSince?(conversationId: string): number | undefined;

  /** Whether another instance has that connection. If none does, the turn soon stops waiting. */
  connectedElsewhere?(conversationId: string): Promise<boolean>;
}
