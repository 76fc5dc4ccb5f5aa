/**
 * `turn` measures what one turn costs with 10 and with 100 calls to an MCP tool, each with 8 KB of arguments and
 * of result; and with 10 and 100 messages of 16 KB, each of which reaches the planner. Disk is all that the server
 * writes to files, checkpoints included. CPU is the whole server's, prompts included. The first prompts of a turn
 * do not yet fill the token budget, so ten messages cost less than a tenth of a hundred.
 */
import { existsSync } from 'node:fs';
import { Turns, message } from '../client';
import type { Row } from '../goals';
import type { BigTurnApi } from './big-turn.main';
import type { Measure } from './measure';

const [FEW, MANY] = [10, 100];
const LONG_MESSAGE = 'Could you also look into the trains to Bergen? '.repeat(340);

export const turn: Measure = async (lab, size) => {
  const peer = lab.script<BigTurnApi>('speed/big-turn.main.ts');
  const mcpServers = { notes: { url: await peer.call('mcpUrl') } };
  const { client, probe } = await lab.twospeed(peer, {
    MCP_CONFIG: lab.file('mcp.json', JSON.stringify({ mcpServers })),
    SKILLS_ALLOW: 'notes.save',
    MAX_PLAN_STEPS: '100',
    PROBE_WRITES: 'true',
  });
  const turns = await Turns.follow(client);
  let conversations = 0;

  const plays = {
    async calls(id: string, count: number) {
      await peer.call('prepare', count);
      const [, events] = await turns.until('completed', id, message('could you save my notes?'));
      const ran = events.filter((event) => event.type === 'skill' && event.status === 'success').length;
      if (ran !== count) throw new Error(`Of ${count} calls, ${ran} ran`);
    },
    async messages(id: string, count: number) {
      await peer.call('prepare', 0);
      for (let sent = 1; sent <= count; sent++) {
        await client.post(id, message(`${sent}. ${LONG_MESSAGE}`));
        await peer.call('untilPlans', sent);
      }
      await turns.cancel(id);
    },
  };

  /** For one turn, on average. Both sizes do the same work in all, so that each has its share of checkpoints. */
  async function cost(what: keyof typeof plays, count: number, total: number) {
    const read = () => Promise.all([probe.call('cpuMs'), probe.call('fileBytes')]);
    const before = await read();
    for (let done = 0; done < total; done += count) await plays[what](`turn-${++conversations}`, count);
    const after = await read();
    return {
      cpu: ((after[0] - before[0]) * count) / total,
      bytes: (((after[1] - before[1]) / 1e6) * count) / total,
    };
  }

  const countsBytes = existsSync('/proc/self/io');
  const rows: Row[] = [];
  for (const what of ['calls', 'messages'] as const) {
    for (const count of [FEW, MANY]) await cost(what, count, size(2, 1) * MANY);
    const [few, many] = [await cost(what, FEW, size(5, 1) * MANY), await cost(what, MANY, size(5, 1) * MANY)];
    const row = (name: string, unit: string, part: 'cpu' | 'bytes'): Row => ({
      measure: `${name}, turn of ${MANY} ${what}`,
      unit,
      value: many[part],
      against: few[part],
      baseline: `of ${FEW}`,
      goal: { atMost: 12 },
    });
    rows.push(...(countsBytes ? [row('Disk', 'MB', 'bytes')] : []), row('CPU', 'ms', 'cpu'));
  }
  return { rows, notes: countsBytes ? [] : ['Bytes written are counted only on Linux.'] };
};
