import { laneContext } from './lane-context';

/** Runs code that can get no grant, whoever calls it. Nor can any promise or timer that it starts. */
export function withoutAuthority<T>(run: () => T): T {
  return laneContext.run(undefined, run);
}
