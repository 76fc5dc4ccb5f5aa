const WARM_UP_READINGS = 2000;
const LENGTHS_CHARACTERS = [1000, 10_000, 100_000, 1_000_000];
const ROUNDS = 3;

/** Each is repeated to make a long text. Between them they load every stage of a reading. */
const LONG_TEXTS = {
  prose: 'I was so happy about the new job, but my car broke down. Can you help? ',
  'control words': 'okay wait, stop that please ',
  'one letter': 'o',
  emoji: '👍🏽',
  accents: '\u0323\u0301',
};

function elapsedMs(work: () => void): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Lines that report the time of one reading, on these texts and on ever longer ones. */
export function reportTiming(
  texts: { text: string; lang: string }[],
  read: (text: string, lang: string) => void,
): string[] {
  for (let turn = 0; turn < WARM_UP_READINGS; turn++) {
    const { text, lang } = texts[turn % texts.length]!;
    read(text, lang);
  }
  const times = texts.map(({ text, lang }) => elapsedMs(() => read(text, lang))).sort((a, b) => a - b);
  const at = (fraction: number) => times[Math.floor(times.length * fraction)]!.toFixed(3);

  const bestMs = (piece: string, characters: number) => {
    const text = piece.repeat(characters / piece.length);
    return Math.min(...Array.from({ length: ROUNDS }, () => elapsedMs(() => read(text, 'en'))));
  };
  return [
    `p50 ${at(0.5)} ms, p99 ${at(0.99)} ms, over ${texts.length} texts`,
    `microseconds a character, in texts of ${LENGTHS_CHARACTERS.join(', ')} characters:`,
    ...Object.entries(LONG_TEXTS).map(([name, piece]) => {
      const costs = LENGTHS_CHARACTERS.map((length) => (bestMs(piece, length) * 1000) / length);
      return `  ${name.padEnd(14)}${costs.map((cost) => cost.toFixed(2).padStart(7)).join('')}`;
    }),
  ];
}
