import { parsePattern } from '../../../config/pattern';
import { Slips } from '../../reflex/words/slips';
import { anyOf, pattern } from './phrasing';
import { type TimePhrase, timePhrases } from './time-phrases';

const DAYS = 'monday|tuesday|wednesday|thursday|friday|saturday|sunday|tomorrow|tonight';
const TIME_WORDS = `${DAYS}|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty|thirty|forty|noon|midnight|minutes|minute|hours|hour|weeks|week|month|morning|afternoon|evening|pm`;
const SLIPS = new Slips([parsePattern(TIME_WORDS, new Map())]);
/** Real words that are close to a time word, and so are never taken for a typo. */
const NO_SLIP = pattern`^${anyOf(`
  ${TIME_WORDS}, on, once, to, too, tow, tree, there, for, foul, fire, fine, file, sit, sex, nice, none, tea, tee,
  teen, tent, then, tin, tan, ton, nook, non, weed, weak, mouth, moth, moaning, mourning, warning, forth, sundae,
  sundry, today, someday, holiday, birthday, payday, weekday, workday`)}$`;
const BEGINS_A_TIME = pattern`^(?:at|by|around|in|on|next|this|every|${DAYS})\b`;
/** "Look at tent" and "meet at Nino" give no time. */
const LOOKS_AT = /\b(?:look|looking|aim|point|stare|shout|laugh) $/i;

/** The time word that `word` may be a typo for. A capitalised word may be a name, so it counts only as a day. */
function meant(word: string): string | undefined {
  const lower = word.toLowerCase();
  if (NO_SLIP.test(lower)) return undefined;
  const mended =
    SLIPS.mend(lower.replace(/ish$/, '')) ??
    (/^(?:mo|tu|we|th|fr|sa|su).{1,5}day$/.test(lower) ? 'monday' : '');
  return mended && (word === lower || DAYS.split('|').includes(mended)) ? mended : undefined;
}

/**
 * Time phrases with a typo in them: "at sixx", "in ten minuts". They are returned as written, so that the skill
 * asks the person and nothing is guessed.
 */
export function misspeltTimes(text: string): TimePhrase[] {
  const slips: { start: number; end: number; growth: number }[] = [];
  let growth = 0;
  const mended = text.replace(/"[^"]+"|[\p{L}']+/gu, (word, index: number) => {
    const time = meant(word);
    if (!time) return word;
    const start = index + growth;
    growth += time.length - word.length;
    slips.push({ start, end: start + time.length, growth });
    return time;
  });
  if (slips.length === 0) return [];
  const asWritten = (at: number): number => at - (slips.findLast(({ end }) => end <= at)?.growth ?? 0);
  return timePhrases(mended)
    .filter(({ start, end }) => slips.some((slip) => slip.start >= start && slip.end <= end))
    .filter(({ start }) => BEGINS_A_TIME.test(mended.slice(start)) && !LOOKS_AT.test(mended.slice(0, start)))
    .map((phrase) => {
      const [start, end] = [asWritten(phrase.start), asWritten(phrase.end)];
      return { ...phrase, start, end, words: text.slice(start, end) };
    });
}
