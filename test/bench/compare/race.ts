import { setTimeout as sleep } from 'node:timers/promises';
import type { Child } from '../child';
import type { Contestant, Played } from './contestant';
import type { ModelApi } from './model.main';
import { KINDS, type Kind, type Round, UNTIMED } from './turns';

const HANG_UP_WAIT_MS = 2000;
/** Before each turn, so that none is measured in the wake of another. */
const QUIET_MS = 20;
/** Long enough for every call of the turn to have begun to stream. */
const CANCEL_AFTER_MS = 100;
/** The cancel comes this much later each round, so that it falls at every point between two tokens. */
const CANCEL_SHIFT_MS = 7;

export type Model = Child<ModelApi>;
export type Sample = Played & { readonly calls: number };

export interface Times {
  readonly name: string;
  readonly turns: Record<Kind, Sample[]>;
}

/** The contestants take turns, one at a time. */
export async function race(contestants: readonly Contestant[], model: Model, rounds: readonly Round[]) {
  const all = contestants.map(({ name }): Times => {
    const turns = Object.fromEntries(KINDS.map((kind) => [kind, new Array<Sample>()]));
    return { name, turns: turns as Times['turns'] };
  });
  await model.call('takeCalls');
  for (const [done, round] of rounds.entries()) {
    console.error(`round ${done + 1} of ${rounds.length}`);
    for (const [index, contestant] of contestants.entries()) {
      for (const kind of KINDS.filter((one) => done === 0 || !UNTIMED.includes(one))) {
        await sleep(QUIET_MS);
        const [played] = await contestant.play([round[kind]]);
        all[index]!.turns[kind].push({ ...played!, calls: (await model.call('takeCalls')).length });
      }
    }
  }
  return all;
}

/** From each cancel until the model's connections have closed; Infinity if one is still open after the wait. */
export async function timeCancels(contestant: Contestant, model: Model, rounds: number) {
  const samples: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const turn = await contestant.begin();
    await model.call('untilStalled', 1);
    await sleep(CANCEL_AFTER_MS + round * CANCEL_SHIFT_MS);
    const cancelledAt = await turn.cancel();
    const closedAt = (await model.call('untilHungUp', HANG_UP_WAIT_MS)) ?? Infinity;
    await turn.finish();
    if (closedAt < cancelledAt) throw new Error(`${contestant.name} hung up before the cancel`);
    samples.push(closedAt - cancelledAt);
  }
  return samples;
}
