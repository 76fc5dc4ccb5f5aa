export const SPEEDS = ['fast', 'normal', 'slow'] as const;
export type Speed = (typeof SPEEDS)[number];

/** What a speed does to the delays between bubbles. */
export const DELAY_FACTORS: Readonly<Record<Speed, number>> = { fast: 0.5, normal: 1, slow: 1.5 };

const MAX_SPEEDS_KEPT = 256;

interface Remembered {
  speeds?: { speaker: string; speed: Speed }[];
}

export function speedOf({ speeds }: Remembered, speaker: string): Speed {
  return speeds?.find((kept) => kept.speaker === speaker)?.speed ?? 'normal';
}

export function rememberSpeed(state: Remembered, speaker: string, speed: Speed): void {
  if (speed === speedOf(state, speaker)) return;
  const others = (state.speeds ?? []).filter((kept) => kept.speaker !== speaker);
  state.speeds = speed === 'normal' ? others : [...others, { speaker, speed }].slice(-MAX_SPEEDS_KEPT);
}
