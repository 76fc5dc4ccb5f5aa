import { randomUUID } from 'node:crypto';
import { Alarm, Clock } from '../../runtime/clock';
import { isBug } from '../../runtime/fault-boundary';
import { Log, causeOf } from '../../runtime/log';
import { parseStored } from '../../runtime/stored-json';
import { Cluster, type Fence, type Lease } from '../../store/cluster/cluster';
import { SOLE_INSTANCE } from '../../store/cluster/sole-instance';
import type { StoredState } from '../../store/state-codec';
import { StorageError } from '../../store/storage-error';
import { type Command, runDirectCommand } from '../commands';
import type { Conversation } from '../conversation';
import { type EventAdmission, EventAdmissionFactory, type Underway } from '../admission/event-admission';
import { Isolation } from './isolation';
import { Mailbox } from './mailbox';
import { FAULTED, type Overload, STORAGE_FAILED, type Unavailable } from '../inbound-event';
import { ConversationFactory } from '../conversation-factory';
import { LogFeed } from '../log/log-feed';
import { StateRepair } from '../state/repair';
import { AuditChain } from '../../authority/audit-chain';
import { ConversationStore } from '../../store/conversation-store';
import { Injectable } from '@nestjs/common';

const RELOAD_AFTER_MS = 2000;

const ELSEWHERE: Unavailable = { kind: 'unavailable', reason: 'elsewhere' };
const SHUTTING_DOWN: Unavailable = { kind: 'unavailable', reason: 'shutting_down' };

export interface HostPool {
  stopping(): boolean;
  /** Undefined if there is room for another turn. */
  overload(): Overload | undefined;
  changed(host: ConversationHost): void;
}

/**
 * A conversation's place in this process: its mailbox and, while this instance holds its lease, the copy in
 * memory. A copy that has failed a write or thrown is thrown away and loaded again, by the same path as after a crash.
 */
export class ConversationHost {
  readonly mailbox = new Mailbox(() => this.mailboxEmptied());
  conversation: Conversation | undefined;

  private readonly admission: EventAdmission;
  private readonly isolation: Isolation;
  private readonly reload: Alarm;
  private lease: Lease | undefined;
  private needsReload = false;
  private writeFailed = false;
  /** The last copy's. Loading before it is over would read an old state. */
  private lastWrite: Promise<unknown> | undefined;
  /** Letters were left for the last owner. Until they are read, a command queues behind them as one more. */
  private behindLetters = false;
  /** Letters from other instances that have been taken, and not yet replied to. */
  private readonly lettersInHand = new Set<number>();

  constructor(
    readonly id: string,
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly cluster: Cluster,
    private readonly store: ConversationStore,
    private readonly audit: AuditChain,
    private readonly feed: LogFeed,
    private readonly conversations: ConversationFactory,
    admissions: EventAdmissionFactory,
    repairs: StateRepair,
    private readonly pool: HostPool,
  ) {
    this.admission = admissions.create({
      overload: () => pool.overload(),
      stored: () => this.isolation.worked(),
    });
    this.isolation = new Isolation(id, store, repairs, clock, log, () => {
      this.dropCopy();
      this.needsReload = true;
      this.scheduleReload(this.isolation.hopeful ? 0 : RELOAD_AFTER_MS);
    });
    this.reload = new Alarm(clock, () => void this.attend());
  }

  get idle(): boolean {
    return this.mailbox.size === 0 && !this.needsReload && !this.conversation?.active;
  }

  /** Runs the command here, or passes it to the instance that owns the conversation. */
  ask(command: Command): Promise<unknown> {
    return this.run(
      (conversation) =>
        conversation && !this.behindLetters ? this.execute(conversation, command) : this.passOn(command),
      command,
    );
  }

  /** Runs a job here or not at all. It resolves once whatever the job put in the journal is stored. */
  change<T>(job: (conversation: Conversation) => T): Promise<T | Unavailable> {
    return this.run((conversation) => conversation && stored(conversation, job(conversation)));
  }

  /** Carries on an unfinished turn, and takes the letters that other instances have left. */
  attend(): Promise<unknown> {
    // No event may come to load it, so a load that fails has to be tried again.
    if (!this.conversation) this.needsReload = true;
    return this.run(async (conversation) => {
      this.behindLetters = false;
      // One that is replied to during the read would look untouched.
      const inHand = new Set(this.lettersInHand);
      for (const { id, command } of conversation ? await this.cluster.letters(this.id) : []) {
        if (!inHand.has(id)) void this.answerLetter(id, parseStored(command) as Command);
      }
      return undefined;
    });
  }

  /** Drops the copy in memory, to be loaded again shortly. */
  abandon(): void {
    if (!this.conversation) return;
    this.dropCopy();
    this.needsReload = true;
    this.scheduleReload();
  }

  /** Ends all work, and gives the conversation up once its last write is over. */
  async vacate(): Promise<void> {
    const { lease } = this;
    await this.unload();
    // If this fails, the lease goes when this instance does, or is taken again by it.
    await lease?.release().catch(() => undefined);
  }

  /** The mailbox waits for the job, but not for its result: a "stop" must not queue behind the disk. */
  private async run<T>(
    job: (
      conversation: Conversation | undefined,
    ) => Underway<T> | undefined | Promise<Underway<T> | undefined>,
    command?: Command,
  ): Promise<T | Unavailable> {
    const underway = await this.mailbox.run(async () => {
      if (this.pool.stopping()) return SHUTTING_DOWN;
      // A process that wakes from a freeze can get here before its next heartbeat has told it.
      if (!this.lease?.valid()) this.abandon();
      try {
        const conversation = this.conversation ?? (await this.load());
        return (await this.isolation.run(() => job(conversation))) ?? ELSEWHERE;
      } catch (error) {
        if (isBug(error) || (this.conversation && !(error instanceof StorageError))) {
          this.isolation.fault(error);
          return FAULTED;
        }
        this.log.error({ conversation: this.id, cause: causeOf(error) }, 'The database failed');
        if (this.needsReload) this.scheduleReload();
        if (this.needsReload && command?.kind === 'post') this.admission.missed(command.posting);
        return STORAGE_FAILED;
      }
    });
    return 'result' in underway ? underway.result : underway;
  }

  private async execute(conversation: Conversation, command: Command): Promise<Underway<unknown>> {
    const { store, audit, feed } = this;
    if (command.kind === 'post') return this.admission.take(conversation, command.posting);
    if (command.kind !== 'erase')
      return stored(conversation, await runDirectCommand(conversation, command, store));
    await this.unload();
    // Should the erasure fail, the turn is still in the database, and is carried on.
    this.needsReload = true;
    await store.erase(
      this.id,
      conversation.ownership.fence,
      audit.append({ kind: 'erasure', conversation_id: this.id }),
    );
    this.needsReload = false;
    feed.committed(this.id);
    // Its lease bears its id.
    await this.vacate();
    return { result: Promise.resolve() };
  }

  private async passOn(command: Command): Promise<Underway<unknown>> {
    // With an id, an event is taken once even if its owner dies before replying and the next owner reads it again.
    const letter =
      command.kind === 'post'
        ? { ...command, posting: { ...command.posting, id: command.posting.id ?? randomUUID() } }
        : command;
    const { reply } = await this.cluster.send(this.id, JSON.stringify(letter));
    return {
      result: reply.then((json) =>
        json === undefined ? ELSEWHERE : (JSON.parse(json) as Underway<unknown>).result,
      ),
    };
  }

  private async answerLetter(id: number, command: Command): Promise<void> {
    this.lettersInHand.add(id);
    const result = await this.run((conversation) => conversation && this.execute(conversation, command));
    // Otherwise it waits for the next owner.
    if (result !== ELSEWHERE && result !== SHUTTING_DOWN) {
      await this.cluster.reply(id, JSON.stringify({ result })).catch(() => undefined);
    }
    this.lettersInHand.delete(id);
  }

  /** Undefined while another instance owns the conversation. */
  private async load(): Promise<Conversation | undefined> {
    const { cluster } = this;
    await this.lastWrite;
    const lease = (this.lease = (await cluster.acquire(this.id)) ?? undefined);
    if (!lease) {
      this.needsReload = this.writeFailed = false;
      this.admission.forget();
      return undefined;
    }
    await this.admission.forgetStoredStops(this.id);
    const fence = lease.fence((letters) => {
      // So a skill's `started` commit ends with any waiting "stop" in the mailbox, which holds the skill back.
      if (letters.some((id) => !this.lettersInHand.has(id))) void this.attend();
    });
    const saved = await this.isolation.load(fence);
    this.behindLetters = (await cluster.letters(this.id)).length > 0;
    if (this.behindLetters) void this.attend();
    if (!lease.valid()) throw new Error('The lease ran out while the conversation was being loaded');
    this.needsReload = false;
    try {
      return this.open(lease, fence, saved);
    } catch (cause) {
      this.isolation.fault(cause);
      if (!this.isolation.hopeful) throw new Error('The conversation could not be repaired', { cause });
      return this.load();
    }
  }

  private open(lease: Lease, fence: Fence, saved: StoredState | undefined): Conversation {
    const boundary = this.isolation.open();
    const conversation: Conversation = this.conversations.create(
      this.id,
      boundary.clock,
      {
        fence,
        tookOver: this.cluster !== SOLE_INSTANCE && !this.writeFailed,
        unsettled: () => this.mailbox.size > 0 || this.pool.stopping() || !lease.valid(),
        activityChanged: () => this.pool.changed(this),
        faulted: (error) => boundary.report(error),
        failed: () => {
          if (this.conversation !== conversation) return;
          this.writeFailed = lease.valid();
          this.abandon();
        },
      },
      saved,
    );
    this.conversation = conversation;
    this.writeFailed = false;
    boundary.run(() => {
      conversation.resume();
      this.admission.repeatUnstoredStops(conversation);
    });
    return conversation;
  }

  private dropCopy(): void {
    const { conversation } = this;
    this.conversation = undefined;
    this.isolation.close(() => conversation?.close());
    this.lastWrite = conversation?.journal.drained() ?? this.lastWrite;
  }

  private async unload(): Promise<void> {
    this.dropCopy();
    this.needsReload = false;
    this.reload.set(null);
    await this.lastWrite;
    this.admission.forget();
  }

  private scheduleReload(delayMs = RELOAD_AFTER_MS): void {
    if (!this.pool.stopping()) this.reload.set(this.clock.now() + delayMs);
  }

  private mailboxEmptied(): void {
    this.isolation.guard(() => this.conversation?.turn?.refresh());
    this.pool.changed(this);
  }
}

function stored<T>({ journal }: Conversation, result: T): Underway<T | Unavailable> {
  return { result: journal.drained().then((ok) => (ok ? result : STORAGE_FAILED)) };
}

@Injectable()
export class ConversationHostFactory {
  constructor(
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly cluster: Cluster,
    private readonly store: ConversationStore,
    private readonly audit: AuditChain,
    private readonly feed: LogFeed,
    private readonly conversations: ConversationFactory,
    private readonly admissions: EventAdmissionFactory,
    private readonly repairs: StateRepair,
  ) {}

  create(id: string, pool: HostPool): ConversationHost {
    return new ConversationHost(
      id,
      this.clock,
      this.log,
      this.cluster,
      this.store,
      this.audit,
      this.feed,
      this.conversations,
      this.admissions,
      this.repairs,
      pool,
    );
  }
}
