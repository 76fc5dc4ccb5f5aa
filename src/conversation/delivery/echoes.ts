import { createHash } from 'node:crypto';
import type { Control } from '../../reflex/reading';
import type { ConversationState } from '../state/conversation-state';

const ECHO_WITHIN_MS = 60_000;
const MAX_SENT_KEPT = 128;
const WORDS = new Intl.Segmenter(undefined, { granularity: 'word' });

/** `echo_of_pause` also shows that the "hold on" just before it was an echo. */
export type Verdict = 'person' | 'echo' | 'echo_of_pause';

/** Knows our own bubbles when they come back, as from a relay that posts them or a microphone that hears them. */
export class Echoes {
  /** The last message was a pause in words that we had just sent. */
  private doubtfulPause = false;

  constructor(private readonly state: ConversationState) {}

  /** One word proves nothing, since a person says "ok" too. */
  noteSent(text: string, reflex: boolean, now: number, shownBy = now): void {
    if (!hasSeveralWords(text)) return;
    const hash = hashOf(text);
    const others = (this.state.sent ?? []).filter((sent) => sent.until >= now && sent.hash !== hash);
    this.state.sent = [...others, { hash, reflex, until: shownBy + ECHO_WITHIN_MS }].slice(-MAX_SENT_KEPT);
  }

  /**
   * A stop or a hold is obeyed although we have just said the same. The exception is "one sec" and its like on a
   * line that is known to echo, where the agent would otherwise pause itself in every turn.
   */
  judge(text: string, control: Control, now: number, expected: boolean): Verdict {
    const { state, doubtfulPause } = this;
    const hash = hashOf(text);
    const match = state.sent?.find((sent) => sent.hash === hash && sent.until >= now);
    this.doubtfulPause = false;
    if (!match) return 'person';
    if (control === 'message' || control === 'backchannel') {
      state.echoes = true;
      return doubtfulPause && match.reflex ? 'echo_of_pause' : 'echo';
    }
    state.sent = state.sent?.filter((sent) => sent !== match);
    if (match.reflex && (expected || state.echoes)) return 'echo';
    this.doubtfulPause = control === 'pause';
    return 'person';
  }
}

function hashOf(text: string): string {
  const letters = text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
  return createHash('sha256').update(letters).digest('base64url').slice(0, 12);
}

function hasSeveralWords(text: string): boolean {
  let words = 0;
  for (const { isWordLike } of WORDS.segment(text)) if (isWordLike && ++words > 1) return true;
  return false;
}
