import type { Seen } from '../inbound-event';
import type { BubbleKind } from '../log/log-events';
import type { ReflexLane } from '../reflex-lane';
import type { ConversationState } from '../state/conversation-state';
import type { History } from '../state/history';
import type { Journal } from '../state/journal';
import { isQuestion } from './bubbles/question';

/** Everything that one conversation says, and which of it the person can have seen. */
export class Speech {
  private bubblesStored: number;

  constructor(
    private readonly state: ConversationState,
    private readonly journal: Journal,
    private readonly history: History,
    private readonly lane: ReflexLane,
  ) {
    this.bubblesStored = state.bubblesSent;
  }

  /** Puts a bubble in the log. @returns its id. */
  say(kind: BubbleKind, text: string, turnId: string | null, heard = true): string {
    const id = `b_${++this.state.bubblesSent}`;
    this.journal.append({ type: 'bubble', bubble_id: id, turn_id: turnId, text, kind });
    if (kind === 'reflex') return id;
    this.history.add({ kind: 'bubble', turnId, id, text, heard });
    if (turnId !== null) this.lane.step({ type: 'bubble_sent', question: isQuestion(text) });
    return id;
  }

  /** The first `count` bubbles have been committed. */
  markStored(count: number): void {
    this.bubblesStored = count;
  }

  wasSeen(bubbleId: string, seen: Seen | undefined): boolean {
    const numberOf = (id: string | null): number => Number(id?.slice('b_'.length) ?? 0);
    if (!seen) return numberOf(bubbleId) <= this.bubblesStored;
    return numberOf(bubbleId) <= numberOf(seen.through) && !seen.except.includes(bubbleId);
  }
}
