import type { Cluster, Lease } from './cluster';

const PERMANENT_LEASE: Lease = {
  valid: () => true,
  fence: () => ({ check: () => Promise.resolve() }),
  release: () => Promise.resolve(),
};

/** A SQLite file has one process, which owns every conversation and commits in order. */
export const SOLE_INSTANCE: Cluster = {
  acquire: () => Promise.resolve(PERMANENT_LEASE),
  send: () => Promise.reject(new Error('There is no other instance')),
  forwarded: () => Promise.resolve([]),
  reply: () => Promise.resolve(),
  horizon: () => Promise.resolve(Number.MAX_SAFE_INTEGER),
  lead: (job, stop) => job(stop),
  listen: () => undefined,
  leave: () => Promise.resolve(),
};
