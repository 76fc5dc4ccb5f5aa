/** By nearest rank, so it is always a value that was seen. */
export function percentile(samples: readonly number[], percent: number) {
  if (samples.length === 0) throw new Error('There are no samples');
  return samples.toSorted((a, b) => a - b)[Math.max(0, Math.ceil((percent * samples.length) / 100) - 1)]!;
}

export const median = (samples: readonly number[]) => percentile(samples, 50);

export const sum = (samples: readonly number[]) => samples.reduce((total, sample) => total + sample, 0);

/** Of the least-squares line through `[x, y]` points. */
export function slope(points: readonly (readonly [number, number])[]) {
  const meanX = sum(points.map(([x]) => x)) / points.length;
  return sum(points.map(([x, y]) => (x - meanX) * y)) / sum(points.map(([x]) => (x - meanX) ** 2));
}

/** The system's monotonic clock, so readings from different processes can be subtracted. */
export const nowMs = () => Number(process.hrtime.bigint()) / 1e6;
