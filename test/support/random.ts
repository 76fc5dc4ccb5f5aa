/** Seeded draws (Mulberry32), so that a seed names one run on every machine. */
export class Random {
  constructor(private state: number) {}

  /** From 0 up to, but never, 1. */
  fraction() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  chance(probability: number) {
    return this.fraction() < probability;
  }

  below(limit: number) {
    return Math.floor(this.fraction() * limit);
  }

  /** Both ends included. */
  integer(min: number, max: number) {
    return min + this.below(max - min + 1);
  }

  pick<const T>(items: readonly T[]) {
    return items[this.below(items.length)] as T;
  }

  /** On a coarse grid, and often nothing, so that things happen in the same instant. */
  duration(maxMs: number) {
    return this.pick([0, 10, 10 * this.below(10), 10 * this.below(maxMs / 10), 10 * this.below(maxMs / 10)]);
  }

  logNormal(median: number, sigma: number) {
    const normal = Math.sqrt(-2 * Math.log(1 - this.fraction())) * Math.cos(2 * Math.PI * this.fraction());
    return median * Math.exp(sigma * normal);
  }
}
