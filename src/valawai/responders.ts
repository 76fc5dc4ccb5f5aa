/** A line this soon after our bubble counts as an answer to it. A longer silence resets the counts. */
const ANSWER_WITHIN_MS = 15_000;
/** Faster than a person can read a bubble and reply. */
const INSTANT_WITHIN_MS = 2000;
const INSTANT_ANSWER_WEIGHT = 3;
const MAX_ANSWERS_RUNNING = 12;
const MAX_SPEAKERS_WATCHED = 100;

export type Verdict = 'person' | 'found_responder' | 'responder';

/** Detects another bot: a speaker who answers every one of our bubbles, and quickly. */
export class Responders {
  private readonly runs = new Map<string, { answers: number; bubble: number }>();

  constructor(private readonly people: readonly string[]) {}

  judge(speaker: string, lastBubble: { cursor: number; at: number } | undefined, now: number): Verdict {
    if (!lastBubble || now - lastBubble.at > ANSWER_WITHIN_MS || this.people.includes(speaker)) {
      this.runs.clear();
      return 'person';
    }
    const { answers = 0, bubble } = this.runs.get(speaker) ?? {};
    if (answers >= MAX_ANSWERS_RUNNING) return 'responder';
    if (bubble === lastBubble.cursor) return 'person';
    if (this.runs.size >= MAX_SPEAKERS_WATCHED) this.runs.clear();
    const total = answers + (now - lastBubble.at < INSTANT_WITHIN_MS ? INSTANT_ANSWER_WEIGHT : 1);
    this.runs.set(speaker, { answers: total, bubble: lastBubble.cursor });
    return total >= MAX_ANSWERS_RUNNING ? 'found_responder' : 'person';
  }
}
