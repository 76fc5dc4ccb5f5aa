import { AsyncLocalStorage } from 'node:async_hooks';
import type { Capability } from './capability';

/** Holds a capability on the deliberative lane, and nothing anywhere else. Only Authority imports it. */
export const laneContext = new AsyncLocalStorage<{ capability?: Capability } | undefined>();
