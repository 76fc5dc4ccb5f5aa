import type { Row } from '../goals';
import type { Lab } from '../lab';
import type { Series } from './chart';

export interface Findings {
  readonly rows: readonly Row[];
  /** Sentences that go under the table. */
  readonly notes: readonly string[];
  readonly latencies?: readonly Series[];
}

/** `size(full, quick)` picks a number for the scale of this run. */
export type Measure = (lab: Lab, size: (full: number, quick: number) => number) => Promise<Findings>;
