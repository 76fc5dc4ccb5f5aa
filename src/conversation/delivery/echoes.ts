import { createHash } from 'node:crypto';
import type { Control } from '../../reflex/reading';
import type { ConversationState } from '../state/conversation-state';

const ECHO_WITHIN_MS = 60_000;
const MAX_SENT_KEPT = 128;
/** A person says "ok" after our "ok" too, so one word is an echo only after this many bubbles in a row came back. */
const ECHOES_TO_DOUBT_ONE_WORD = 3;
const WORDS = new Intl.Segmenter(undefined, { granularity: 'word' });

/** `echo_of_pause` also shows that the "hold on" before it was an echo, and should be lifted. */
export type Verdict = 'person' | 'echo' | 'echo_of_pause';

export interface Heard {
  readonly text: string;
  readonly control: Control;
  /** A microphone is expected to echo, and changes case and punctuation. A relay gives our very words, or none. */
  readonly through: 'relay' | 'microphone';
}

/** Knows our own bubbles when they come back, so that the agent does not answer, pause or approve itself. */
export class Echoes {
  /** The last message was a pause in words that we had just sent. */
  private doubtfulPause = false;

  constructor(private readonly state: ConversationState) {}

  noteSent(text: string, reflex: boolean, now: number, shownBy = now): void {
    const hash = exactHash(text);
    const letters = hasSeveralWords(text) ? lettersHash(text) : undefined;
    const others = this.recent(now).filter((sent) => sent.hash !== hash);
    const sent = { hash, letters, reflex, until: shownBy + ECHO_WITHIN_MS };
    this.state.sent = [...others, sent].slice(-MAX_SENT_KEPT);
  }

  /** @param asking an approval is pending, which our own "Okay!" must not grant. */
  judge({ text, control, through }: Heard, asking: boolean, now: number): Verdict {
    const { state, doubtfulPause } = this;
    const [hash, letters] = [exactHash(text), through === 'microphone' && lettersHash(text)];
    const match = this.recent(now).find((sent) => sent.hash === hash || sent.letters === letters);
    this.doubtfulPause = false;
    if (!match) return 'person';
    const first = !match.back;
    const before = state.echoes ?? 0;
    match.back = true;
    if (first) state.echoes = before + 1;

    let echo: boolean;
    // A control is obeyed, unless it is our own "okay, stopping", or our own "one sec" on a line that echoes.
    if (control === 'pause') echo = first && match.reflex && (before > 0 || through === 'microphone');
    else if (control === 'cancel' || control === 'resume') echo = first && match.reflex;
    else if (match.letters !== undefined) echo = true;
    else echo = first && (match.reflex || before >= (asking ? 1 : ECHOES_TO_DOUBT_ONE_WORD));
    if (echo) return doubtfulPause ? 'echo_of_pause' : 'echo';
    this.doubtfulPause = control === 'pause';
    return 'person';
  }

  /** A bubble whose time has run out with no echo shows that the line does not echo. */
  private recent(now: number): NonNullable<ConversationState['sent']> {
    const { state } = this;
    if (state.sent?.some(({ until, back }) => until < now && !back)) state.echoes = undefined;
    return (state.sent = state.sent?.filter(({ until }) => until >= now) ?? []);
  }
}

const digest = (text: string): string => createHash('sha256').update(text).digest('base64url').slice(0, 12);

/** Messengers add invisible characters and change line ends. */
const exactHash = (text: string): string => digest(text.normalize().replace(/[\s\p{C}\ufffc]+/gu, ''));
const lettersHash = (text: string): string => digest(text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ''));

function hasSeveralWords(text: string): boolean {
  let words = 0;
  for (const { isWordLike } of WORDS.segment(text)) if (isWordLike && ++words > 1) return true;
  return false;
}
