import { setTimeout } from 'node:timers/promises';

/** Longer than the other suites wait: on a busy machine, Ollama can take half a minute to load a model. */
export const PATIENCE_MS = 90_000;

export async function eventually(condition: () => unknown) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Never true: ${condition.toString()}`);
    await setTimeout(25);
  }
}
