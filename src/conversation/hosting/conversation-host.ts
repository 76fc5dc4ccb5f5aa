import type { AuditChain } from '../../authority/audit-chain';
import { isBug } from '../../runtime/fault-boundary';
import { type Log, causeOf } from '../../runtime/log';
import type { ConversationStore } from '../../store/conversation-store';
import { StorageError } from '../../store/storage-error';
import type { EventAdmission, Underway } from '../admission/event-admission';
import { type Command, runDirectCommand } from '../commands';
import type { Conversation } from '../conversation';
import { FAULTED, type Overload, STORAGE_FAILED, type Unavailable } from '../inbound-event';
import type { LogFeed } from '../log/log-feed';
import { type CommandForwarder, ELSEWHERE, SHUTTING_DOWN } from './command-forwarder';
import type { ConversationLoader } from './conversation-loader';
import type { Isolation } from './isolation';
import { Mailbox } from './mailbox';

export interface HostPool {
  stopping(): boolean;
  /** Undefined if there is room for another turn. */
  overload(): Overload | undefined;
  changed(host: ConversationHost): void;
}

/** It is given no conversation while another instance owns it. */
type Job<T> = (conversation?: Conversation) => Underway<T> | undefined | Promise<Underway<T> | undefined>;

/** A conversation's place in this process. It runs the conversation's commands in order, loading it if need be. */
export class ConversationHost {
  readonly mailbox = new Mailbox(() => this.mailboxEmptied());

  constructor(
    readonly id: string,
    readonly loader: ConversationLoader,
    private readonly forwarder: CommandForwarder,
    private readonly admission: EventAdmission,
    private readonly isolation: Isolation,
    private readonly pool: HostPool,
    private readonly store: ConversationStore,
    private readonly audit: AuditChain,
    private readonly feed: LogFeed,
    private readonly log: Log,
  ) {}

  get conversation(): Conversation | undefined {
    return this.loader.conversation;
  }

  get idle(): boolean {
    return this.mailbox.size === 0 && !this.loader.needsReload && !this.conversation?.active;
  }

  /** Runs the command here, or forwards it to the instance that owns the conversation. */
  ask(command: Command): Promise<unknown> {
    const { forwarder } = this;
    const job: Job<unknown> = (conversation) =>
      conversation && !forwarder.backlogged
        ? this.execute(conversation, command)
        : forwarder.forward(command);
    return this.run(job, command);
  }

  /** Runs a job here or not at all. It resolves once whatever the job put in the journal is stored. */
  change<T>(job: (conversation: Conversation) => T): Promise<T | Unavailable> {
    return this.run((conversation) => conversation && stored(conversation, job(conversation)));
  }

  /** Carries on an unfinished turn, and takes the commands that other instances have forwarded. */
  resume(): Promise<unknown> {
    // A failed load must be retried, because no later event may come to load the conversation.
    if (!this.conversation) this.loader.needsReload = true;
    return this.run(async (conversation) => {
      this.forwarder.backlogged = false;
      if (conversation)
        await this.forwarder.takeWaiting((command) => this.run((now) => now && this.execute(now, command)));
      return undefined;
    });
  }

  /** The mailbox waits for the job, but not for its result: a "stop" must not queue behind the disk. */
  private async run<T>(job: Job<T>, command?: Command): Promise<T | Unavailable> {
    const { loader } = this;
    const underway = await this.mailbox.run(async () => {
      if (this.pool.stopping()) return SHUTTING_DOWN;
      // A process that wakes from a freeze can get here before its heartbeat finds that the lease has run out.
      if (!loader.leaseValid) loader.abandon();
      try {
        const conversation = this.conversation ?? (await loader.load());
        return (await this.isolation.run(() => job(conversation))) ?? ELSEWHERE;
      } catch (error) {
        if (isBug(error) || (this.conversation && !(error instanceof StorageError))) {
          this.isolation.fault(error);
          return FAULTED;
        }
        this.log.error({ conversation: this.id, cause: causeOf(error) }, 'The database failed');
        if (loader.needsReload) loader.scheduleReload();
        if (loader.needsReload && command?.kind === 'post') this.admission.missed(command.posting);
        return STORAGE_FAILED;
      }
    });
    return 'result' in underway ? underway.result : underway;
  }

  private async execute(conversation: Conversation, command: Command): Promise<Underway<unknown>> {
    const { id, loader, store } = this;
    if (command.kind === 'post') return this.admission.take(conversation, command.posting);
    if (command.kind !== 'erase')
      return stored(conversation, await runDirectCommand(conversation, command, store));
    await loader.unload();
    // Should the erasure fail, the turn is still in the database, and is carried on.
    loader.needsReload = true;
    await store.erase(
      id,
      conversation.ownership.fence,
      this.audit.append({ kind: 'erasure', conversation_id: id }),
    );
    loader.needsReload = false;
    this.feed.committed(id);
    // The lease's row holds the conversation's id, so an erasure must remove that too.
    await loader.release();
    return { result: Promise.resolve() };
  }

  private mailboxEmptied(): void {
    this.isolation.guard(() => this.conversation?.turn?.refresh());
    this.pool.changed(this);
  }
}

function stored<T>({ journal }: Conversation, result: T): Underway<T | Unavailable> {
  return { result: journal.drained().then((ok) => (ok ? result : STORAGE_FAILED)) };
}
