import { type HistoryEntry, startOfTurn } from '../../reasoner/deliberation';
import type { Handoff } from '../../reflex';
import type { SkillResult } from '../../skills/skill';

/** Past either, the history is cut to half. One large cut keeps the model's prompt cache, where many small ones would not. */
const MAX_HISTORY_CHARS = 48_000;
const MAX_HISTORY_ENTRIES = 240;

interface CutOff {
  /** How much of a bubble was heard, if not all of it was. */
  readonly heardChars?: number;
}

type Bubble = Extract<HistoryEntry, { kind: 'bubble' }>;

/** What the model is told of the conversation: only what was really said, and each call with its one result. */
export class History {
  private grown = false;
  /** Each entry's length as JSON, when it was first measured. */
  private readonly sizes = new WeakMap<HistoryEntry, number>();

  constructor(private entries: HistoryEntry[]) {}

  get all(): readonly HistoryEntry[] {
    return this.entries;
  }

  /** Talk that the group has had since the turn began is left out: it is no part of this speaker's request. */
  forTurn(turnId: string): HistoryEntry[] {
    const start = startOfTurn(this.entries, turnId);
    return this.entries
      .filter((entry, index) => index < start || entry.turnId !== null || entry.kind !== 'message')
      .map(asHeard);
  }

  /** The turn's bubbles that the person has had, as one text. */
  saidIn(turnId: string): string {
    return this.entries
      .flatMap((entry) =>
        entry.kind === 'bubble' && entry.turnId === turnId && entry.heard ? entry.text : [],
      )
      .join(' ');
  }

  add(entry: HistoryEntry): void {
    this.entries.push(entry);
    this.grown = true;
  }

  addMessages(turnId: string, messages: Handoff['messages']): void {
    for (const { speaker, speaker_name: name, text, reply_to: replyTo, attachments } of messages)
      this.add({ kind: 'message', turnId, speaker, name, text, replyTo, attachments });
  }

  /** What has been said since that bubble, by staff or in other turns than its own. */
  saidByOthersSince(bubbleId: string): string[] {
    const bubble = this.bubble(bubbleId);
    const later = bubble ? this.entries.slice(this.entries.indexOf(bubble)) : [];
    return later.flatMap((entry) =>
      entry.kind === 'bubble' && entry.turnId !== bubble?.turnId ? entry.text : [],
    );
  }

  bubble(id: string): Bubble | undefined {
    return this.entries.findLast((entry): entry is Bubble => entry.kind === 'bubble' && entry.id === id);
  }

  /** A confirmation can come late, after an interruption or after the turn. */
  markHeard(bubbleId: string, heard = true): void {
    const bubble = this.bubble(bubbleId);
    if (!bubble) return;
    bubble.heard = heard;
    delete bubble.showsAt;
  }

  markCutOff(bubbleId: string, heardChars: number): void {
    const bubble = this.bubble(bubbleId);
    if (bubble) Object.assign(bubble, { heard: false }, { heardChars } satisfies CutOff);
  }

  markOnItsWay(bubbleId: string, showsAt: number | null): void {
    const bubble = this.bubble(bubbleId);
    if (bubble && !bubble.heard) bubble.showsAt ??= showsAt;
  }

  markDueHeard(now: number): void {
    for (const entry of this.entries) {
      if (entry.kind === 'bubble' && (entry.showsAt ?? Infinity) <= now) this.markHeard(entry.id);
    }
  }

  get hasBubbleDue(): boolean {
    return this.entries.some((entry) => entry.kind === 'bubble' && typeof entry.showsAt === 'number');
  }

  markCancelled(turnId: string): void {
    for (const entry of this.entries) {
      if (entry.kind === 'message' && entry.turnId === turnId) entry.cancelled = true;
    }
  }

  addReactions(turnId: string, reactions: readonly string[]): void {
    const last = this.entries.findLast((entry) => entry.kind === 'message' && entry.turnId === turnId);
    if (last?.kind !== 'message' || reactions.length === 0) return;
    last.reactions = reactions;
  }

  replaceResult(callId: string, result: SkillResult): void {
    for (const call of this.entries.flatMap((entry) => (entry.kind === 'calls' ? entry.calls : []))) {
      if (call.id === callId) call.result = result;
    }
  }

  remove(matches: (entry: HistoryEntry) => boolean): void {
    this.entries = this.entries.filter((entry) => !matches(entry));
  }

  /** Cuts it to its bounds. @returns what is to be stored. */
  trimmed(): HistoryEntry[] {
    const over = (share: number): boolean =>
      this.chars() > share * MAX_HISTORY_CHARS || this.entries.length > share * MAX_HISTORY_ENTRIES;
    if (this.grown && over(1)) while (over(0.5) && this.dropOldest());
    this.grown = false;
    return this.entries;
  }

  private chars(): number {
    return this.entries.reduce((sum, entry) => {
      const size = this.sizes.get(entry) ?? JSON.stringify(entry).length;
      this.sizes.set(entry, size);
      return sum + size;
    }, 0);
  }

  /** Drops one whole exchange. The last two are kept whatever their size, or "and the next one?" means nothing. */
  private dropOldest(): boolean {
    const latestFirst = [...new Set(this.entries.flatMap(({ turnId }) => turnId ?? []).reverse())];
    const kept = latestFirst.slice(0, this.chars() > 2 * MAX_HISTORY_CHARS ? 1 : 2);
    const oldest = this.entries.find(({ turnId }) => turnId === null || !kept.includes(turnId));
    if (!oldest || (oldest.turnId === null && oldest === this.entries.at(-1))) return false;
    this.entries = this.entries.filter((entry) =>
      oldest.turnId ? entry.turnId !== oldest.turnId : entry !== oldest,
    );
    return true;
  }
}

/** A bubble that was cut off counts for as much of it as was heard. */
function asHeard(entry: HistoryEntry & CutOff): HistoryEntry {
  if (entry.kind !== 'bubble' || entry.heard || !entry.heardChars) return entry;
  return { ...entry, text: entry.text.slice(0, entry.heardChars).trimEnd(), heard: true };
}
