/** One rate in a report: `count` of `total` rows. A goal is a fraction. */
export interface Measure {
  name: string;
  count: number;
  total: number;
  goal?: { atMost: number } | { atLeast: number };
}

const HELD_OUT_PERCENT = 30;

/** Splits by a hash (FNV-1a) of the letters and digits, so "Stop!" and "stop" fall on the same side. */
export function isHeldOut(text: string): boolean {
  let hash = 0x811c9dc5;
  for (const character of text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')) {
    hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  }
  return (hash >>> 0) % 100 < HELD_OUT_PERCENT;
}
