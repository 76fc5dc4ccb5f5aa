import { eventually as within } from '../support/eventually';

/** Longer than the other suites wait: on a busy machine, Ollama can take half a minute to load a model. */
export const PATIENCE_MS = 90_000;

export const eventually = (condition: () => unknown) => within(condition, PATIENCE_MS);
