/** A letter or digit that would make a match part of a longer word. Scripts that write no spaces have none. */
const WORD_PART = String.raw`(?![\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\ufe0f])[\p{L}\p{M}\p{N}]`;
const STARTS_WORD = new RegExp(`^${WORD_PART}`, 'u');
const ENDS_WORD = new RegExp(`${WORD_PART}$`, 'u');

/** Finds listed words and phrases: whole, in any case, and however far they are stretched ("Woooow"). */
export class EmotionalWords {
  private readonly patterns: readonly { word: string; pattern: RegExp }[];

  constructor(words: readonly string[]) {
    this.patterns = words.map((word) => ({ word, pattern: new RegExp(stretched(fold(word)), 'gu') }));
  }

  /** The first listed word that `text` holds, spelled as in the list. */
  findIn(text: string): string | undefined {
    const folded = fold(text);
    return this.patterns.find(({ pattern }) => holdsWhole(folded, pattern))?.word;
  }
}

function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase().replaceAll('’', "'").replace(/\s+/g, ' ');
}

/** Each run of one character may be longer, never shorter: "ooh" matches "oooohh" but not "oh". */
function stretched(word: string): string {
  return word.replace(/(.)\1*/gu, (run, point: string) => {
    return `\\u{${(point.codePointAt(0) ?? 0).toString(16)}}{${run.length / point.length},}`;
  });
}

function holdsWhole(text: string, pattern: RegExp): boolean {
  if (text.search(pattern) < 0) return false;
  return Array.from(text.matchAll(pattern)).some(({ 0: match, index }) => {
    return !joined(text.slice(0, index), match) && !joined(match, text.slice(index + match.length));
  });
}

function joined(left: string, right: string): boolean {
  return ENDS_WORD.test(left) && STARTS_WORD.test(right);
}
