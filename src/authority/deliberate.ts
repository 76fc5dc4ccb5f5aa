import type { Capability } from './capability';
import { laneContext } from './lane-context';

/** Opens the deliberative lane. Only the turn runner may import this file; dependency-cruiser sees to that. */
export function deliberate<T>(capability: Capability, run: () => T): T {
  return laneContext.run(capability, run);
}
