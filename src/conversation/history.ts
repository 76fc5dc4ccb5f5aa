import type { HistoryEntry } from '../reasoner/deliberation';
import type { SkillResult } from '../skills/skill';

/** Past either, the history is cut to half. One large cut keeps the model's prompt cache, where many small ones would not. */
const MAX_HISTORY_CHARS = 48_000;
const MAX_HISTORY_ENTRIES = 240;

/** What the model is told of the conversation: only what was really said, and each call with its one result. */
export class History {
  private changed = false;

  constructor(private entries: HistoryEntry[]) {}

  /** Talk that the group has had since the turn began is left out: it is no part of this speaker's request. */
  forTurn(turnId: string): HistoryEntry[] {
    const start = this.entries.findIndex((entry) => entry.turnId === turnId);
    return this.entries.filter(
      (entry, index) => index < start || entry.turnId !== null || entry.kind !== 'message',
    );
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
    this.changed = true;
  }

  /** A confirmation can come late, after an interruption or after the turn. */
  markHeard(bubbleId: string): void {
    for (const entry of this.entries) {
      if (entry.kind === 'bubble' && entry.id === bubbleId) entry.heard = true;
    }
    this.changed = true;
  }

  markCancelled(turnId: string): void {
    for (const entry of this.entries) {
      if (entry.kind === 'message' && entry.turnId === turnId) entry.cancelled = true;
    }
    this.changed = true;
  }

  addReactions(turnId: string, reactions: readonly string[]): void {
    const last = this.entries.findLast((entry) => entry.kind === 'message' && entry.turnId === turnId);
    if (last?.kind !== 'message' || reactions.length === 0) return;
    last.reactions = reactions;
    this.changed = true;
  }

  replaceResult(callId: string, result: SkillResult): void {
    for (const call of this.entries.flatMap((entry) => (entry.kind === 'calls' ? entry.calls : []))) {
      if (call.id === callId) call.result = result;
    }
    this.changed = true;
  }

  /** As JSON, if it has changed since the last time. */
  takeChanges(): string | undefined {
    if (!this.changed) return undefined;
    this.changed = false;
    let json = JSON.stringify(this.entries);
    const over = (share: number): boolean =>
      json.length > share * MAX_HISTORY_CHARS || this.entries.length > share * MAX_HISTORY_ENTRIES;
    if (!over(1)) return json;
    while (over(0.5) && this.dropOldest(json)) json = JSON.stringify(this.entries);
    return json;
  }

  /** Drops one whole exchange. The last two are kept whatever their size, or "and the next one?" means nothing. */
  private dropOldest(json: string): boolean {
    const turns = [...new Set(this.entries.flatMap(({ turnId }) => turnId ?? []))];
    const kept = turns.slice(json.length > 2 * MAX_HISTORY_CHARS ? -1 : -2);
    const oldest = this.entries.find(({ turnId }) => turnId === null || !kept.includes(turnId));
    if (!oldest || (oldest.turnId === null && oldest === this.entries.at(-1))) return false;
    this.entries = this.entries.filter((entry) =>
      oldest.turnId ? entry.turnId !== oldest.turnId : entry !== oldest,
    );
    return true;
  }
}
