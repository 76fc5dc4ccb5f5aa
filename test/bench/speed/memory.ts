/**
 * RSS is read from the operating system, after a forced garbage collection except when idle. RSS can hide growth
 * in pages that the process already had, so the live heap is reported too.
 *
 * - `memory`: after a warm-up, 1,000 conversations each open a stream and finish a turn ("at rest"). Each then
 *   starts another, which holds a model connection too ("mid-turn"). The growth at each stage is divided among
 *   them.
 * - `endurance`: 100,000 turns, five to a conversation, against a model that answers at once. It takes longest.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { Turns, inParallel } from '../client';
import { type Row, figure } from '../goals';
import type { Server } from '../lab';
import { nowMs, slope } from '../statistics';
import { Crowd, idsOf } from './crowd';
import type { Measure } from './measure';

const [KB, MB] = [1e3, 1e6];
/** For closed connections to go, and for freed pages to be given back. */
const SETTLE_MS = 500;
const TURNS_AT_ONCE = 25;
const TOOL_TURN_EVERY = 10;
const READINGS = 10;
/** By this reading the cache of idle conversations is full, and the heap has found its size. */
const FIRST_STEADY_READING = 2;
const FLAT = { atMost: 1.1 };

async function weigh({ probe, rssBytes }: Server) {
  await sleep(SETTLE_MS);
  const heap = await probe.call('liveHeapBytes');
  await sleep(SETTLE_MS);
  return { heap, rss: rssBytes() };
}

export const memory: Measure = async (lab, size) => {
  const model = lab.model();
  const server = await lab.twospeed(model);
  const crowd = new Crowd(lab, model);
  await sleep(4 * SETTLE_MS);
  const idle = server.rssBytes();

  // Compiled code and the young generation grow with the first work, whatever the number of conversations.
  const turns = await Turns.follow(server.client);
  await inParallel(TURNS_AT_ONCE, TURNS_AT_ONCE, async (index) => {
    for (let turn = 0; turn < size(40, 4); turn++) await turns.ask(`warm-up-${index}`, 'chat');
  });
  const warm = await weigh(server);

  const ids = idsOf('open', size(1000, 200));
  await crowd.listen(server, ids);
  await inParallel(ids.length, TURNS_AT_ONCE, (index) => turns.ask(ids[index]!, 'chat'));
  turns.close();
  const resting = await weigh(server);
  await crowd.speak(server, ids);
  const working = await weigh(server);
  await crowd.check();

  const each = (reading: typeof warm, part: 'rss' | 'heap') => (reading[part] - warm[part]) / ids.length / KB;
  const limit = (measure: string, value: number, against: number, unit: string): Row => ({
    measure,
    unit,
    value,
    against,
    baseline: 'limit',
    goal: { atMost: 1 },
  });
  return {
    rows: [
      limit('RSS, idle', idle / MB, 200, 'MB'),
      limit('RSS per conversation, at rest', each(resting, 'rss'), 100, 'KB'),
      limit('RSS per conversation, mid-turn', each(working, 'rss'), 100, 'KB'),
    ],
    notes: [
      `Warmed up and at rest, RSS was ${figure(warm.rss / MB)} MB. Each of ${figure(ids.length)} open ` +
        `conversations then added ${figure(each(resting, 'heap'))} KB of live heap between turns, and ` +
        `${figure(each(working, 'heap'))} KB mid-turn.`,
    ],
  };
};

export const endurance: Measure = async (lab, size) => {
  const server = await lab.twospeed(lab.model());
  const turns = await Turns.follow(server.client);
  const [total, turnsEach] = [size(100_000, 5000), size(5, 1)];
  const conversations = total / READINGS / turnsEach;

  const readings = [];
  let [started, workMs] = [0, 0];
  for (let reading = 1; reading <= READINGS; reading++) {
    const since = nowMs();
    await inParallel(conversations, TURNS_AT_ONCE, async (index) => {
      for (let turn = 0; turn < turnsEach; turn++)
        await turns.ask(`part-${reading}-${index}`, ++started % TOOL_TURN_EVERY === 0 ? 'tool' : 'chat');
    });
    workMs += nowMs() - since;
    const { rss, heap } = await weigh(server);
    readings.push({ turns: started, rss, heap });
    console.error(
      `  ${figure(started)} turns: RSS ${figure(rss / MB)} MB, live heap ${figure(heap / MB)} MB`,
    );
  }

  const steady = readings.slice(FIRST_STEADY_READING - 1);
  const [first, last] = [steady[0]!, steady.at(-1)!];
  const row = (name: string, part: 'rss' | 'heap'): Row => ({
    measure: `${name} after ${figure(last.turns)} turns`,
    unit: 'MB',
    value: last[part] / MB,
    against: first[part] / MB,
    baseline: figure(first.turns),
    goal: FLAT,
  });
  const cpuMs = await server.probe.call('cpuMs');
  return {
    rows: [row('RSS', 'rss'), row('Live heap', 'heap')],
    notes: [
      `From turn ${figure(first.turns)} on, the live heap's trend was ` +
        `${figure(slope(steady.map(({ turns, heap }) => [turns, heap])))} bytes a turn. The server finished ` +
        `${figure((1000 * total) / workMs)} turns a second, on ${figure(cpuMs / total)} ms of CPU each.`,
    ],
  };
};
