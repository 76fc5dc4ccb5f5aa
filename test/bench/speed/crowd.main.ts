/** Holds many conversations open, so that their streams never busy the process that does the timing. */
import { Client, inParallel, message } from '../client';
import { SAY } from '../phrases';
import { serveParent } from '../serve-parent.cjs';

const OPENED_AT_ONCE = 10;

const seen = { streams: 0, working: 0, bubbles: 0 };

const api = {
  /** Opens an event stream for each id. */
  async listen(url: string, ids: string[]) {
    const client = new Client(url);
    await inParallel(ids.length, OPENED_AT_ONCE, async (index) => {
      let working = false;
      const stream = await client.stream(ids[index]!, (event) => {
        if (event.type === 'bubble' && event.kind === 'reply') seen.bubbles++;
        if (event.type !== 'turn') return;
        seen.working += Number(event.state === 'working') - Number(working);
        working = event.state === 'working';
      });
      seen.streams++;
      stream.on('close', () => seen.streams--);
    });
  },

  /** Starts a turn in each, whose answer is left flowing. */
  async speak(url: string, ids: string[]) {
    const client = new Client(url);
    await inParallel(ids.length, OPENED_AT_ONCE, (index) => client.post(ids[index]!, message(SAY.flow)));
    client.close();
  },

  seen: () => seen,
};

export type CrowdApi = typeof api;
serveParent(api);
