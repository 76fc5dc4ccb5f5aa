/**
 * Plays the rounds of `reflex` to three servers by turns: one on SQLite, and two that share a scratch PostgreSQL
 * database with `synchronous_commit=on`. `owner` owns every conversation, so `other` has to forward each event.
 */
import { causeOf } from '../../../src/runtime/log';
import { ScratchDatabase } from '../../support/postgres';
import type { Row } from '../goals';
import { median } from '../statistics';
import type { BaselineApi } from './bare-answer';
import { KINDS, TITLES, play } from './latency';
import type { Measure } from './measure';

/** The three take turns, so that a slow spell of the machine falls on all of them. */
const ROUNDS_AT_A_TIME = 10;

export const postgres: Measure = async (lab, size) => {
  const database = await ScratchDatabase.create().catch(causeOf);
  if (typeof database === 'string')
    return {
      rows: [],
      notes: [`PostgreSQL was not measured (${database}). TEST_POSTGRES_URL names a server.`],
    };
  lab.onClose(() => database.drop());
  // Tests do without it, but a real commit waits for the disk.
  await database.query(`alter database ${database.name} set synchronous_commit = on`);

  const model = lab.model();
  const bare = lab.client(await lab.script<BaselineApi>('speed/bare-http.main.ts').call('url'));
  const start = async (settings = {}) => (await lab.twospeed(model, settings)).client;
  const [sqlite, owner] = [await start(), await start({ DATABASE_URL: database.url })];
  const rigs = {
    sqlite: { bare, model, ours: sqlite },
    owner: { bare, model, ours: owner },
    other: { bare, model, ours: await start({ DATABASE_URL: database.url }), owner },
  };

  async function time(name: string, rounds: number) {
    const all = { sqlite: [], owner: [], other: [] } as Record<
      keyof typeof rigs,
      Awaited<ReturnType<typeof play>>[]
    >;
    for (let done = 0; done < rounds; done += ROUNDS_AT_A_TIME) {
      for (const side of ['sqlite', 'owner', 'other'] as const)
        all[side].push(await play(rigs[side], `${name}-${side}-${done}`, ROUNDS_AT_A_TIME));
    }
    return (side: keyof typeof rigs, kind: (typeof KINDS)[number]) =>
      median(all[side].flatMap((times) => times[kind]));
  }
  await time('warm-up', size(700, 30));
  const p50 = await time('idle', size(500, 50));

  const rowsOf = (side: 'owner' | 'other', atMost: number) =>
    KINDS.map((kind): Row => ({
      measure: `${TITLES[kind]} p50, PostgreSQL ${side}`,
      unit: 'ms',
      value: p50(side, kind),
      against: p50('sqlite', kind),
      baseline: 'SQLite',
      goal: { atMost },
    }));
  const [server] = await database.query(
    `select current_setting('server_version') as version, current_setting('fsync') as fsync`,
  );
  return {
    rows: [...rowsOf('owner', 2.5), ...rowsOf('other', 5)],
    notes: [
      `PostgreSQL ${String(server?.version)} ran with \`synchronous_commit=on\` and \`fsync=${String(server?.fsync)}\`.`,
    ],
  };
};
