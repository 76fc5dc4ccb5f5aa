import { Injectable } from '@nestjs/common';
import { AuditChain } from '../authority/audit-chain';
import type { Handoff } from '../reflex';
import { ConversationStore } from '../store/conversation-store';
import type { Write } from '../store/database';
import { approvalView } from './approval-view';
import type { Conversation } from './conversation';
import type { ApprovalView, OpenTurnState } from './log-events';
import { type PostResult, type Posting, STORAGE_FAILED, type Unavailable } from './posting';
import { Residents } from './residents';

/** Only a stalled database lets a mailbox grow. Past this, it takes nothing but typed control events. */
const MAX_MAILBOX_EVENTS = 4096;

export interface ConversationView {
  readonly id: string;
  readonly state: OpenTurnState | 'idle';
  readonly group: boolean;
  readonly timezone: string;
  readonly language: string;
  readonly handoff: Handoff | null;
  readonly pending_approval: ApprovalView | null;
}

export interface ApprovalAnswer {
  readonly approve: boolean;
  readonly speaker: string;
  readonly admin: boolean;
}

export type ApprovalResult =
  | { readonly kind: 'answered'; readonly approval: ApprovalView }
  | { readonly kind: 'forbidden'; readonly policy: ApprovalView['policy'] }
  | { readonly kind: 'not_pending' | 'not_found' }
  | Unavailable;

/** The one way into a conversation, for every transport. `LogFeed` is the one way out. */
@Injectable()
export class Conversations {
  constructor(
    private readonly residents: Residents,
    private readonly store: ConversationStore,
    private readonly audit: AuditChain,
  ) {}

  /** Resolves with the reflex lane's answer, once the event is committed. */
  post(id: string, posting: Posting): Promise<PostResult> {
    const resident = this.residents.get(id);
    const backlog = posting.type === 'message' && resident.mailbox.size >= MAX_MAILBOX_EVENTS;
    return backlog ? Promise.resolve({ kind: 'unavailable', reason: 'backlog' }) : resident.post(posting);
  }

  view(id: string): Promise<ConversationView | Unavailable> {
    return this.residents.get(id).use((conversation) => {
      const { turn, lane, memory } = conversation;
      const { handoff } = lane.controller;
      const pending = turn?.approvals.pending;
      return {
        id,
        state: turn?.state ?? 'idle',
        group: memory.group ?? false,
        ...conversation.locale(),
        handoff,
        pending_approval: pending && handoff ? approvalView(pending, handoff) : null,
      };
    });
  }

  answerApproval(
    id: string,
    approvalId: string,
    { approve, ...who }: ApprovalAnswer,
  ): Promise<ApprovalResult> {
    return this.change(id, async ({ turn, lane }): Promise<ApprovalResult> => {
      const pending = turn?.approvals.pending;
      const { handoff } = lane.controller;
      if (pending?.id !== approvalId || !turn || !handoff) {
        return { kind: (await this.store.hasApproval(id, approvalId)) ? 'not_pending' : 'not_found' };
      }
      if (!turn.approvals.decide(approve, who)) return { kind: 'forbidden', policy: pending.policy };
      return { kind: 'answered', approval: approvalView(pending, handoff) };
    });
  }

  /** A notice outside any turn, such as a reminder. `write` is stored with it, or neither is. */
  notify(id: string, text: string, write?: Write): Promise<undefined | Unavailable> {
    return this.change(id, (conversation) => {
      if (write) conversation.journal.include(write);
      conversation.say('notice', text, null);
      return undefined;
    });
  }

  /** Advice for the next prompt. It delays nothing, and changes nothing that Authority allows. */
  addReflection(id: string, text: string): Promise<undefined | Unavailable> {
    return this.change(id, (conversation) => {
      conversation.addReflection(text);
      return undefined;
    });
  }

  /** Its turn is fenced first, so that no late result brings the conversation back. */
  erase(id: string): Promise<undefined | Unavailable> {
    const resident = this.residents.get(id);
    return resident.mailbox.run(async () => {
      await resident.vacate();
      const record = this.audit.append({ kind: 'erasure', conversation_id: id });
      return this.store.erase(id, record).then(
        () => undefined,
        () => STORAGE_FAILED,
      );
    });
  }

  /** Gives the job's result once whatever it put in the journal is stored. */
  private async change<T>(
    id: string,
    job: (conversation: Conversation) => T | Promise<T>,
  ): Promise<T | Unavailable> {
    const outcome = await this.residents.get(id).use(async (conversation) => ({
      result: await job(conversation),
      stored: conversation.journal.drained(),
    }));
    if (!('result' in outcome)) return outcome;
    return (await outcome.stored) ? outcome.result : STORAGE_FAILED;
  }
}
