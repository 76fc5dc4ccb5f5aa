import type {
  Acknowledgement,
  Approval,
  ApprovalAnswer,
  ApprovalPage,
  BubbleOptions,
  EventPage,
  LogEvent,
  NewEvent,
} from '../client/wire';

export interface EventsOptions {
  /** A cursor. 0, the default, reads from the start. */
  readonly after?: number;
  readonly signal?: AbortSignal;
}

/**
 * In-process access to conversations, with the shapes and checks of `/v1`. It needs no key, and may use a channel's
 * ids. What `/v1` would refuse rejects with a `TwospeedError`.
 */
export abstract class Conversations {
  /** Resolves with the reflex lane's answer, once the event is stored. The reply follows in the log. */
  abstract post(id: string, event: NewEvent): Promise<Acknowledgement>;

  /**
   * `await` gives the page of the log that is there now. `for await` gives event after event as they come, until
   * `signal` aborts or the application closes.
   */
  abstract events(id: string, options?: EventsOptions): Promise<EventPage> & AsyncIterable<LogEvent>;

  /** Sends the person a notice in the name of the agent or of `author`. It enters the model's history. */
  abstract say(id: string, text: string, options?: BubbleOptions): Promise<{ readonly bubble_id: string }>;

  /** While staff have a conversation, the agent does nothing in it. */
  abstract handOver(id: string, to: 'staff' | 'agent'): Promise<{ readonly handled_by: 'staff' | 'agent' }>;

  /** The pending approvals of all conversations, oldest first. */
  abstract approvals(query?: { after?: number; limit?: number }): Promise<ApprovalPage>;

  /** With an admin key's rights, so it can approve a review: check who is asking first. */
  abstract answerApproval(id: string, approvalId: string, answer: ApprovalAnswer): Promise<Approval>;
}
