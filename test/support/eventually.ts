import { setTimeout } from 'node:timers/promises';

export async function eventually(condition: () => unknown, patienceMs = 20_000) {
  const deadline = Date.now() + patienceMs;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Never true: ${condition.toString()}`);
    await setTimeout(20);
  }
}
