import { keptAnswer } from '../../store/commit';
import type { ConversationStore } from '../../store/conversation-store';
import { parseStored } from '../../runtime/stored-json';
import type { TurnContext } from '../turn/turn-context';

/** A bubble that no turn wrote: in the agent's name or, with an `author`, in a member of staff's. */
export interface Announcement {
  /** A repeat of an id says nothing more. */
  readonly id: string;
  readonly text: string;
  readonly author?: string;
}

export interface Announced {
  readonly kind: 'said' | 'repeat';
  readonly bubbleId: string;
}

export async function announce(
  { id: conversationId, journal, output }: TurnContext,
  { id, text, author }: Announcement,
  store: ConversationStore,
): Promise<Announced> {
  // Not the bare id, which a person's message may have too.
  const key = ['bubble', id];
  await journal.drained();
  const earlier = parseStored((await store.answerTo(conversationId, key)) ?? '') as Announced | undefined;
  if (earlier) return { kind: 'repeat', bubbleId: earlier.bubbleId };
  const answer = (bubbleId: string): ReturnType<typeof keptAnswer> => keptAnswer(key, { bubbleId });
  return { kind: 'said', bubbleId: output.say('notice', text, null, { author, answer }) };
}
