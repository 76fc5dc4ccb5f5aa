import type { ReplySettings } from '../../../../config/settings/reply';
import { type Profile, perProfile } from '../../../agent/profile';
import { DELAY_FACTORS, type Speed } from '../speed';
import { countCharacters } from './characters';
import { EmotionalWords } from './emotional-words';
import { isQuestion } from './question';

/** How a finished reply goes out. `reason` quotes none of it, so it is safe to log. */
export type ReplyShape = { readonly reason: string } & (
  | { readonly path: 'silent' }
  /** `opener`: the text is also to be sent as one. */
  | { readonly path: 'single'; readonly text: string; readonly opener: boolean }
  | { readonly path: 'together'; readonly bubbles: readonly string[] }
  | {
      readonly path: 'burst';
      readonly opener: string;
      readonly burst: readonly string[];
      readonly delayMs: number;
    }
);

const SHORT_BURST_CHARS = 100;
const LONG_BURST_CHARS = 300;
/** Added for each message of a burst after the second. */
const EXTRA_MESSAGE_DELAY_MS = 250;

/** Decides whether a reply opens with a short reaction, and how long the rest then waits. */
export class ReplyShaper {
  private readonly emotionalWords: EmotionalWords;

  constructor(
    private readonly settings: ReplySettings,
    private readonly speed: Speed = 'normal',
  ) {
    this.emotionalWords = new EmotionalWords(settings.emotionalWords);
  }

  isOpener(bubble: string): boolean {
    return this.judge(bubble).opener;
  }

  burstDelayMs(burst: readonly string[]): number {
    const { minBurstDelayMs, defaultBurstDelayMs, maxBurstDelayMs } = this.settings;
    let length = 0;
    for (const bubble of burst) length += countCharacters(bubble, LONG_BURST_CHARS - length);
    const base = length < SHORT_BURST_CHARS ? minBurstDelayMs : defaultBurstDelayMs;
    const wanted = base + EXTRA_MESSAGE_DELAY_MS * Math.max(0, burst.length - 2);
    const delayMs = length > LONG_BURST_CHARS ? maxBurstDelayMs : Math.min(wanted, maxBurstDelayMs);
    return Math.round(delayMs * DELAY_FACTORS[this.speed]);
  }

  /** Blank bubbles are left out. */
  shape(given: readonly string[]): ReplyShape {
    const bubbles = given.filter((bubble) => bubble.trim() !== '');
    const [first, ...burst] = bubbles;
    if (first === undefined) return { path: 'silent', reason: 'there is nothing to say' };
    if (burst.length === 0 && !this.settings.reflexSingleBubble) {
      return { path: 'single', text: first, opener: false, reason: 'there is one bubble' };
    }
    const { opener, because } = this.judge(first);
    if (burst.length === 0)
      return { path: 'single', text: first, opener, reason: `the only bubble ${because}` };
    const reason = `the first bubble ${because}`;
    if (!opener) return { path: 'together', bubbles, reason };
    return { path: 'burst', opener: first, burst, delayMs: this.burstDelayMs(burst), reason };
  }

  private judge(bubble: string): { opener: boolean; because: string } {
    const { maxShortLength, maxVeryShortLength } = this.settings;
    const text = bubble.trim();
    const length = countCharacters(text, maxShortLength);
    if (length >= maxShortLength) {
      return { opener: false, because: `is not shorter than ${maxShortLength} characters` };
    }
    const size = `is ${length} ${length === 1 ? 'character' : 'characters'} long`;
    const word = this.emotionalWords.findIn(text);
    if (word !== undefined)
      return { opener: true, because: `${size} and holds the emotional word "${word}"` };
    if (length < maxVeryShortLength && isQuestion(text)) {
      return { opener: true, because: `${size} and is a question` };
    }
    return {
      opener: false,
      because: `${size}, holds no emotional word and is not a question of under ${maxVeryShortLength}`,
    };
  }
}

const shapersOf = perProfile(({ settings: { reply } }) => ({
  fast: new ReplyShaper(reply, 'fast'),
  normal: new ReplyShaper(reply),
  slow: new ReplyShaper(reply, 'slow'),
}));

export function shaperOf(profile: Profile, speed: Speed = 'normal'): ReplyShaper {
  return shapersOf(profile)[speed];
}
