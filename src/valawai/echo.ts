const ECHO_WITHIN_MS = 60_000;

const WORDS = new Intl.Segmenter(undefined, { granularity: 'word' });

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

/**
 * Whether a line is one of our recent bubbles come back, as from a microphone that hears the loudspeaker.
 * One word proves nothing, since a person says "ok" too.
 */
export function isEcho(text: string, bubbles: readonly { text: string; at: number }[], now: number): boolean {
  const letters = lettersOf(text);
  const match = bubbles.find(({ at, text }) => now - at <= ECHO_WITHIN_MS && lettersOf(text) === letters);
  if (!match) return false;
  let words = 0;
  for (const { isWordLike } of WORDS.segment(match.text)) if (isWordLike && ++words > 1) return true;
  return false;
}
