import { Injectable } from '@nestjs/common';
import { Settings } from '../../../config/settings';
import type { ReflexEvent } from '../../reflex/inputs';
import { asideOf, taskOf } from '../../reflex/state';
import { Clock } from '../../runtime/clock';
import { Metrics } from '../../runtime/metrics';
import { parseStored } from '../../runtime/stored-json';
import { ConversationStore } from '../../store/conversation-store';
import type { Conversation } from '../conversation';
import { meetRequest } from '../delivery/responses';
import type { ConversationHost } from '../hosting/conversation-host';
import { type Acknowledgement, type InboundEvent, type PostResult, STORAGE_FAILED } from '../inbound-event';
import { EventReader, isCancelOrPause, meaningOf } from './event-reader';
import { Tapbacks } from './tapbacks';

const MAX_UNSTORED_STOPS = 64;

/** A result that is still to come. Wrapped, so that the mailbox can move on without waiting for it. */
export interface Underway<Result> {
  readonly result: Promise<Result>;
}

/** Passes a posted event to its conversation, unless it is a repeat or over a limit, and waits for its commit. */
@Injectable()
export class EventAdmission {
  constructor(
    private readonly settings: Settings,
    private readonly reader: EventReader,
    private readonly tapbacks: Tapbacks,
    private readonly store: ConversationStore,
    private readonly clock: Clock,
    private readonly metrics: Metrics,
  ) {}

  async take(
    host: ConversationHost,
    conversation: Conversation,
    inbound: InboundEvent,
  ): Promise<Underway<PostResult | undefined>> {
    const id = (inbound.type === 'message' ? meetRequest(conversation, inbound) : undefined) ?? inbound.id;
    const earlier = id === undefined ? undefined : await this.repeatOf(host, id);
    if (earlier) return earlier;
    if (inbound.type === 'message' && this.tapbacks.looksLikeOne(inbound)) {
      const tapback = await this.tapbacks.read(conversation, inbound);
      return { result: this.receive(host, conversation, { ...inbound, tapback }) };
    }
    if (inbound.keptSince === undefined) return { result: this.receive(host, conversation, inbound) };
    const [first, ...others] = this.stopsThatStillApply(
      conversation,
      inbound,
      inbound.keptSince,
      host.admission.wentOnAt,
    );
    const result = first && this.receive(host, conversation, first);
    for (const other of others) void this.receive(host, conversation, other);
    return { result: result ?? Promise.resolve(undefined) };
  }

  /** For an event that came while the conversation could not be loaded again. */
  missed(host: ConversationHost, inbound: InboundEvent): void {
    this.noteIfStop(host, inbound, this.reader.toReflexEvent(host.admission.lastLoaded, inbound));
  }

  /** Call before a load. A stop may be stored after all: it was a duplicate, or only its commit's reply was lost. */
  async forgetStoredStops(host: ConversationHost): Promise<void> {
    for (const inbound of host.admission.unstoredStops.keys()) {
      if (inbound.id !== undefined && (await this.store.answerTo(host.id, inbound.id)))
        host.admission.unstoredStops.delete(inbound);
    }
  }

  /** For a conversation that has just been loaded. */
  repeatUnstoredStops(host: ConversationHost, conversation: Conversation): void {
    const stops = [...host.admission.unstoredStops];
    host.admission.unstoredStops.clear();
    host.admission.lastLoaded = conversation.state;
    for (const [inbound, saidAt] of stops)
      for (const stop of this.stopsThatStillApply(conversation, inbound, saidAt))
        void this.receive(host, conversation, stop);
  }

  /** A stop that comes late must not hit a turn that began after it was said, or undo a later "go on". */
  private stopsThatStillApply(
    { lane, state }: Conversation,
    inbound: InboundEvent,
    saidAt: number,
    wentOnAt = 0,
  ): InboundEvent[] {
    const event = this.reader.toReflexEvent(state, inbound);
    const readAs = lane.controller.readAs(event);
    const reflex = lane.controller.toJSON();
    const task = taskOf(reflex, event.speaker) ?? asideOf(reflex, event.speaker)[0];
    if (!task || task.since > saidAt) return [];
    if (readAs !== 'cancel')
      return readAs === 'pause' && !task.holds.pause && saidAt >= wentOnAt ? [inbound] : [];
    const live = reflex.tasks.filter(({ stopped }) => !stopped);
    const older = live.filter(({ since }) => since <= saidAt);
    if (event.speaker !== undefined || older.length === live.length) return [inbound];
    return older.map(({ speaker }, index) => ({
      type: 'cancel',
      speaker,
      id: index === 0 ? inbound.id : undefined,
    }));
  }

  /** For a message. A steer needs no room for a turn, and what settles an approval is never limited. */
  private refusal(
    host: ConversationHost,
    { turn, busy, lane }: Conversation,
    { speaker }: ReflexEvent,
  ): PostResult | undefined {
    const reason = busy || lane.controller.withStaff ? undefined : host.pool.overload();
    if (reason) return { kind: 'unavailable', reason };
    if (turn?.approvals.pending && lane.controller.handoff?.speaker === speaker) return undefined;
    const perMinute = this.settings.server.maxMessagesPerMinute;
    const retryAfterMs = host.admission.countMessage(this.clock.now(), perMinute);
    if (retryAfterMs === 0) return undefined;
    return { kind: 'rate_limited', perMinute, retryAfterMs };
  }

  private noteIfStop(host: ConversationHost, inbound: InboundEvent, event: ReflexEvent): void {
    if (!isCancelOrPause(meaningOf(event))) return;
    const { unstoredStops } = host.admission;
    const again = inbound.id !== undefined && [...unstoredStops.keys()].some(({ id }) => id === inbound.id);
    if (!again && unstoredStops.size < MAX_UNSTORED_STOPS)
      unstoredStops.set(inbound, inbound.keptSince ?? this.clock.now());
  }

  private async repeatOf(host: ConversationHost, eventId: string): Promise<Underway<PostResult> | undefined> {
    const pending = host.admission.answering.get(eventId);
    if (pending) {
      return {
        result: pending.then((first) => (first.kind === 'received' ? { ...first, kind: 'repeat' } : first)),
      };
    }
    // If the database cannot be read, a stop must still take effect. A repeat would then fail at its commit.
    const stored = await this.store.answerTo(host.id, eventId).catch(() => undefined);
    if (stored === undefined) return undefined;
    const acknowledgement = parseStored(stored) as Acknowledgement | undefined;
    return {
      result: Promise.resolve(acknowledgement ? { kind: 'repeat', acknowledgement } : STORAGE_FAILED),
    };
  }

  /** Not async: an exception must reach the mailbox's job, which does not await the result. */
  private receive(
    host: ConversationHost,
    conversation: Conversation,
    inbound: InboundEvent,
  ): Promise<PostResult> {
    const stopTimer = this.metrics.reflexLatency.startTimer();
    const read = this.reader.inContext(conversation, inbound);
    let { event } = read;
    const refusal =
      conversation.lane.controller.readAs(event) === 'message'
        ? this.refusal(host, conversation, event)
        : undefined;
    if (refusal) {
      if (event.type !== 'message' || meaningOf(event) !== 'cancel') return Promise.resolve(refusal);
      // With nothing to stop, "stop" would start a turn. There is no room for one, so take it as a plain cancel.
      event = { type: 'cancel', speaker: event.speaker, seq: event.seq };
    }

    this.noteIfStop(host, inbound, event);
    const acknowledge = conversation.receive(inbound, event, read.message);
    // At once, so that the next message to any conversation finds this turn counted.
    conversation.ownership.activityChanged();
    const { receipt } = acknowledge();
    if (receipt.read_as === 'resume' || receipt.actions.includes('forward_to_reasoner'))
      host.admission.wentOnAt = this.clock.now();
    const result = conversation.journal.committed().then((stored): PostResult => {
      stopTimer();
      if (!stored) return STORAGE_FAILED;
      host.admission.unstoredStops.delete(inbound);
      host.worked();
      return { kind: 'received', acknowledgement: acknowledge() };
    });

    // A refused event keeps no claim on its id, so that it can be sent again.
    const { id } = inbound;
    if (id === undefined || receipt.disposition === 'stale' || receipt.disposition === 'overflow')
      return result;
    host.admission.answering.set(id, result);
    return result.finally(() => host.admission.answering.delete(id));
  }
}
