import { Alarm } from '../runtime/clock';
import { causeOf } from '../runtime/log';
import { Conversation, type Owner } from './conversation';
import { Mailbox } from './mailbox';
import { MessageRate } from './message-rate';
import {
  type Acknowledgement,
  type PostResult,
  type Posting,
  STORAGE_FAILED,
  type Unavailable,
} from './posting';
import { toReflexEvent } from './reception';
import type { Services } from './services';

const RELOAD_AFTER_MS = 2000;
const MAX_UNSTORED_STOPS = 64;

export interface Landlord {
  stopping(): boolean;
  hasRoomForTurn(): boolean;
  changed(resident: Resident): void;
}

/**
 * A conversation's place in this process: its mailbox, and the copy in memory, if there is one. A copy whose
 * write has failed is thrown away and loaded again, by the same path as after a crash.
 */
export class Resident implements Owner {
  readonly mailbox = new Mailbox(() => this.mailboxEmptied());
  conversation: Conversation | undefined;

  private readonly rate: MessageRate;
  private readonly reload: Alarm;
  private needsReload = false;
  /** Answers that are still being committed, by event id. */
  private readonly answering = new Map<string, Promise<PostResult>>();
  /** Cancels and pauses that took effect but were not stored. A reloaded turn must not run on past them. */
  private unstoredStops: Posting[] = [];

  constructor(
    readonly id: string,
    private readonly services: Services,
    private readonly landlord: Landlord,
  ) {
    this.rate = new MessageRate(services.settings.server.maxMessagesPerMinute);
    this.reload = new Alarm(services.clock, () => void this.use(() => undefined));
  }

  get idle(): boolean {
    return this.mailbox.size === 0 && !this.needsReload && !this.conversation?.active;
  }

  /** Runs a job in its turn in the mailbox, with the conversation loaded. */
  use<T>(job: (conversation: Conversation) => T | Promise<T>): Promise<T | Unavailable> {
    return this.mailbox.run(async () => {
      if (this.landlord.stopping()) return { kind: 'unavailable', reason: 'shutting_down' };
      try {
        return await job(this.conversation ?? (await this.load()));
      } catch (error) {
        this.services.log.error(
          { conversation: this.id, cause: causeOf(error) },
          'A conversation could not be read',
        );
        if (this.needsReload) this.scheduleReload();
        return STORAGE_FAILED;
      }
    });
  }

  async post(posting: Posting): Promise<PostResult> {
    // The mailbox does not wait for the commit: a "stop" must not queue behind the disk.
    const outcome = await this.use(async (conversation) => {
      const earlier = posting.id === undefined ? undefined : await this.repeatOf(posting.id);
      return earlier ?? { result: this.receive(conversation, posting) };
    });
    return 'result' in outcome ? outcome.result : outcome;
  }

  /** Ends all work and drops the copy in memory. Resolves once its last write is over. */
  async vacate(): Promise<void> {
    const { conversation } = this;
    this.conversation = undefined;
    this.needsReload = false;
    this.unstoredStops = [];
    this.reload.set(null);
    conversation?.close();
    await conversation?.journal.drained();
  }

  unsettled(): boolean {
    return this.mailbox.size > 0 || this.landlord.stopping();
  }

  activityChanged(): void {
    this.landlord.changed(this);
  }

  failed(): void {
    if (!this.conversation) return;
    this.conversation = undefined;
    this.needsReload = true;
    this.scheduleReload();
  }

  private scheduleReload(): void {
    if (!this.landlord.stopping()) this.reload.set(this.services.clock.now() + RELOAD_AFTER_MS);
  }

  private async load(): Promise<Conversation> {
    const stored = await this.services.store.load(this.id);
    const conversation = (this.conversation = new Conversation(this.id, this.services, this, stored));
    this.needsReload = false;
    const stops = this.unstoredStops.splice(0);
    if (conversation.turn) for (const posting of stops) void this.receive(conversation, posting);
    return conversation;
  }

  private async repeatOf(eventId: string): Promise<{ result: Promise<PostResult> } | undefined> {
    const pending = this.answering.get(eventId);
    if (pending)
      return {
        result: pending.then((first) => (first.kind === 'received' ? { ...first, kind: 'repeat' } : first)),
      };
    const stored = await this.services.store.answerTo(this.id, eventId);
    if (stored === undefined) return undefined;
    return {
      result: Promise.resolve({ kind: 'repeat', acknowledgement: JSON.parse(stored) as Acknowledgement }),
    };
  }

  private async receive(conversation: Conversation, posting: Posting): Promise<PostResult> {
    const { store, clock } = this.services;
    const event = toReflexEvent(this.services, conversation.memory, posting);
    const readAs = conversation.lane.controller.readAs(event);
    if (readAs === 'message') {
      if (!conversation.turn && !this.landlord.hasRoomForTurn())
        return { kind: 'unavailable', reason: 'too_many_turns' };
      const retryAfterMs = this.rate.admit(clock.now());
      if (retryAfterMs > 0) return { kind: 'rate_limited', retryAfterMs };
    }

    const acknowledge = conversation.receive(posting, event);
    const { disposition } = acknowledge().receipt;
    const result = conversation.journal.committed().then((stored): PostResult => {
      if (stored) return { kind: 'received', acknowledgement: acknowledge() };
      const stops = readAs === 'cancel' || readAs === 'pause';
      if (stops && this.needsReload && this.unstoredStops.length < MAX_UNSTORED_STOPS)
        this.unstoredStops.push(posting);
      return STORAGE_FAILED;
    });

    // A refused event keeps no claim on its id, so that it can be sent again.
    const { id } = posting;
    if (id === undefined || disposition === 'stale' || disposition === 'overflow') return result;
    conversation.journal.include(store.keepAnswer(this.id, id, () => JSON.stringify(acknowledge())));
    this.answering.set(id, result);
    return result.finally(() => this.answering.delete(id));
  }

  private mailboxEmptied(): void {
    this.conversation?.turn?.refresh();
    this.landlord.changed(this);
  }
}
