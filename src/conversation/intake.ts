import type { Conversation } from './conversation';
import { MessageRate } from './message-rate';
import { type Acknowledgement, type PostResult, type Posting, STORAGE_FAILED } from './posting';
import { toReflexEvent } from './reception';
import type { Services } from './services';

const MAX_UNSTORED_STOPS = 64;

/** A result that is still to come. Wrapped, so that the mailbox can move on without waiting for it. */
export interface Underway<Result> {
  readonly result: Promise<Result>;
}

/** What stands between a posted event and its conversation: repeats, limits, and the wait for the commit. */
export class Intake {
  private readonly rate: MessageRate;
  /** Answers that are still being committed, by event id. */
  private readonly answering = new Map<string, Promise<PostResult>>();
  /** Cancels and pauses that took effect but were not stored. A reloaded turn must not run on past them. */
  private readonly unstoredStops: Posting[] = [];

  constructor(
    private readonly services: Services,
    private readonly hasRoomForTurn: () => boolean,
  ) {
    this.rate = new MessageRate(services.settings.server.maxMessagesPerMinute);
  }

  async take(conversation: Conversation, posting: Posting): Promise<Underway<PostResult>> {
    const earlier = posting.id === undefined ? undefined : await this.repeatOf(conversation, posting.id);
    return earlier ?? { result: this.receive(conversation, posting) };
  }

  /** For a conversation that has just been loaded. */
  repeatUnstoredStops(conversation: Conversation): void {
    const stops = this.unstoredStops.splice(0);
    if (conversation.turn) for (const posting of stops) void this.receive(conversation, posting);
  }

  forget(): void {
    this.unstoredStops.length = 0;
  }

  private async repeatOf(
    conversation: Conversation,
    eventId: string,
  ): Promise<Underway<PostResult> | undefined> {
    const pending = this.answering.get(eventId);
    if (pending) {
      return {
        result: pending.then((first) => (first.kind === 'received' ? { ...first, kind: 'repeat' } : first)),
      };
    }
    // If the database cannot be read, a stop must still take effect. A repeat would then fail at its commit.
    const stored = await this.services.store.answerTo(conversation.id, eventId).catch(() => undefined);
    if (stored === undefined) return undefined;
    return {
      result: Promise.resolve({ kind: 'repeat', acknowledgement: JSON.parse(stored) as Acknowledgement }),
    };
  }

  private async receive(conversation: Conversation, posting: Posting): Promise<PostResult> {
    const { store, clock, metrics } = this.services;
    const stopTimer = metrics.reflexLatency.startTimer();
    const event = toReflexEvent(this.services, conversation.memory, posting);
    const readAs = conversation.lane.controller.readAs(event);
    if (readAs === 'message') {
      if (!conversation.turn && !this.hasRoomForTurn())
        return { kind: 'unavailable', reason: 'too_many_turns' };
      const retryAfterMs = this.rate.admit(clock.now());
      if (retryAfterMs > 0) return { kind: 'rate_limited', retryAfterMs };
    }

    const acknowledge = conversation.receive(posting, event);
    const { receipt } = acknowledge();
    const result = conversation.journal.committed().then((stored): PostResult => {
      stopTimer();
      if (stored) return { kind: 'received', acknowledgement: acknowledge() };
      const stops = readAs === 'cancel' || readAs === 'pause';
      if (stops && this.unstoredStops.length < MAX_UNSTORED_STOPS) this.unstoredStops.push(posting);
      return STORAGE_FAILED;
    });

    // A refused event keeps no claim on its id, so that it can be sent again.
    const { id } = posting;
    if (id === undefined || receipt.disposition === 'stale' || receipt.disposition === 'overflow')
      return result;
    conversation.journal.include(store.keepAnswer(conversation.id, id, () => JSON.stringify(acknowledge())));
    this.answering.set(id, result);
    return result.finally(() => this.answering.delete(id));
  }
}
