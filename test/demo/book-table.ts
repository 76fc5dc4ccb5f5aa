import { type Clock, sleep } from '../../src/runtime/clock';
import type { Skill } from '../../src/skills/skill';

const BOOKING_MS = 2500;

/** A pretend write that needs approval, and takes long enough to be stopped half way. */
export function bookTable(clock: Clock): Skill {
  const what: NonNullable<Skill['describe']> = ({ people, time }) =>
    `table for ${String(people)} at ${String(time)}`;
  return {
    id: 'demo.book_table',
    description: 'Pretends to book a restaurant table.',
    parameters: {
      type: 'object',
      properties: { people: { type: 'string' }, time: { type: 'string' } },
      required: ['people', 'time'],
    },
    effect: 'write',
    defaultPolicy: 'confirm',
    describe: (args) => `book a ${what(args)}`,
    async run(args, { signal }) {
      await sleep(clock, BOOKING_MS, signal);
      signal.throwIfAborted();
      return { status: 'success', summary: `Your pretend ${what(args)} is booked.` };
    },
  };
}
