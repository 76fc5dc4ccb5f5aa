/**
 * Checks that an event costs no more with ten times the open conversations, stored conversations or turns in the
 * log. The times include the HTTP round trip, which does not grow, so `open` and `stored` report the server's CPU
 * time too.
 */
import { Turns, inParallel } from '../client';
import { type Row, figure } from '../goals';
import type { Server } from '../lab';
import { median } from '../statistics';
import { Crowd, idsOf } from './crowd';
import type { Findings, Measure } from './measure';

const TIMES = 10;
const FILLED_AT_ONCE = 25;
const EVENT = { type: 'backchannel' };

function row(measure: string, baseline: string, small: number[], large: number[]): Row {
  return {
    measure,
    unit: 'ms',
    value: median(large),
    against: median(small),
    baseline,
    goal: { atMost: 1.2 },
  };
}

interface Side {
  readonly server: Server;
  readonly ids: string[];
}

/** Sends events to two servers by turns, each going round all of its conversations. The first half warms up. */
async function compare(what: string, sides: readonly [Side, Side], events: number): Promise<Findings> {
  const times: [number[], number[]] = [[], []];
  const cpuMs = () => Promise.all(sides.map(({ server }) => server.probe.call('cpuMs')));
  let before: number[] = [];
  for (let count = 0; count < 2 * events; count++) {
    if (count === events) before = await cpuMs();
    for (const [index, { server, ids }] of sides.entries()) {
      const { ms } = await server.client.post(ids[count % ids.length]!, EVENT);
      if (count >= events) times[index]!.push(ms);
    }
  }
  const [smallCpu, largeCpu] = (await cpuMs()).map((ms, index) => figure((ms - before[index]!) / events));
  const [few, many] = sides.map(({ ids }) => ids.length.toLocaleString('en'));
  return {
    rows: [row(`Event p50, ${many!} ${what}`, few!, ...times)],
    notes: [
      `An event took ${largeCpu!} ms of CPU among ${many!} conversations (${what}), and ${smallCpu!} ms among ${few!}.`,
    ],
  };
}

export const open: Measure = async (lab, size) => {
  const model = lab.model();
  const crowd = new Crowd(lab, model);
  async function side(count: number) {
    const [server, ids] = [await lab.twospeed(model), idsOf('open', count)];
    await crowd.listen(server, ids);
    await crowd.speak(server, ids);
    return { server, ids };
  }
  const few = size(100, 20);
  const sides = [await side(few), await side(few * TIMES)] as const;
  const findings = await compare('mid-turn', sides, size(2000, 200));
  await crowd.check();
  return findings;
};

/** At full size both sides have more than the server keeps in memory, so every event loads its conversation. */
export const stored: Measure = async (lab, size) => {
  const model = lab.model();
  async function side(count: number) {
    const [server, ids] = [await lab.twospeed(model), idsOf('stored', count)];
    await inParallel(count, FILLED_AT_ONCE, (index) => server.client.post(ids[index]!, EVENT));
    return { server, ids };
  }
  const few = size(1500, 50);
  const sides = await Promise.all([side(few), side(few * TIMES)]);
  return compare('stored', sides, size(2000, 200));
};

/** Ten short logs share the timed turns that one long log takes alone, so it stays ten times as long. */
export const log: Measure = async (lab, size) => {
  const { client } = await lab.twospeed(lab.model());
  const turns = await Turns.follow(client);
  const ids = idsOf('short', TIMES);
  const [filled, timed] = [size(700, 100), size(300, 50)];
  const pair = async (count: number) => ({
    short: await turns.ask(ids[count % TIMES]!, 'chat'),
    long: await turns.ask('long', 'chat'),
  });
  for (let count = 0; count < filled; count++) await pair(count);
  const pairs: Awaited<ReturnType<typeof pair>>[] = [];
  for (let count = 0; count < timed; count++) pairs.push(await pair(count));

  const rowOf = (what: string, part: 'acknowledgementMs' | 'wholeMs') =>
    row(
      `${what} p50, log of ${filled} turns`,
      `of ${filled / TIMES}`,
      pairs.map(({ short }) => short[part]),
      pairs.map(({ long }) => long[part]),
    );
  return { rows: [rowOf('Message', 'acknowledgementMs'), rowOf('Turn', 'wholeMs')], notes: [] };
};
