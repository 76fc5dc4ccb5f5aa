/**
 * autocannon keeps 50 connections busy, each sending control events to its own running turn. The baseline is one
 * Nest + Fastify route that parses the body and answers with JSON of the same shape, and neither validates nor
 * stores. The two sides alternate, and the figure is the median of the rounds after the first.
 */
import { createRequire } from 'node:module';
import { isAccepted, message, pathOf } from '../client';
import { SAY } from '../phrases';
import { median } from '../statistics';
import type { BaselineApi } from './bare-answer';
import { idsOf } from './crowd';
import type { Measure } from './measure';

const CONNECTIONS = 50;
const HANG_UP_WAIT_MS = 10_000;
/** Each one changes the turn: the second lifts the first one's hold, and the fourth the third's. */
const CYCLE = ['interrupt', 'backchannel', 'pause', 'resume'];

type Result = Record<'duration' | 'errors' | 'mismatches' | 'non2xx' | '2xx', number>;
// It ships no types.
const autocannon = createRequire(__filename)('autocannon') as (options: object) => Promise<Result>;

/** Each connection has a conversation of its own, and one request in flight. */
async function eventsPerSecond(url: string, ids: readonly string[], seconds: number) {
  const unclaimed = [...ids];
  const result = await autocannon({
    url,
    connections: ids.length,
    duration: seconds,
    verifyBody: (body: string) => isAccepted(body) || body.includes('"disposition":"coalesced"'),
    setupClient(client: { setRequests(requests: object[]): void }) {
      const path = pathOf(unclaimed.pop()!);
      const headers = { 'content-type': 'application/json' };
      client.setRequests(
        CYCLE.map((type) => ({ method: 'POST', path, headers, body: JSON.stringify({ type }) })),
      );
    },
  });
  const { errors, mismatches, non2xx } = result;
  if (errors + mismatches + non2xx > 0)
    throw new Error(`Control events failed: ${JSON.stringify({ url, errors, mismatches, non2xx })}`);
  return result['2xx'] / result.duration;
}

export const throughput: Measure = async (lab, size) => {
  const model = lab.model();
  const baseline = lab.script<BaselineApi>('speed/bare-nest.main.ts');
  const { url, client } = await lab.twospeed(model);
  const bareUrl = await baseline.call('url');
  const seconds = size(2, 1);

  const rates = { bare: [] as number[], ours: [] as number[] };
  for (let round = 0; round <= size(3, 1); round++) {
    const ids = idsOf(`round-${round}`, CONNECTIONS);
    rates.bare.push(await eventsPerSecond(bareUrl, ids, seconds));
    for (const id of ids) await client.post(id, message(SAY.stall));
    await model.call('untilStalled', CONNECTIONS);
    rates.ours.push(await eventsPerSecond(url, ids, seconds));
    for (const id of ids) {
      const { receipt } = await client.post(id, { type: 'cancel' });
      if (receipt.cancelled_work_units === 0) throw new Error('A turn ended under its control events');
    }
    await model.call('untilHungUp', HANG_UP_WAIT_MS);
  }

  const afterWarmUp = (side: keyof typeof rates) => median(rates[side].slice(1));
  return {
    rows: [
      {
        measure: 'Control events',
        unit: '/s',
        value: afterWarmUp('ours'),
        against: afterWarmUp('bare'),
        baseline: 'bare Nest',
        goal: { atLeast: 1 / 3 },
      },
    ],
    notes: [],
  };
};
