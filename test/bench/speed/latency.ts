/**
 * - `reflex`: each round posts a message that starts a turn and, once the model has its call, a cancel. The same
 *   body goes to a bare `node:http` server before each. Both must get reflex words, and the cancel must close the
 *   model's connection. A conversation has an open event stream.
 * - `loaded`: more rounds on the same server, while another process holds 1,000 conversations mid-turn, each with
 *   an event stream and an answer that is still arriving from the model.
 * - `crowded`: the same with 5,000. The memory figure is the process's peak.
 *
 * One request is timed at a time, so a long stall counts once, however many people it would have held up. Read the
 * slowest time beside the p99.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { GIVE_UP_AFTER_MS } from '../child';
import { type Client, Turns, message } from '../client';
import { type Row, figure } from '../goals';
import type { Lab, Model } from '../lab';
import { SAY } from '../phrases';
import { median, nowMs, percentile } from '../statistics';
import type { BaselineApi } from './bare-answer';
import { Crowd, idsOf } from './crowd';
import type { Findings, Measure } from './measure';

/** Before each timed request, so that none is measured in the wake of another. */
const QUIET_MS = 2;
const ROUNDS_PER_CONVERSATION = 10;
const TOKENS_PER_SECOND_EACH = 2;
/** A server that is short of CPU gets fewer rounds, so that the run ends before the model's answers do. */
const LOADED_FOR_MS = { settling: 10_000, busy: 90_000 };
export const KINDS = ['message', 'cancel'] as const;
export const TITLES = { message: 'Message', cancel: 'Cancel' };

type Size = Parameters<Measure>[1];

/**
 * A round is a message that starts a turn and a cancel that ends it, each after the same body to the baseline.
 * `owner` is another instance, which is made to own each conversation first.
 */
export async function play(
  rig: { bare: Client; ours: Client; model: Model; owner?: Client },
  name: string,
  rounds: number,
  limitMs = Infinity,
) {
  const deadline = nowMs() + limitMs;
  const { bare, ours, model } = rig;
  const times = { bare: [] as number[], message: [] as number[], cancel: [] as number[] };
  async function time(kind: keyof typeof times, post: () => ReturnType<Client['post']>) {
    await sleep(QUIET_MS);
    const { ms, reflex } = await post();
    if (kind !== 'bare' && !reflex) throw new Error(`A ${kind} got no reflex`);
    times[kind].push(ms);
  }

  for (const id of idsOf(name, rounds / ROUNDS_PER_CONVERSATION)) {
    if (nowMs() > deadline) break;
    await rig.owner?.post(id, { type: 'backchannel' });
    const turns = await Turns.follow(ours, id);
    // The stream has taken the kept-alive connection. This opens another, outside the timing.
    await ours.post('spare', { type: 'backchannel' });
    for (let round = 0; round < ROUNDS_PER_CONVERSATION; round++) {
      await time('bare', () => bare.post(id, message(SAY.stall)));
      await time('message', () => ours.post(id, message(SAY.stall)));
      await model.call('untilStalled', 1);
      await time('bare', () => bare.post(id, { type: 'cancel' }));
      await time('cancel', () => turns.cancel(id));
      if ((await model.call('untilHungUp', GIVE_UP_AFTER_MS / 2)) === null)
        throw new Error('A cancel left a model call open');
    }
    turns.close();
  }
  return times;
}

async function whileIdle(lab: Lab, size: Size, settings = {}) {
  const model = lab.model();
  const baseline = lab.script<BaselineApi>('speed/bare-http.main.ts');
  const server = await lab.twospeed(model, settings);
  const rig = { model, ours: server.client, bare: lab.client(await baseline.call('url')) };
  await play(rig, 'warm-up', size(1000, 30));
  const idle = await play(rig, 'idle', size(700, 50));
  const findings = {
    rows: KINDS.map((kind): Row => ({
      measure: `${TITLES[kind]} p50, idle`,
      unit: 'ms',
      value: median(idle[kind]),
      against: median(idle.bare),
      baseline: 'bare HTTP',
      goal: { atMost: 2.7 },
    })),
    notes: [],
    latencies: [
      { group: 'Idle', label: 'bare node:http', samples: idle.bare, baseline: true },
      ...KINDS.map((kind) => ({ group: 'Idle', label: kind, samples: idle[kind] })),
    ],
  } satisfies Findings;
  return { server, rig, idle, findings };
}

export const reflex: Measure = async (lab, size) => (await whileIdle(lab, size)).findings;

/** Times the same server when idle, and then with this many conversations mid-turn. */
async function underLoad(lab: Lab, size: Size, count: number, settings = {}) {
  const { server, rig, idle, findings } = await whileIdle(lab, size, settings);
  const ids = idsOf('crowd', count);
  const crowd = new Crowd(lab, rig.model);
  await crowd.listen(server, ids);
  await crowd.speak(server, ids);
  const wanted = TOKENS_PER_SECOND_EACH * ids.length;
  await rig.model.call('flow', wanted);
  await play(rig, 'settling', size(100, 10), LOADED_FOR_MS.settling);

  const before = await crowd.check();
  const busy = await play(rig, 'busy', size(1000, 100), LOADED_FOR_MS.busy);
  const after = await crowd.check();
  const seconds = (after.model.at - before.model.at) / 1000;
  const rate = (after.model.tokens - before.model.tokens) / seconds;
  const bubbles = (after.bubbles - before.bubbles) / seconds;
  if (rate < 0.9 * wanted || bubbles === 0)
    throw new Error(`The load fell short: ${figure(rate)} tokens and ${figure(bubbles)} bubbles a second`);

  const group = `${figure(ids.length)} conversations mid-turn`;
  const row = (kind: (typeof KINDS)[number]): Row => ({
    measure: `${TITLES[kind]} p99, ${figure(count)} mid-turn`,
    unit: 'ms',
    value: percentile(busy[kind], 99),
    against: median(idle[kind]),
    baseline: 'idle p50',
    goal: { atMost: 20 },
  });
  const note =
    `With ${group}, ${figure(rate)} tokens arrived and ${figure(bubbles)} bubbles left each second. ` +
    `The slowest of ${figure(2 * busy.message.length)} reflexes took ` +
    `${figure(Math.max(...busy.message, ...busy.cancel))} ms. ` +
    `The bare server, with no load of its own, had a p99 of ${figure(percentile(busy.bare, 99))} ms meanwhile.`;
  return { server, findings, busy, group, row, note };
}

/** Its goal is a ratio to the same server when idle, so it includes `reflex`. */
export const loaded: Measure = async (lab, size) => {
  const { findings, busy, group, row, note } = await underLoad(lab, size, size(1000, 100));
  return {
    rows: [...findings.rows, ...KINDS.map(row)],
    notes: [note],
    latencies: [...findings.latencies, ...KINDS.map((kind) => ({ group, label: kind, samples: busy[kind] }))],
  };
};

/** More turns than the default limits allow. */
export const crowded: Measure = async (lab, size) => {
  const count = size(5000, 500);
  const limits = { MAX_ACTIVE_TURNS: String(2 * count), MAX_READERS: String(2 * count) };
  const { server, row, note } = await underLoad(lab, size, count, limits);
  const memory: Row = {
    measure: `Peak RSS, ${figure(count)} mid-turn`,
    unit: 'MB',
    value: (await server.probe.call('peakRssBytes')) / 1e6,
    against: 700,
    baseline: 'limit',
    goal: { atMost: 1 },
  };
  return {
    rows: [row('cancel'), memory],
    notes: [`${note} Raised for this: \`${Object.keys(limits).join('`, `')}\`.`],
  };
};
