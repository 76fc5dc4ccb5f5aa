const WORD = /[\p{L}\p{N}]+/gu;
const QUOTE_WORDS = 3;

/**
 * A server's error without what it quotes of `texts`. Errors are read to learn about the model, for everyone, and
 * "my phone does not support tools" is nothing to learn from.
 */
export function withoutQuotes(error: string, texts: readonly string[]): string {
  const phrasesIn = (text: string): string[] => {
    const words = text.toLowerCase().match(WORD) ?? [];
    return words.slice(QUOTE_WORDS - 1).map((_, start) => words.slice(start, start + QUOTE_WORDS).join(' '));
  };
  const ours = new Set(texts.flatMap(phrasesIn));
  const quoted = new Set(
    phrasesIn(error).flatMap((phrase, start) =>
      ours.has(phrase) ? Array.from({ length: QUOTE_WORDS }, (_, at) => start + at) : [],
    ),
  );
  let index = 0;
  return error.replace(WORD, (word) => (quoted.has(index++) ? '…' : word));
}
