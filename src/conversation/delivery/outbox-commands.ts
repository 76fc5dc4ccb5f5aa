import { parseStored } from '../../runtime/stored-json';
import type { ConversationStore } from '../../store/conversation-store';
import type { Conversation } from '../conversation';
import type { Outbox } from './outbox';
import type { Collected, Collection, NextBubble, OutgoingBubble, SendResult } from './outgoing';
import { speedOf } from './speed';

/** What a channel's side asks of a conversation's outbox, from any instance. `cursor` is the bubble's. */
export type OutboxCommand =
  | { readonly op: 'take'; readonly connectedSince: number }
  | { readonly op: 'settle'; readonly bubbleId: string; readonly cursor: number; readonly result: SendResult }
  | { readonly op: 'confirm'; readonly bubbleId: string; readonly cursor: number }
  | { readonly op: 'offline' }
  | ({ readonly op: 'collect' } & Collection);

export interface OutboxResults {
  take: NextBubble;
  settle: null;
  confirm: null;
  offline: null;
  /** Null if the conversation has been erased. */
  collect: Collected | null;
}

export async function runOutboxCommand(
  conversation: Conversation,
  command: OutboxCommand,
  store: ConversationStore,
): Promise<OutboxResults[OutboxCommand['op']]> {
  const { output, state, journal, clock } = conversation;
  const { outbox } = output;
  if (!outbox) return null;
  let result: NextBubble | Collected = null;
  if (command.op === 'take') {
    const next = outbox.take(command.connectedSince);
    const approvalId = approvalAskedBy(conversation, outbox);
    result = next && {
      ...next,
      group: state.group ?? false,
      ...(approvalId && { approvalId, buttons: buttonsIn(conversation) }),
    };
  } else if (command.op === 'collect') result = await collect(conversation, outbox, command, store);
  else if (command.op === 'settle') outbox.settle(command.bubbleId, command.cursor, command.result);
  else if (command.op === 'offline') outbox.offlineSince ??= clock.now();
  else if (await store.hasRow(command.cursor)) {
    outbox.confirm(command.bubbleId);
    void journal.committed();
  }
  conversation.turn?.refresh();
  return result;
}

/** The `confirm` whose question is being sent. Of a question in several parts, only the last may carry buttons. */
function approvalAskedBy({ turn }: Conversation, { sending }: Outbox): string | undefined {
  const pending = turn?.approvals.pending;
  const asks =
    pending?.policy === 'confirm' && pending.bubbleId === sending?.id && sending.parts.length === 1;
  return asks ? pending.id : undefined;
}

function buttonsIn(conversation: Conversation): OutgoingBubble['buttons'] {
  const sentences = conversation.sentences(conversation.turn?.handoff.speaker);
  return { yes: sentences.say('button_yes'), no: sentences.say('button_no') };
}

/** The texts are kept in the commit that takes them, so that a repeat gets the same and no other request does. */
async function collect(
  conversation: Conversation,
  outbox: Outbox,
  collection: Collection,
  store: ConversationStore,
): Promise<Collected | null> {
  const { answers, takesNone } = collection;
  if (answers && !(await store.hasRow(answers.cursor))) return null;
  const kept = answers?.id === undefined ? undefined : await outbox.pending.collectedFor(answers.id);
  const about = {
    group: conversation.state.group ?? false,
    asks: Boolean(conversation.turn?.approvals.pending),
    profile: conversation.profile.name,
    speed: answers?.speaker === undefined ? undefined : speedOf(conversation.state, answers.speaker),
  };
  if (kept !== undefined) {
    const texts = parseStored(kept);
    return { ...about, texts: Array.isArray(texts) ? texts.map(String) : [], repeat: true };
  }
  const texts = takesNone ? [] : outbox.collect(collection);
  if (answers?.id !== undefined) outbox.pending.keepCollected(answers.id, texts);
  return { ...about, texts };
}
