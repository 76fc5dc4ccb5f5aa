const WORD = /[\p{L}\p{N}]+/gu;
const QUOTE_WORDS = 3;

const wordsIn = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

/**
 * A server's error without what it quotes of `texts`. Errors are read to learn about the model, for everyone, and
 * "my phone does not support tools" is nothing to learn from.
 */
export function withoutQuotes(error: string, texts: readonly string[]): string {
  const words = wordsIn(error);
  const known = new Set(words);
  const phraseAt = (list: readonly string[], start: number): string =>
    list.slice(start, start + QUOTE_WORDS).join(' ');
  const ours = new Set<string>();
  for (const list of texts.map(wordsIn)) {
    for (const [start, word] of list.entries()) if (known.has(word)) ours.add(phraseAt(list, start));
  }
  const quoted = new Set<number>();
  for (let start = 0; start + QUOTE_WORDS <= words.length; start++) {
    if (ours.has(phraseAt(words, start))) for (let at = 0; at < QUOTE_WORDS; at++) quoted.add(start + at);
  }
  let index = 0;
  return error.replace(WORD, (word) => (quoted.has(index++) ? '…' : word));
}
