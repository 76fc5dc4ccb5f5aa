/** A seeded generator (mulberry32): the same seed always gives the same run. */
export class Random {
  constructor(private state: number) {}

  next() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), 1 | this.state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  chance(probability: number) {
    return this.next() < probability;
  }

  below(limit: number) {
    return Math.floor(this.next() * limit);
  }

  pick<const T>(choices: readonly T[]) {
    return choices[this.below(choices.length)] as T;
  }

  /** On a coarse grid, and often nothing, so that things happen in the same instant. */
  duration(maxMs: number) {
    return this.pick([0, 10, 10 * this.below(10), 10 * this.below(maxMs / 10), 10 * this.below(maxMs / 10)]);
  }
}
