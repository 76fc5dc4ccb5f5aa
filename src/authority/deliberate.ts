import type { Capability } from './capability';
import { laneContext } from './lane-context';

/**
 * Opens the deliberative lane until `run` ends. A socket or timer that outlives it can get no grant, and does
 * not keep the turn in memory. Only turn-runner.ts may import this file; dependency-cruiser sees to that.
 */
export function deliberate(capability: Capability, run: () => Promise<void>): Promise<void> {
  const lane: { capability?: Capability } = { capability };
  return laneContext.run(lane, run).finally(() => (lane.capability = undefined));
}
