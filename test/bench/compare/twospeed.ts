import type { OpenMeteoStandIn } from '../../support/open-meteo';
import { type Heard, Turns, message } from '../client';
import type { Server } from '../lab';
import { SAY } from '../phrases';
import type { Contestant, Played } from './contestant';
import type { Turn } from './turns';

/** As a REST client meets it: a POST, with the answer on an event stream that is already open. */
export async function twospeed({ client }: Server, weather: OpenMeteoStandIn): Promise<Contestant> {
  const turns = await Turns.follow(client);
  let conversations = 0;
  const newId = () => `compare-${++conversations}`;

  async function ask(id: string, turn: Turn): Promise<Played> {
    const { say, call, answer, spoken, mispredicted, toolMs = 0 } = turn;
    weather.reset();
    weather.delayMs = toolMs;
    const posted = { ...message(say), ...(spoken && { pace: 'delivered' }) };
    const confirm = (event: Heard) => {
      if (spoken && event.type === 'bubble')
        void client.post(id, { type: 'delivered', bubble_id: event.bubble_id });
    };
    const [{ sentAt, ms, reflex }, events] = await turns.until('completed', id, posted, confirm);
    const replies = events.flatMap((one) => (one.type === 'bubble' && one.kind === 'reply' ? one : []));
    const results = events.flatMap((one) => (one.type === 'skill' && one.status === 'success' ? one : []));
    const wanted = (call ? 1 : 0) + (mispredicted ? 1 : 0);
    if (replies.map(({ text }) => text).join(' ') !== answer || results.length !== wanted)
      throw new Error(`"${say}" went wrong in twospeed: ${JSON.stringify(events)}`);
    if (toolMs > 0 && weather.requests.length === 0) throw new Error(`"${say}" was answered from a cache`);
    const firstWordsMs = replies[0]!.heardAt - sentAt;
    return {
      reactionMs: reflex ? ms : firstWordsMs,
      firstWordsMs,
      firstSentenceMs: firstWordsMs,
      wholeMs: events.at(-1)!.heardAt - sentAt,
      result: results.at(-1)?.summary,
    };
  }

  return {
    name: 'twospeed',
    async play(script) {
      const [id, played] = [newId(), new Array<Played>()];
      for (const turn of script) played.push(await ask(id, turn));
      return played;
    },
    async begin() {
      const id = newId();
      await client.post(id, message(SAY.stall));
      return { cancel: async () => (await turns.cancel(id)).sentAt, finish: () => Promise.resolve() };
    },
  };
}
