import type { HistoryEntry } from '../../reasoner/deliberation';
import { openTasks } from '../../reflex/state';
import type { Conversation } from '../conversation';
import { bubbleNumber } from '../delivery/pending-bubbles';

/** The start of a conversation's log that is past its retention, in the terms that the conversation's state uses. */
export interface Expired {
  /** The cursor of the last expired row. */
  readonly cursor: number;
  /** The sequence number of the last expired receipt. A turn's id has the sequence number of its first message. */
  readonly sequence: number;
  /** The number of the last expired bubble. */
  readonly bubble: number;
  readonly reflections: readonly string[];
}

export interface Forgotten {
  /** When the oldest open turn began, if there is one. The log has to be kept from there. */
  readonly openSince: number | null;
}

const turnNumber = (turnId: string): number => Number(turnId.slice('t_'.length));

/** Takes out of the conversation's state what came from those rows. A turn is removed whole, unless it is open. */
export function forget(conversation: Conversation, expired: Expired): Forgotten {
  const { state, history, lane } = conversation;
  const reflex = lane.controller.toJSON();
  const tasks = openTasks(reflex);
  const sequences = latestSequences(history.trimmed(), reflex.sequence);
  const isOld = (entry: HistoryEntry): boolean => {
    const { turnId } = entry;
    if (turnId !== null)
      return turnNumber(turnId) <= expired.sequence && !tasks.some((task) => task.turnId === turnId);
    if (entry.kind === 'bubble') return bubbleNumber(entry.id) <= expired.bubble;
    if (entry.kind === 'note') return (entry.sequence ?? 0) <= expired.sequence;
    return entry.kind === 'message' && (sequences.get(entry) ?? 0) <= expired.sequence;
  };
  history.remove(isOld);
  conversation.output.pending.remove(
    ({ id, turnId }) => bubbleNumber(id) <= expired.bubble && !tasks.some((task) => task.turnId === turnId),
  );
  for (const response of state.responses ?? [])
    response.sent = response.sent.filter(({ id }) => bubbleNumber(id) > expired.bubble);
  state.reflections = state.reflections.filter((text) => !expired.reflections.includes(text));
  conversation.storage.codec.writeWholeNext();
  void conversation.journal.committed();
  return { openSince: tasks.length > 0 ? Math.min(...tasks.map(({ since }) => since)) : null };
}

/** Storage format 1 kept no sequence number with overheard talk. It gets the latest that its place allows. */
function latestSequences(entries: readonly HistoryEntry[], last: number): Map<HistoryEntry, number> {
  const sequences = new Map<HistoryEntry, number>();
  let next = last + 1;
  for (const entry of entries.toReversed()) {
    if (entry.kind !== 'message') continue;
    next = entry.turnId === null ? (entry.sequence ?? next - 1) : turnNumber(entry.turnId);
    sequences.set(entry, next);
  }
  return sequences;
}
