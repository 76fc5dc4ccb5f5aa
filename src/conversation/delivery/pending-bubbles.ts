import type { Log } from '../../runtime/log';
import { AMOUNT, TEXT, listOf, nullable, optional, withFields } from '../../runtime/shape';
import { parseStored } from '../../runtime/stored-json';
import type { EventRow } from '../../store/commit';
import type { OutboxStore } from '../../store/outbox-store';
import type { Journal } from '../state/journal';
import type { OutgoingBubble } from './outgoing';
import type { Write } from '../../store/database';
import type { Tables } from '../../store/tables';

const MAX_WAITING_BUBBLES = 500;

/** A row of the `outbox` table, so its shape is part of the storage format. */
export interface PendingBubble extends Pick<OutgoingBubble, 'id' | 'kind' | 'role' | 'author' | 'at'> {
  readonly turnId: string | null;
  /** Whose turn it belongs to. */
  readonly speaker?: string;
  /** 0 until it is committed. */
  cursor: number;
  /** What is left to send. */
  readonly parts: string[];
  /** A send is under way. */
  sending?: boolean;
  /** It was called off during that send. */
  withdrawn?: boolean;
  /** An earlier part may not have been shown. */
  incomplete?: boolean;
  /** Its turn has ended, and its speaker has said "hold on". */
  heldUntil?: number;
  /** What its turn has done, to be told if a stop drops the bubble. */
  report?: string;
  /** It was handed over, but the person cut it off. It goes again only if they ask for more. */
  cutOff?: boolean;
}

export const PENDING_BUBBLE = withFields({
  id: TEXT,
  kind: TEXT,
  at: AMOUNT,
  turnId: nullable(TEXT),
  cursor: AMOUNT,
  parts: listOf(TEXT),
  report: optional(TEXT),
});

export const bubbleNumber = (bubbleId: string): number => Number(bubbleId.slice('b_'.length));

/** One conversation's unsent bubbles, in order. Each change joins the conversation's next commit. */
export class PendingBubbles {
  all: readonly PendingBubble[];

  constructor(
    private readonly conversationId: string,
    private readonly store: OutboxStore,
    private readonly journal: Journal,
    private readonly log: Log,
    rows: readonly Tables['outbox'][],
  ) {
    const sound = rows.flatMap(({ bubble_id, data }) => {
      const bubble = parseStored(data) as PendingBubble;
      if (PENDING_BUBBLE(bubble) && bubble.id === bubble_id && bubble.parts.length > 0) return bubble;
      this.log.warn({ bubble: bubble_id }, 'A bubble in the outbox was damaged, and is dropped');
      this.write(this.store.remove(this.conversationId, bubble_id));
      return [];
    });
    this.all = sound.sort(inOrder);
  }

  find(bubbleId: string): PendingBubble | undefined {
    return this.all.find(({ id }) => id === bubbleId);
  }

  /** @param row the log's row that gives it its cursor, in the same commit. */
  add(bubble: PendingBubble, row?: EventRow): void {
    this.all = [...this.all, bubble].sort(inOrder);
    this.save(bubble, row);
    const oldest = this.all.length > MAX_WAITING_BUBBLES && this.all.find(({ sending }) => !sending);
    if (!oldest) return;
    this.log.warn({ bubble: oldest.id }, 'Too many bubbles wait in the outbox, and the oldest is dropped');
    this.remove((other) => other === oldest);
  }

  save(bubble: PendingBubble, row?: EventRow): void {
    const snapshot = structuredClone(bubble);
    this.write(
      this.store.put(this.conversationId, bubble.id, () => {
        if (row) bubble.cursor = row.cursor;
        return JSON.stringify({ ...snapshot, cursor: bubble.cursor });
      }),
    );
  }

  remove(matches: (bubble: PendingBubble) => boolean): PendingBubble[] {
    const removed = this.all.filter(matches);
    this.all = this.all.filter((bubble) => !removed.includes(bubble));
    for (const { id } of removed) this.write(this.store.remove(this.conversationId, id));
    return removed;
  }

  /** What was handed over in answer to that message, as JSON. */
  async collectedFor(messageId: string): Promise<string | undefined> {
    await this.journal.drained();
    return this.store.collected(this.conversationId, messageId);
  }

  keepCollected(messageId: string, texts: readonly string[]): void {
    this.write(this.store.keepCollected(this.conversationId, messageId, texts));
  }

  private write(write: Write): void {
    this.journal.include(write);
    void this.journal.committed();
  }
}

const inOrder = (a: PendingBubble, b: PendingBubble): number => bubbleNumber(a.id) - bubbleNumber(b.id);
