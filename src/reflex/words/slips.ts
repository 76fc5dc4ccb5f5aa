import type { Pattern } from '../../../config/pattern';
import { wordsIn } from './grammar';

/**
 * Corrects a typo of one letter (added, missed, changed or swapped), but only in the words that a pack lists.
 * Most words are a letter away from another: "right" from "night", and "cancel" from "cancer".
 */
export class Slips {
  private readonly words: readonly string[];

  constructor(patterns: readonly Pattern[]) {
    this.words = patterns.flatMap(wordsIn);
  }

  mend(text: string): string | undefined {
    return this.words.find((word) => isSlipOf(word, text));
  }
}

function isSlipOf(word: string, text: string): boolean {
  // A change at the start can be a negation, as in "ncorrect". A letter at the end makes a tense or a plural.
  if (word[0] !== text[0] || Math.abs(word.length - text.length) > 1) return false;
  if (text === `${word}s` || text === `${word}d`) return false;
  let at = 0;
  while (at < word.length && word[at] === text[at]) at++;
  const restMatches = (inWord: number, inText: number): boolean =>
    word.slice(at + inWord) === text.slice(at + inText);
  const swapped = word[at] === text[at + 1] && word[at + 1] === text[at];
  return restMatches(1, 1) || restMatches(1, 0) || restMatches(0, 1) || (swapped && restMatches(2, 2));
}
