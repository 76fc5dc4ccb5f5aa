import { Injectable } from '@nestjs/common';
import type { Sentences, Wording } from '../../config/sentences';
import { sentencesOf } from '../agent/profile';
import { Profiles } from '../agent/profiles';
import type { ApprovalAnswer } from '../authority/approval';
import { Clock } from '../runtime/clock';
import type { Write } from '../store/database';
import type { BrowserToken } from '../store/token-store';
import { Arrivals } from './admission/arrivals';
import { EventReader, isCancelOrPause, meaningOf } from './admission/event-reader';
import type { ApprovalResult, Command, ConversationView } from './commands';
import type { Announced, Announcement } from './delivery/announce';
import type { Heard, Verdict } from './delivery/echoes';
import type { OutboxCommand, OutboxResults } from './delivery/outbox-commands';
import type { Pulled, ResponseCommand } from './delivery/responses';
import { CommandRunner } from './hosting/command-runner';
import { ConversationHosts } from './hosting/conversation-hosts';
import { KeptStops } from './hosting/kept-stops';
import type { PostResult, InboundEvent, Unavailable } from './inbound-event';
import type { HandledBy } from './log/log-events';
import type { Expired, Forgotten } from './retention/forget';
import { blankState } from './state/conversation-state';

export type { ConversationView } from './commands';

/** Only a stalled database lets a mailbox grow. Past this, it takes nothing but controls. */
const MAX_MAILBOX_EVENTS = 4096;

/**
 * The one way into a conversation, for every transport and on any instance. `LogFeed` and the outbox are the ways out.
 * Each method resolves once what it changed is committed.
 */
@Injectable()
export class Conversations {
  constructor(
    private readonly profiles: Profiles,
    private readonly hosts: ConversationHosts,
    private readonly runner: CommandRunner,
    private readonly arrivals: Arrivals,
    private readonly keptStops: KeptStops,
    private readonly reader: EventReader,
    private readonly clock: Clock,
  ) {}

  /** Resolves with the reflex lane's answer. */
  async post(id: string, event: InboundEvent): Promise<PostResult> {
    const arrivedAt = this.clock.now();
    const host = this.hosts.find(id);
    const meaning = (): string =>
      meaningOf(this.reader.toReflexEvent(host?.conversation?.state ?? blankState(), event));
    if ((host?.mailbox.size ?? 0) >= MAX_MAILBOX_EVENTS && meaning() === 'message')
      return { kind: 'unavailable', reason: 'backlog' };

    const command = { kind: 'post', posting: event } as const;
    const waits = this.arrivals.crowded && !host?.conversation?.turn && meaning() === 'message';
    const result = await (waits
      ? this.arrivals.wait(id, () => this.ask<PostResult>(id, command))
      : this.ask<PostResult>(id, command));
    if (result.kind === 'unavailable' && isCancelOrPause(meaning()))
      this.keptStops.keep(id, event, arrivedAt);
    return result;
  }

  /** @param speaker whose `language` it is to show. */
  view(id: string, speaker?: string): Promise<ConversationView | Unavailable> {
    return this.ask(id, { kind: 'view', speaker });
  }

  /** The fixed sentences in a speaker's language, for text that is not logged. If unavailable, the deployment's. */
  async sentencesFor(id: string, speaker: string | undefined): Promise<Sentences> {
    const view = await this.view(id, speaker);
    if ('kind' in view) return sentencesOf(this.profiles.base);
    return sentencesOf(this.profiles.get(view.profile ?? undefined), view.language);
  }

  /** A turn's progress is stored with its next event. This stores it now, for someone who is watching. */
  flush(id: string): Promise<undefined | Unavailable> {
    return this.ask(id, { kind: 'flush' });
  }

  answerApproval(
    id: string,
    approvalId: string,
    answer: ApprovalAnswer,
  ): Promise<ApprovalResult | Unavailable> {
    return this.ask(id, { kind: 'approval', approvalId, ...answer });
  }

  /** Says something that no turn wrote. The models are told of it. */
  announce(id: string, announcement: Announcement): Promise<Announced | Unavailable> {
    return this.ask(id, { kind: 'announce', ...announcement });
  }

  handOver(id: string, to: HandledBy): Promise<undefined | Unavailable> {
    return this.ask(id, { kind: 'handover', to });
  }

  /**
   * Advice for the next prompt. It delays nothing, and changes nothing that Authority allows.
   * @param origin `about` is the cursor of an event that it reflects on. If that has been erased, nothing is stored.
   */
  addReflection(
    id: string,
    text: string,
    origin?: { about?: number; source?: 'peer' },
  ): Promise<undefined | Unavailable> {
    return this.ask(id, { kind: 'reflection', text, ...origin });
  }

  /** Logs a line that is not for the agent to answer. It gets no receipt and starts no turn. */
  overhear(id: string, speaker: string, text: string): Promise<undefined | Unavailable> {
    return this.ask(id, { kind: 'overhear', speaker, text });
  }

  /** For a transport that has to know an echo before it posts. Others set `mayBeEcho`. */
  judgeEcho(id: string, heard: Heard): Promise<Verdict | Unavailable> {
    return this.ask(id, { kind: 'echo', heard });
  }

  /** In the mailbox, so that it is stored wholly before an erasure or after it. */
  addToken(token: BrowserToken): Promise<undefined | Unavailable> {
    return this.ask(token.conversationId, { kind: 'token', token });
  }

  /** For channels. */
  outbox<C extends OutboxCommand>(id: string, command: C): Promise<OutboxResults[C['op']] | Unavailable> {
    return this.ask(id, { kind: 'outbox', ...command });
  }

  /** For a request that waits for its answer. */
  response(id: string, command: ResponseCommand): Promise<Pulled | Unavailable> {
    return this.ask(id, { kind: 'response', ...command });
  }

  /** Whether a turn on this instance waits for its channel, and has not been told that the channel is offline. */
  awaitsChannel(id: string): boolean {
    const { turn, output } = this.hosts.find(id)?.conversation ?? {};
    return Boolean(turn && output?.pending.all.length && output.outbox?.offlineSince === undefined);
  }

  /** Takes what has expired out of the history. Undefined if the conversation has been erased since it was found. */
  forget(id: string, expired: Expired): Promise<Forgotten | undefined | Unavailable> {
    return this.ask(id, { kind: 'forget', expired });
  }

  /** Its turn is fenced first, so that no late result brings the conversation back. */
  erase(id: string): Promise<undefined | Unavailable> {
    return this.ask(id, { kind: 'erase' });
  }

  /**
   * A notice outside any turn, such as a reminder. `write` is stored with it, or neither is. A write cannot be
   * passed on, so this is unavailable on all but the instance that owns the conversation.
   * @param speaker whose language it is to be worded in.
   */
  notify(
    id: string,
    text: string | Wording,
    write?: Write,
    speaker?: string,
  ): Promise<undefined | Unavailable> {
    return this.runner.change(this.hosts.get(id), (conversation) => {
      if (write) conversation.journal.include(write);
      conversation.output.say(
        'notice',
        typeof text === 'string' ? text : text(conversation.sentences(speaker)),
        null,
      );
      return undefined;
    });
  }

  private ask<Result>(id: string, command: Command): Promise<Result> {
    this.arrivals.release(id);
    return this.runner.ask(this.hosts.get(id), command) as Promise<Result>;
  }
}
