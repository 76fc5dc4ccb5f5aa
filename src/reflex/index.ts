// The package's `twospeed/reflex` entry. What is exported here is kept working from release to release.
export type { ReflexInput, ReflexLimits } from './inputs';
export type { Action, Decision, Handoff, Receipt } from './outputs';
export type { Reading } from './reading';
export { ReflexController } from './reflex-controller';
