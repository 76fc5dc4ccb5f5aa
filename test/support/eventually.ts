import { setTimeout } from 'node:timers/promises';

export type Find<T> = () => T | undefined | false | Promise<T | undefined | false>;

/** Asks again and again until `find` gives something, and returns that. */
export async function eventually<T>(find: Find<T>, patienceMs = 20_000, pollMs = 20) {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    const found = await find();
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`Never true: ${find.toString()}`);
    await setTimeout(pollMs);
  }
}
