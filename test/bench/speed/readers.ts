/**
 * Two servers take the same events by turns, while another process holds 500 streams of `/v1/events` open on one
 * of them. The figure is each server's CPU time for a message with its whole turn, and for a single backchannel
 * event.
 */
import { message } from '../client';
import type { Server } from '../lab';
import { SAY } from '../phrases';
import type { Measure } from './measure';
import type { ReadersApi } from './readers.main';

const READERS = 500;

/** Each posts one event, and gives the cursor of the last that it puts in the log. */
const EVENTS = {
  turn: async ({ client }: Server, id: string) => {
    let { cursor } = await client.post(id, message(SAY.chat));
    for (;;) {
      const page = await client.poll(id, cursor);
      ({ cursor } = page);
      if (page.events.some((event) => event.type === 'turn' && event.state === 'completed')) return cursor;
    }
  },
  event: async ({ client }: Server, id: string) =>
    (await client.post(id, { type: 'backchannel' })).cursor + 1,
};

/** One event at a time, and each reaches every reader before the next is posted, so no write carries two. */
export const readers: Measure = async (lab, size) => {
  const model = lab.model();
  const [alone, watched] = [await lab.twospeed(model), await lab.twospeed(model)];
  const crowd = lab.script<ReadersApi>('speed/readers.main.ts');
  await crowd.call('open', watched.url, READERS);
  const count = size(150, 10);

  const rows = [];
  for (const [what, post] of Object.entries(EVENTS)) {
    const cpuMs = async () => {
      const before = await Promise.all([alone, watched].map(({ probe }) => probe.call('cpuMs')));
      for (let index = 0; index < count; index++) {
        await post(alone, `readers-${index}`);
        const got = await crowd.call('reach', await post(watched, `readers-${index}`));
        if (got.length !== 1) throw new Error(`Readers got different numbers of events: ${got.join(', ')}`);
      }
      const after = await Promise.all([alone, watched].map(({ probe }) => probe.call('cpuMs')));
      return after.map((ms, index) => (ms - before[index]!) / count) as [number, number];
    };
    // The first round warms up.
    await cpuMs();
    const [against, value] = await cpuMs();
    const measure = `CPU per ${what}, ${READERS} readers`;
    rows.push({ measure, unit: 'ms', value, against, baseline: 'none', goal: { atMost: 15 } });
  }
  return { rows, notes: [] };
};
