import { randomUUID } from 'node:crypto';
import type { ApprovalAnswer } from '../authority/approval';
import type * as Wire from '../client/wire';
import type { Handoff } from '../reflex';
import type { ConversationStore } from '../store/conversation-store';
import { type BrowserToken, saveToken } from '../store/token-store';
import { approvalView } from './turn/approval-view';
import type { Conversation } from './conversation';
import type { ApprovalView, HandledBy } from './log/log-events';
import type { InboundEvent } from './inbound-event';
import { type Expired, forget } from './retention/forget';
import { type OutboxCommand, runOutboxCommand } from './delivery/outbox-commands';
import { type ResponseCommand, runResponseCommand } from './delivery/responses';
import { noteSpeaker, noteToken } from './state/audience';
import { type Announcement, announce } from './delivery/announce';
import type { Heard } from './delivery/echoes';

/** All that can be asked of a conversation. Plain data, so that it can be passed to the instance that owns it. */
export type Command =
  // The key `posting` is stored in the cluster's inbox, where another release may read it.
  { readonly kind: 'post'; readonly posting: InboundEvent } | { readonly kind: 'erase' } | DirectCommand;

/** A command that does not go through the reflex lane. */
export type DirectCommand =
  | { readonly kind: 'view'; readonly speaker?: string }
  | { readonly kind: 'flush' }
  | ({ readonly kind: 'approval'; readonly approvalId: string } & ApprovalAnswer)
  | { readonly kind: 'reflection'; readonly text: string; readonly about?: number; readonly source?: 'peer' }
  | { readonly kind: 'forget'; readonly expired: Expired }
  | ({ readonly kind: 'outbox' } & OutboxCommand)
  | { readonly kind: 'token'; readonly token: BrowserToken }
  | ({ readonly kind: 'response' } & ResponseCommand)
  | ({ readonly kind: 'announce' } & Announcement)
  | { readonly kind: 'handover'; readonly to: HandledBy }
  | { readonly kind: 'echo'; readonly heard: Heard }
  | { readonly kind: 'overhear'; readonly speaker: string; readonly text: string };

export interface ConversationView extends Wire.ConversationView {
  readonly handoff: Handoff | null;
}

export type ApprovalResult =
  | { readonly kind: 'answered'; readonly approval: ApprovalView }
  | { readonly kind: 'forbidden'; readonly policy: ApprovalView['policy'] }
  | { readonly kind: 'not_pending' | 'not_found' };

export async function runDirectCommand(
  conversation: Conversation,
  command: DirectCommand,
  store: ConversationStore,
): Promise<unknown> {
  switch (command.kind) {
    case 'view':
      return view(conversation, command.speaker);
    case 'flush':
      if (conversation.turn) void conversation.journal.committed();
      return undefined;
    case 'approval':
      return (
        answer(conversation, command) ?? {
          kind: (await store.hasApproval(conversation.id, command.approvalId)) ? 'not_pending' : 'not_found',
        }
      );
    case 'reflection': {
      const { text, about, source } = command;
      const erased = about !== undefined && !(await store.hasRow(about));
      if (!erased) conversation.addReflection(text, source);
      return undefined;
    }
    case 'forget':
      return (await store.hasRow(command.expired.cursor)) ? forget(conversation, command.expired) : undefined;
    case 'outbox':
      return runOutboxCommand(conversation, command, store);
    case 'token': {
      const { state, turn, turns, journal, clock } = conversation;
      noteSpeaker(state, conversation.history, command.token.speaker);
      noteToken(state, command.token.speaker);
      const firstToken = (state.firstToken ??= {
        bubblesSent: state.bubblesSent,
        openTurn: turn?.id ?? null,
        ...(turns.aside.length > 0 && { asideTurns: turns.aside.map(({ id }) => id) }),
      });
      journal.include(saveToken({ ...command.token, firstToken }, clock.now()));
      void journal.committed();
      return undefined;
    }
    case 'response':
      return runResponseCommand(conversation, command);
    case 'announce':
      return announce(conversation, command, store);
    case 'handover':
      conversation.handOver(command.to);
      return undefined;
    case 'echo':
      return conversation.output.judgeEcho(command.heard);
    case 'overhear':
      noteSpeaker(conversation.state, conversation.history, command.speaker);
      conversation.journal.append({
        type: 'message',
        id: randomUUID(),
        speaker: command.speaker,
        text: command.text,
      });
      return undefined;
  }
}

function view(conversation: Conversation, speaker: string | undefined): ConversationView {
  const { id, turn, turns, lane, state } = conversation;
  const { handoff, withStaff } = lane.controller;
  const asking = [turn, ...turns.aside].find((each) => each?.approvals.pending);
  return {
    id,
    state: (turn ?? asking ?? turns.aside[0])?.state ?? 'idle',
    handled_by: withStaff ? 'staff' : 'agent',
    group: state.group ?? false,
    ...conversation.locale(speaker),
    profile: conversation.profile.name ?? null,
    handoff,
    pending_approval: asking?.approvals.pending
      ? approvalView(asking.approvals.pending, asking.handoff)
      : null,
  };
}

/** Undefined if that approval is not pending. */
function answer(
  { turns }: Conversation,
  given: ApprovalAnswer & { approvalId: string },
): ApprovalResult | undefined {
  const turn = turns.all.find(({ approvals }) => approvals.pending?.id === given.approvalId);
  const pending = turn?.approvals.pending;
  if (!pending) return undefined;
  if (!turn.approvals.decide(given)) return { kind: 'forbidden', policy: pending.policy };
  return { kind: 'answered', approval: approvalView(pending, turn.handoff) };
}
