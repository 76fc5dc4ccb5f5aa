import type { PendingBubble } from './pending-bubbles';

/** Only these are compared: a speech pipeline does not keep spacing or punctuation. */
const LETTER = /[\p{L}\p{N}]/gu;

const lettersOf = (text: string): string => text.match(LETTER)?.join('') ?? '';

/**
 * Where a client's copy of a response stops short: the first bubble that it lacks some of, and how much of that it has.
 * Undefined if the copy is whole, or is of something else. It may leave the reactions out.
 */
export function whereCutOff(
  sent: readonly Pick<PendingBubble, 'kind' | 'parts'>[],
  copy: string,
): { index: number; chars: number } | undefined {
  let rest = lettersOf(copy);
  for (const [index, { kind, parts }] of sent.entries()) {
    const text = parts.join('');
    const letters = lettersOf(text);
    if (rest.startsWith(letters)) rest = rest.slice(letters.length);
    else if (letters.startsWith(rest))
      return { index, chars: rest ? ([...text.matchAll(LETTER)][Array.from(rest).length]?.index ?? 0) : 0 };
    else if (kind !== 'reflex') return undefined;
  }
  return undefined;
}
