import type {
  ChannelTraits,
  OutgoingBubble,
  SendResult as AnyResult,
} from '../conversation/delivery/sending';
import type { Conversations } from './conversations';

export type { OutgoingBubble };

/** `stored` needs its `showsWithinMs` here: an application's channel cannot confirm a bubble later. */
export type SendResult =
  | Exclude<AnyResult, { kind: 'stored' }>
  | { readonly kind: 'stored'; readonly showsWithinMs: number; readonly waitMs?: number };

/** Carries the conversations whose ids begin with its name and a colon. twospeed handles order, retries, cancel and pause. */
export interface Channel {
  readonly name: string;
  readonly traits?: ChannelTraits;

  /** Connects, and from then on posts what people say. If it throws, the application does not start. */
  start?(conversations: Conversations): unknown;

  /**
   * Called for one bubble of a conversation at a time. A send that throws or runs out of time is tried again, unless
   * the channel is `atMostOnce`.
   * @param signal aborts at `traits.sendTimeoutMs`, and at shutdown.
   */
  send(conversationId: string, bubble: OutgoingBubble, signal: AbortSignal): Promise<SendResult>;

  /** Shows a typing indicator. Called every four seconds while a turn works, and again after each bubble. */
  typing?(conversationId: string, signal: AbortSignal): unknown;

  /** Called at shutdown, after the last send. */
  stop?(): unknown;
}
