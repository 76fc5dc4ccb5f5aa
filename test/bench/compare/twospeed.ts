import { Turns, message } from '../client';
import type { Server } from '../lab';
import { SAY } from '../phrases';
import type { Contestant } from './contestant';

/** As a REST client meets it: a POST, with the answer on an event stream that is already open. */
export async function twospeed(name: string, { client }: Server): Promise<Contestant> {
  const turns = await Turns.follow(client);
  let conversations = 0;
  const newId = () => `compare-${++conversations}`;
  return {
    name,
    ask: (kind) => turns.ask(newId(), kind),
    async begin() {
      const id = newId();
      await client.post(id, message(SAY.stall));
      return { cancel: async () => (await turns.cancel(id)).sentAt, finish: () => Promise.resolve() };
    },
  };
}
