export interface Word {
  /** In lower case, with no accents or apostrophes. */
  readonly text: string;
  /** Punctuation or the end of the text comes next. */
  readonly closes: boolean;
}

/** A text with everything taken out that makes no difference to its meaning. */
export interface Utterance {
  /** Its words, or its emoji if it has none. */
  readonly words: readonly Word[];
  readonly emoji: readonly Word[];
  readonly question: boolean;
  readonly named: boolean;
}

/** Scripts that are written with no spaces. Each of their characters counts as a word. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const LETTER = String.raw`(?:[a-z0-9]|(?![${UNSPACED}])[\p{L}\p{N}\p{M}])`;
const TOKEN = new RegExp(
  String.raw`([${UNSPACED}]|${LETTER}{1,64})|(\p{Extended_Pictographic})|[.,;:!?\n–—。、]`,
  'gu',
);
const FROWN = /(?<![\d(])[:;=]['-]?[([/\\](?![/\\\w])|(?<!\S)(?:\)'?:|d:)(?!\S)/g;
const SMILE = /(?<!\S)(?:[:;=]-?[dpo3]|xd|<3)(?![a-z0-9])/g;

function fold(text: string): string {
  return (
    text
      // Normalising a long run of marks takes quadratic time.
      .replace(/([\p{M}\uff9e\uff9f]{4})[\p{M}\uff9e\uff9f]+/gu, '$1')
      .replace(/[‘’`´ʼ]/g, "'")
      .normalize('NFKD')
      .toLowerCase()
      .replace(/[\u0300-\u036f]|\p{Variation_Selector}|\p{Cf}/gu, '')
      .replaceAll('ß', 'ss')
  );
}

function split(folded: string): Pick<Utterance, 'words' | 'emoji'> {
  const words: { text: string; closes: boolean }[] = [];
  const emoji: Word[] = [];
  // Without its apostrophe, "I'll" would be "ill".
  const plain = folded.replaceAll("'ll", ' will').replaceAll("'", '');
  for (const [, word, picture] of plain.matchAll(TOKEN)) {
    const last = words.at(-1);
    if (word !== undefined) words.push({ text: word, closes: false });
    else if (last) last.closes = true;
    if (picture !== undefined) emoji.push({ text: picture, closes: true });
  }
  const last = words.at(-1);
  if (last) last.closes = true;
  return { words: last ? words : emoji, emoji };
}

/** The words of a pack's entry, spelt as they are in an utterance. */
export function wordsOf(text: string): string[] {
  return /^[a-z]+$/.test(text) ? [text] : split(fold(text)).words.map((word) => word.text);
}

/** Makes utterances of the texts that are said to one agent. Its name is noted, and left out of the words. */
export function utterancesTo(agentName: string): (text: string) => Utterance {
  const name = namePattern(agentName);
  return (text) => {
    const folded = fold(text);
    const unnamed = folded.replace(name, ' ');
    const { words, emoji } = split(unnamed.replace(FROWN, '🙁').replace(SMILE, '🙂'));
    return { words, emoji, question: /[?¿؟‽❓❔]/.test(folded), named: unnamed !== folded };
  };
}

function namePattern(agentName: string): RegExp {
  const name = fold(agentName).trim();
  if (name === '') return /(?!)/g;
  const literal = name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/[\s-]+/g, String.raw`[\s-]{0,3}`);
  const before = new RegExp(`^${LETTER}`, 'u').test(name) ? `(?<!${LETTER})` : '';
  // "Don" is not named in "don't".
  const after = new RegExp(`${LETTER}$`, 'u').test(name) ? `(?!${LETTER}|'t)` : '';
  return new RegExp(before + literal + after, 'gu');
}
