import type { ReflexEvent } from '../../reflex/inputs';
import { taskOf } from '../../reflex/state';
import { parseStored } from '../../runtime/stored-json';
import type { Conversation } from '../conversation';
import { blankState } from '../state/conversation-state';
import { MessageRate } from './message-rate';
import {
  type Acknowledgement,
  type Overload,
  type PostResult,
  type InboundEvent,
  STORAGE_FAILED,
} from '../inbound-event';
import { isStop, meaningOf, toReflexEvent } from './read-event';
import type { Services } from '../services';

const MAX_UNSTORED_STOPS = 64;

/** A result that is still to come. Wrapped, so that the mailbox can move on without waiting for it. */
export interface Underway<Result> {
  readonly result: Promise<Result>;
}

/** What stands between a posted event and its conversation: repeats, limits, and the wait for the commit. */
export class EventAdmission {
  private readonly rate: MessageRate;
  /** Answers that are still being committed, by event id. */
  private readonly answering = new Map<string, Promise<PostResult>>();
  /** What may be cancels and pauses, until they are stored. A reloaded turn must not run on past them. */
  private readonly unstoredStops = new Set<InboundEvent>();
  /** The last copy's, for reading words in the conversation's language while there is no copy. */
  private memory = blankState();
  /** When it last took something that ends a pause. */
  private wentOnAt = 0;

  constructor(
    private readonly services: Services,
    private readonly host: { overload(): Overload | undefined; stored(): void },
  ) {
    this.rate = new MessageRate(services.settings.server.maxMessagesPerMinute);
  }

  async take(conversation: Conversation, posting: InboundEvent): Promise<Underway<PostResult | undefined>> {
    const earlier = posting.id === undefined ? undefined : await this.repeatOf(conversation, posting.id);
    if (earlier) return earlier;
    if (posting.keptSince === undefined) return { result: this.receive(conversation, posting) };
    const [first, ...others] = this.stillToStop(conversation, posting, posting.keptSince);
    const result = first && this.receive(conversation, first);
    for (const other of others) void this.receive(conversation, other);
    return { result: result ?? Promise.resolve(undefined) };
  }

  /** For an event that came while the conversation could not be loaded again. */
  missed(posting: InboundEvent): void {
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

  /** A stop that comes late must not hit a turn that began after it was said, or undo a later "go on". */
  private stillToStop({ lane, memory }: Conversation, posting: InboundEvent, saidAt: number): InboundEvent[] {
    const event = toReflexEvent(this.services, memory, posting);
    const readAs = lane.controller.readAs(event);
    const state = lane.controller.toJSON();
    const task = taskOf(state, event.speaker);
    if (!task || task.since > saidAt) return [];
    if (readAs !== 'cancel')
      return readAs === 'pause' && !task.holds.pause && saidAt >= this.wentOnAt ? [posting] : [];
    const live = state.tasks.filter(({ stopped }) => !stopped);
    const older = live.filter(({ since }) => since <= saidAt);
    if (event.speaker !== undefined || older.length === live.length) return [posting];
    return older.map(({ speaker }, index) => ({
      type: 'cancel',
      speaker,
      id: index === 0 ? posting.id : undefined,
    }));
  }

  /** For a message. A steer needs no room for a turn, and what settles an approval is never limited. */
  private refusal({ turn, lane }: Conversation, { speaker }: ReflexEvent): PostResult | undefined {
    const reason = turn ? undefined : this.host.overload();
    if (reason) return { kind: 'unavailable', reason };
    if (turn?.approvals.pending && lane.controller.handoff?.speaker === speaker) return undefined;
    const { clock, settings } = this.services;
    const retryAfterMs = this.rate.admit(clock.now());
    if (retryAfterMs === 0) return undefined;
    return { kind: 'rate_limited', perMinute: settings.server.maxMessagesPerMinute, retryAfterMs };
  }

  private noteIfStop(posting: InboundEvent, event: ReflexEvent): void {
    if (!isStop(meaningOf(event))) return;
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
    const acknowledgement = parseStored(stored) as Acknowledgement | undefined;
    return {
      result: Promise.resolve(acknowledgement ? { kind: 'repeat', acknowledgement } : STORAGE_FAILED),
    };
  }

  /** It throws at once, and not through its promise, so that the mailbox's job meets the exception. */
  private receive(conversation: Conversation, posting: InboundEvent): Promise<PostResult> {
    const { metrics } = this.services;
    const stopTimer = metrics.reflexLatency.startTimer();
    let event = toReflexEvent(this.services, conversation.memory, posting);
    const refusal =
      conversation.lane.controller.readAs(event) === 'message'
        ? this.refusal(conversation, event)
        : undefined;
    if (refusal) {
      if (event.type !== 'message' || meaningOf(event) !== 'cancel') return Promise.resolve(refusal);
      // With nothing to stop, the word would start a turn. Where there is no room for one, it is only a cancel.
      const { id, speaker, speakerName, text, seq } = event;
      conversation.journal.append({ type: 'message', id, speaker, speaker_name: speakerName, text });
      event = { type: 'cancel', speaker, seq };
    }

    this.noteIfStop(posting, event);
    const acknowledge = conversation.receive(posting, event);
    // At once, so that the next message to any conversation finds this turn counted.
    conversation.owner.activityChanged();
    const { receipt } = acknowledge();
    if (receipt.read_as === 'resume' || receipt.actions.includes('forward_to_reasoner'))
      this.wentOnAt = this.services.clock.now();
    const result = conversation.journal.committed().then((stored): PostResult => {
      stopTimer();
      if (!stored) return STORAGE_FAILED;
      this.unstoredStops.delete(posting);
      this.host.stored();
      return { kind: 'received', acknowledgement: acknowledge() };
    });

    // A refused event keeps no claim on its id, so that it can be sent again.
    const { id } = posting;
    if (id === undefined || receipt.disposition === 'stale' || receipt.disposition === 'overflow')
      return result;
    this.answering.set(id, result);
    return result.finally(() => this.answering.delete(id));
  }
}
