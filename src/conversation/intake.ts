import type { ReflexEvent } from '../reflex/inputs';
import type { Conversation } from './conversation';
import { blankMemory } from './memory';
import { MessageRate } from './message-rate';
import { type Acknowledgement, type PostResult, type Posting, STORAGE_FAILED } from './posting';
import { toReflexEvent } from './reception';
import type { Services } from './services';

const MAX_UNSTORED_STOPS = 64;

const isStop = (meaning: string): boolean => meaning === 'cancel' || meaning === 'pause';

/** A result that is still to come. Wrapped, so that the mailbox can move on without waiting for it. */
export interface Underway<Result> {
  readonly result: Promise<Result>;
}

/** What stands between a posted event and its conversation: repeats, limits, and the wait for the commit. */
export class Intake {
  private readonly rate: MessageRate;
  /** Answers that are still being committed, by event id. */
  private readonly answering = new Map<string, Promise<PostResult>>();
  /** What may be cancels and pauses, until they are stored. A reloaded turn must not run on past them. */
  private readonly unstoredStops = new Set<Posting>();
  /** The last copy's, for reading words in the conversation's language while there is no copy. */
  private memory = blankMemory();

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

  /** For an event that came while the conversation could not be loaded again. */
  missed(posting: Posting): void {
    this.noteIfStop(posting, toReflexEvent(this.services, this.memory, posting));
  }

  /** Before a conversation is loaded. A commit can go through though its answer was lost, and a stop can be a repeat. */
  async forgetStoredStops(conversationId: string): Promise<void> {
    for (const posting of this.unstoredStops) {
      if (posting.id !== undefined && (await this.services.store.answerTo(conversationId, posting.id)))
        this.unstoredStops.delete(posting);
    }
  }

  /** For a conversation that has just been loaded. */
  repeatUnstoredStops(conversation: Conversation): void {
    const stops = [...this.unstoredStops];
    this.forget();
    this.memory = conversation.memory;
    for (const posting of conversation.turn ? stops : []) {
      const readAs = conversation.lane.controller.readAs(toReflexEvent(this.services, this.memory, posting));
      if (isStop(readAs)) void this.receive(conversation, posting);
    }
  }

  forget(): void {
    this.unstoredStops.clear();
  }

  private noteIfStop(posting: Posting, event: ReflexEvent): void {
    if (!isStop(event.type === 'message' ? event.reading.control : event.type)) return;
    const again = posting.id !== undefined && [...this.unstoredStops].some(({ id }) => id === posting.id);
    if (!again && this.unstoredStops.size < MAX_UNSTORED_STOPS) this.unstoredStops.add(posting);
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

    this.noteIfStop(posting, event);
    const acknowledge = conversation.receive(posting, event);
    const { receipt } = acknowledge();
    const result = conversation.journal.committed().then((stored): PostResult => {
      stopTimer();
      if (!stored) return STORAGE_FAILED;
      this.unstoredStops.delete(posting);
      return { kind: 'received', acknowledgement: acknowledge() };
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
