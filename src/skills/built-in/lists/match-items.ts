import type { ListItem } from './list-item';

const SMALL_WORDS = new Set(['a', 'an', 'the', 'my', 'our', 'some', 'to', 'at', 'on']);

/**
 * The items that the words may mean: those with the same words, or else those that have all of them, or else
 * those that have them once their time is counted in ("call mum Friday").
 */
export function matchItems(
  words: string,
  items: readonly ListItem[],
  timeOf: (item: ListItem) => string,
): ListItem[] {
  const wanted = stems(words);
  const hasAll = (text: string): boolean => {
    const present = stems(text);
    return wanted.length > 0 && wanted.every((stem) => present.includes(stem));
  };
  const tests: ((item: ListItem) => boolean)[] = [
    ({ item }) => item.toLowerCase() === words.toLowerCase(),
    ({ item }) => hasAll(item) && stems(item).length === wanted.length,
    ({ item }) => hasAll(item),
    (entry) =>
      hasAll(`${entry.item} ${timeOf(entry)}`) && stems(entry.item).some((stem) => wanted.includes(stem)),
  ];
  for (const test of tests) {
    const matches = items.filter(test);
    if (matches.length > 0) return matches;
  }
  return [];
}

/** Words with no case, accent or plural ending. */
export function stems(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, '');
  return (plain.match(/[\p{L}\p{N}]+(?::\d\d)?/gu) ?? [])
    .filter((word) => !SMALL_WORDS.has(word))
    .map((word) =>
      word.replace(/(?<=..)(?:ies|ie|y)$/, 'i').replace(/(?<=[ox]|[cs]h|ss)es$|(?<=.[^s])s$/, ''),
    );
}
