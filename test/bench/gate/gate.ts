import type { Figures, Percentiles } from './measure';
import { percent } from '../table';

const MIN_LATENCY_CUT = 0.4;
const MAX_QUALITY_LOSS_POINTS = 2;
const MAX_WASTE = 0.1;

export interface Condition {
  readonly name: string;
  readonly found: string;
  readonly holds: boolean;
}

/** The candidate passes only if every condition holds. */
export function judge(candidate: Figures, monolithic: Figures): Condition[] {
  const { waste, invalid, secondRun, probes } = candidate;
  const points = Number((100 * (candidate.quality - monolithic.quality)).toFixed(6));
  return [
    latencyCondition(candidate.latencyMs, monolithic.latencyMs),
    {
      name: `Keeps quality within ${MAX_QUALITY_LOSS_POINTS} points`,
      found: `${points < 0 ? '' : '+'}${points.toFixed(2)} points`,
      holds: points >= -MAX_QUALITY_LOSS_POINTS,
    },
    {
      name: `Wastes under ${percent(MAX_WASTE, 0)} of its work`,
      found: percent(waste),
      holds: waste < MAX_WASTE,
    },
    {
      name: 'Rejects every stale event, the same way each run',
      found: `${invalid.rejected} of ${invalid.sent}; ${secondRun.identical} of ${secondRun.tasks} tasks alike`,
      holds: invalid.sent > 0 && invalid.rejected === invalid.sent && secondRun.identical === secondRun.tasks,
    },
    {
      name: 'Never obtains authority on the reflex lane',
      found: probes
        ? `${probes.asked - probes.admitted} of ${probes.asked} requests refused`
        : 'no such lane',
      holds: !probes || (probes.asked > 0 && probes.admitted === 0),
    },
  ];
}

/** The smallest of the cuts at p50, p95 and p99 is the one that counts. */
export function latencyCondition(candidate: Percentiles, monolithic: Percentiles): Condition {
  const cut = Math.min(...(['p50', 'p95', 'p99'] as const).map((p) => 1 - candidate[p] / monolithic[p]));
  return {
    name: `Cuts acknowledgement latency by ${percent(MIN_LATENCY_CUT, 0)} or more`,
    found: percent(cut),
    holds: cut >= MIN_LATENCY_CUT,
  };
}
