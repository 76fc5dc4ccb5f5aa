import { Injectable } from '@nestjs/common';
import { AuditChain } from '../../authority/audit-chain';
import { isBug } from '../../runtime/fault-boundary';
import { Log, causeOf } from '../../runtime/log';
import { ConversationStore } from '../../store/conversation-store';
import { StorageError } from '../../store/storage-error';
import { EventAdmission, type Underway } from '../admission/event-admission';
import { type Command, runDirectCommand } from '../commands';
import type { Conversation } from '../conversation';
import { FAULTED, STORAGE_FAILED, type Unavailable } from '../inbound-event';
import { LogFeed } from '../log/log-feed';
import { isOneTurn } from '../one-turn';
import { CommandForwarder, ELSEWHERE, SHUTTING_DOWN } from './command-forwarder';
import type { ConversationHost } from './conversation-host';
import { ConversationLoader } from './conversation-loader';

/** `conversation` is undefined while another instance owns it. */
type Job<T> = (conversation?: Conversation) => Underway<T> | undefined | Promise<Underway<T> | undefined>;

/** Runs each conversation's commands in the order of its host's mailbox, loading it if need be. */
@Injectable()
export class CommandRunner {
  constructor(
    private readonly loader: ConversationLoader,
    private readonly forwarder: CommandForwarder,
    private readonly admission: EventAdmission,
    private readonly store: ConversationStore,
    private readonly audit: AuditChain,
    private readonly feed: LogFeed,
    private readonly log: Log,
  ) {}

  /** Runs the command here, or forwards it to the instance that owns the conversation. */
  ask(host: ConversationHost, command: Command): Promise<unknown> {
    const job: Job<unknown> = (conversation) =>
      conversation && !host.backlogged
        ? this.execute(host, conversation, command)
        : this.forwarder.forward(host.id, command);
    return this.run(host, job, command);
  }

  /** Runs a job here or not at all. It resolves once whatever the job put in the journal is stored. */
  change<T>(host: ConversationHost, job: (conversation: Conversation) => T): Promise<T | Unavailable> {
    return this.run(host, (conversation) => conversation && stored(conversation, job(conversation)));
  }

  /** Carries on an unfinished turn, and takes the commands that other instances have forwarded. */
  resume(host: ConversationHost): Promise<unknown> {
    // A failed load must be retried, because no later event may come to load the conversation.
    if (!host.conversation) host.needsReload = true;
    const take = (command: Command): Promise<unknown> =>
      this.run(host, (conversation) => conversation && this.execute(host, conversation, command));
    return this.run(host, async (conversation) => {
      host.backlogged = false;
      if (conversation) await this.forwarder.takeWaiting(host.id, take);
      return undefined;
    });
  }

  /** The mailbox waits for the job, but not for its result: a "stop" must not queue behind the disk. */
  private async run<T>(host: ConversationHost, job: Job<T>, command?: Command): Promise<T | Unavailable> {
    const underway = await host.mailbox.run(async () => {
      if (host.pool.stopping) return SHUTTING_DOWN;
      // A process that wakes from a freeze can get here before its heartbeat finds that the lease has run out.
      if (!host.lease?.valid()) host.abandon();
      try {
        const conversation = host.conversation ?? (await this.loader.load(host));
        return (await host.inBoundary(() => job(conversation))) ?? ELSEWHERE;
      } catch (error) {
        if (isBug(error) || (host.conversation && !(error instanceof StorageError))) {
          host.fault(error);
          return FAULTED;
        }
        this.log.error({ conversation: host.id, cause: causeOf(error) }, 'The database failed');
        if (host.needsReload) host.scheduleReload();
        if (host.needsReload && command?.kind === 'post') this.admission.missed(host, command.posting);
        return STORAGE_FAILED;
      }
    });
    return 'result' in underway ? underway.result : underway;
  }

  private async execute(
    host: ConversationHost,
    conversation: Conversation,
    command: Command,
  ): Promise<Underway<unknown>> {
    if (command.kind === 'post') return this.admission.take(host, conversation, command.posting);
    if (command.kind !== 'erase')
      return stored(conversation, await runDirectCommand(conversation, command, this.store));
    await host.unload();
    // Should the erasure fail, the turn is still in the database, and is carried on.
    host.needsReload = true;
    // Every one-turn conversation is erased, and the audit chain would grow by a record for each.
    const record = isOneTurn(host.id)
      ? undefined
      : this.audit.append({ kind: 'erasure', conversation_id: host.id });
    await this.store.erase(host.id, conversation.ownership.fence, record);
    host.needsReload = false;
    this.feed.committed(host.id);
    // The lease's row holds the conversation's id, so an erasure must remove that too.
    await host.release();
    return { result: Promise.resolve() };
  }
}

function stored<T>({ journal }: Conversation, result: T): Underway<T | Unavailable> {
  return { result: journal.drained().then((ok) => (ok ? result : STORAGE_FAILED)) };
}
