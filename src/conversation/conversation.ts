import type { Sentences } from '../../config/sentences';
import { type Profile, sentencesOf } from '../agent/profile';
import type { Profiles } from '../agent/profiles';
import type { SpokenAnswer } from '../authority/turn-approvals';
import { withoutAuthority } from '../authority/without-authority';
import type { Decision } from '../reflex';
import { GUEST, type MessageEvent, type Pace, type ReflexEvent } from '../reflex/inputs';
import { isForAgent } from '../reflex/interpret';
import { phraseFor } from '../reflex/words/phrasebook';
import { type Clock, sleep } from '../runtime/clock';
import { isBug } from '../runtime/fault-boundary';
import { type Log, causeOf } from '../runtime/log';
import { type EventRow, keptAnswer } from '../store/commit';
import type { Write } from '../store/database';
import type { OutboxStore } from '../store/outbox-store';
import type { StoredState } from '../store/state-codec';
import type { EventReader } from './admission/event-reader';
import type { ChannelTraits } from './delivery/outgoing';
import { PendingBubbles } from './delivery/pending-bubbles';
import { holdForAbsentClients, openResponse } from './delivery/responses';
import { Output } from './delivery/output';
import { rememberSpeed } from './delivery/speed';
import type { Acknowledgement, InboundEvent, InboundMessage } from './inbound-event';
import type { HandledBy } from './log/log-events';
import type { Observer } from './log/observer';
import { isOneTurn } from './one-turn';
import type { Ownership } from './ownership';
import { ReflexLane } from './reflex-lane';
import { noteSpeaker } from './state/audience';
import { type ConversationState, blankState } from './state/conversation-state';
import { History } from './state/history';
import { Journal } from './state/journal';
import { rememberLanguage } from './state/languages';
import type { StateStorage } from './state/state-storage';
import { HANDOVER_NOTES } from './turn/history-notes';
import { spokenAnswer } from './turn/spoken-answer';
import type { Turn } from './turn/turn';
import type { TurnContext } from './turn/turn-context';
import type { TurnRunner } from './turn/turn-runner';
import { TurnScheduler } from './turn/turn-scheduler';

const LATE_RESULT_WAIT_MS = 600_000;
const MAX_REFLECTIONS_KEPT = 3;
const MAX_REFLEX_LINES_KEPT = 64;

/** One conversation in memory. It joins the lanes: what the controller decides is carried out here. */
export class Conversation implements TurnContext {
  readonly state: ConversationState;
  readonly history: History;
  readonly journal: Journal;
  readonly lane: ReflexLane;
  readonly output: Output;
  readonly turns: TurnScheduler;

  private readonly closing = new AbortController();
  private lateResults = 0;

  constructor(
    readonly id: string,
    readonly clock: Clock,
    readonly log: Log,
    readonly ownership: Ownership,
    readonly storage: StateStorage,
    private readonly observer: Observer,
    private readonly reader: EventReader,
    private readonly profiles: Profiles,
    runner: TurnRunner,
    outbox: OutboxStore,
    stored: StoredState | undefined,
    traits: ChannelTraits | undefined,
  ) {
    const saved = stored && storage.decode(stored);
    this.state = saved?.state.memory ?? { ...blankState(), profile: profiles.assign(id) };
    const { settings } = (observer.profile = this.profile);
    this.history = new History(saved?.history ?? []);
    this.journal = new Journal(clock, this.commit.bind(this), this.fail.bind(this));
    this.lane = new ReflexLane(settings, clock, this.journal, saved?.state.reflex, this.onTimer.bind(this));
    const pending = new PendingBubbles(id, outbox, this.journal, log, stored?.outbox ?? []);
    const isSpoken = (): boolean => this.medium('none') === 'speech';
    this.output = new Output(
      this.state,
      this.journal,
      this.history,
      this.lane,
      clock,
      pending,
      traits,
      isSpoken,
      this.sentences.bind(this),
    );
    this.turns = new TurnScheduler(this, runner, this.closing.signal, saved?.state);
  }

  /** Carries on the stored turn. Not in the constructor, so that the host has a conversation to close if it throws. */
  resume(): void {
    const longOutage = this.clock.now() - this.storage.activeAt > this.profile.settings.turn.timeoutMs;
    // The client of a one-turn conversation cannot come back for its answer.
    this.turns.resume(longOutage || isOneTurn(this.id));
    holdForAbsentClients(this);
  }

  get profile(): Profile {
    return this.profiles.get(this.state.profile);
  }

  get turn(): Turn | null {
    return this.turns.current;
  }

  /** It has an open turn, which may be one that is set aside. */
  get busy(): boolean {
    return this.turns.all.length > 0;
  }

  /** An active conversation must stay in memory. */
  get active(): boolean {
    return this.busy || this.lateResults > 0;
  }

  /**
   * Gives an event to the reflex lane, and carries out its decision at once.
   * @param event the controller's input. @param message what to log as a message, which `event` may have replaced.
   * @returns a getter for the acknowledgement, whose cursor is known only once the journal has committed.
   */
  receive(inbound: InboundEvent, event: ReflexEvent, message?: MessageEvent): () => Acknowledgement {
    return withoutAuthority(() => {
      // The profile that an event names already decides the reaction to that event.
      this.lane.configure(this.profiles.get(inbound.profile ?? this.state.profile).settings);
      const answer =
        message && inbound.type === 'message'
          ? spokenAnswer(this.turn, this.reader, inbound, message)
          : undefined;
      if (!answer && this.startsTurn(event)) this.turns.makeWay();
      const decision = this.lane.step(event);
      const { receipt, turnId } = decision;
      if (!receipt) throw new Error('Every event gets a receipt');
      const taken = receipt.disposition === 'accepted' || receipt.disposition === 'coalesced';
      if (taken) this.remember(inbound);
      else this.lane.configure(this.profile.settings);
      if (taken && inbound.type === 'message') openResponse(this, inbound);
      const messageRow = taken && message ? this.logMessage(message, decision) : undefined;
      const receiptRow = this.journal.append({ type: 'receipt', receipt });
      const reports = taken
        ? this.output.applyControl(receipt, event, this.profile.settings.turn.pauseTimeoutMs)
        : [];
      // A device's pause with no turn open gets no reaction, or a reflex key could text anyone on the channel.
      const mute = this.output.outbox && event.type === 'pause' && event.device && turnId === null;
      const reflex = mute ? null : this.react(decision, event.speaker);
      for (const report of reports) this.output.say('notice', report, null, { report: true });
      if (message && messageRow && inbound.type === 'message')
        this.hear(inbound, message, answer, decision, messageRow);
      this.turns.carryOut(decision);
      if (message && receipt.actions.includes('request_cancel')) this.turns.tellWhatStands(message.speaker);
      const row = messageRow ?? receiptRow;
      const said = { receipt, reflex, turn_id: turnId };
      if (taken && inbound.id !== undefined) row.answer = keptAnswer(inbound.id, said);
      return () => ({ ...said, cursor: row.cursor - 1 });
    });
  }

  /** Does nothing if the conversation is already handled by `to`. */
  handOver(to: HandledBy): void {
    const { controller } = this.lane;
    if (controller.withStaff === (to === 'staff')) return;
    this.journal.append({ type: 'handover', to });
    const reports = to === 'staff' ? this.output.dropAnswers(undefined) : [];
    if (to === 'staff') this.turns.stopForStaff();
    else this.lane.step({ type: 'handover', to });
    this.history.add({
      kind: 'note',
      turnId: null,
      text: HANDOVER_NOTES[to],
      sequence: controller.toJSON().sequence,
    });
    for (const report of reports) this.output.say('notice', report, null, { report: true });
    this.turns.rearrange();
  }

  addReflection(text: string, source?: 'peer'): void {
    const others = this.state.reflections.filter((kept) => kept !== text);
    this.state.reflections = [...others, text].slice(-MAX_REFLECTIONS_KEPT);
    this.journal.append({ type: 'reflection', text, source });
  }

  /** Ends all work and stores nothing more. What is already stored is as a crash would have left it. */
  close(): void {
    this.closing.abort();
    this.journal.close();
    this.lane.stop();
    for (const turn of this.turns.all) turn.stop('closed');
  }

  locale(speaker: string | undefined): { timezone: string; language: string } {
    return this.reader.locale(this.state, speaker);
  }

  sentences(speaker: string | undefined): Sentences {
    return sentencesOf(this.profile, this.locale(speaker).language);
  }

  medium(pace: Pace): 'text' | 'speech' {
    if (pace === 'delivered') return 'speech';
    return this.state.medium ?? this.output.outbox?.traits.medium ?? this.profile.settings.agent.medium;
  }

  keepLoadedUntil(late: Promise<unknown>): void {
    const arrived = new AbortController();
    void late.then(() => arrived.abort());
    this.lateResults += 1;
    const over = AbortSignal.any([arrived.signal, this.closing.signal]);
    void sleep(this.clock, LATE_RESULT_WAIT_MS, over).then(() => {
      this.lateResults -= 1;
      this.ownership.activityChanged();
    });
  }

  private startsTurn(event: ReflexEvent): boolean {
    const { controller } = this.lane;
    if (event.type !== 'message' || controller.readAs(event) !== 'message') return false;
    return isForAgent(controller.toJSON(), event, this.clock.now());
  }

  /** What a message means for the open turn: it steers it, or answers its question. */
  private hear(
    inbound: InboundMessage,
    message: MessageEvent,
    answer: SpokenAnswer | undefined,
    { receipt, turnId }: Decision,
    row: EventRow,
  ): void {
    if (inbound.unreadable) return this.output.decline(message, inbound.unreadable);
    const turn = turnId === this.turn?.id ? this.turn : null;
    const { outbox } = this.output;
    if (outbox && turnId !== null && receipt?.read_as !== 'cancel')
      outbox.polled = message.pace === 'together';
    if (receipt?.read_as === 'resume') turn?.approvals.nudge();
    if (turnId === null || !receipt?.actions.includes('forward_to_reasoner')) return;
    this.observer.forwarded(turnId, message.pace, row.at);
    const pending = turn?.approvals.pending;
    if (turn && !pending && receipt.disposition === 'accepted') this.observer.interrupted('steer');
    turn?.hear(answer);
    if (pending?.state === 'pending') this.output.askAgain(pending, answer?.meaning === 'yes', row);
  }

  private onTimer(decision: Decision): void {
    if (decision.receipt) this.journal.append({ type: 'receipt', receipt: decision.receipt });
    this.react(decision);
    this.turns.carryOut(decision);
  }

  private react({ reaction, turnId }: Decision, speaker?: string): Acknowledgement['reflex'] {
    if (!reaction) return null;
    const { language } = this.locale(speaker ?? this.output.speakerOf(turnId));
    const text = phraseFor(this.profile.packs, reaction.kind, language, reaction.nth);
    if (!text) return null;
    if (turnId)
      this.state.reflexSaid = [...this.state.reflexSaid, { turnId, text }].slice(-MAX_REFLEX_LINES_KEPT);
    return { bubble_id: this.output.say('reflex', text, turnId), text };
  }

  private remember(inbound: InboundEvent): void {
    const { state } = this;
    state.group = inbound.group ?? state.group;
    state.timezone = inbound.timezone ?? state.timezone;
    rememberLanguage(state, inbound);
    if (inbound.type === 'message') {
      state.medium = inbound.pace === 'delivered' ? 'speech' : inbound.medium;
      noteSpeaker(state, this.history, inbound.speaker ?? GUEST, inbound.speakerName);
    }
    state.profile = inbound.profile ?? state.profile;
    this.observer.profile = this.profile;
    if (inbound.speed) rememberSpeed(state, inbound.speaker ?? GUEST, inbound.speed);
    if (inbound.type !== 'delivered') return;
    this.history.markHeard(inbound.bubbleId);
    this.turn?.reply?.confirm(inbound.bubbleId);
  }

  private logMessage(message: MessageEvent, { receipt, turnId }: Decision): EventRow {
    const { id, speaker, speakerName, text, replyTo, attachments } = message;
    // What no turn will take into the history: talk within a group, or a photo with no words.
    const inNoTurn = receipt?.read_as === 'message' ? turnId === null : attachments !== undefined;
    if (inNoTurn) {
      const name = speakerName ?? speaker;
      this.history.add({
        kind: 'message',
        turnId: null,
        speaker,
        name,
        text,
        replyTo,
        attachments,
        sequence: receipt?.sequence,
      });
    }
    return this.journal.append({
      type: 'message',
      id,
      speaker,
      speaker_name: speakerName,
      text,
      reply_to: replyTo,
      attachments,
    });
  }

  private async commit(rows: readonly EventRow[], writes: readonly Write[]): Promise<void> {
    const { bubblesSent } = this.state;
    const state = {
      memory: this.state,
      reflex: this.lane.controller.toJSON(),
      ...this.turns.toJSON(),
    };
    await this.storage.commit({ state, history: this.history.trimmed() }, rows, writes);
    this.output.markStored(bubblesSent);
  }

  private fail(error: unknown): void {
    if (isBug(error)) return this.ownership.faulted(error);
    this.log.error({ cause: causeOf(error) }, 'A write to the database failed');
    this.close();
    this.ownership.failed();
  }
}
