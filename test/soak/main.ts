/**
 * npm run soak [-- --kills COUNT] [--seed N] [--postgres]
 *
 * Kills the real server with SIGKILL at random moments under traffic, and exits 1 if one of the CHECKS in
 * evidence.ts fails. With --postgres it kills and freezes among three instances, on a scratch database of the
 * server that TEST_POSTGRES_URL names (by default 127.0.0.1:5432). The scripted planner asks for a write again
 * after every restart, so only the server can prevent a second run. An MCP stand-in counts the runs from outside.
 */
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import {
  CHECKS,
  type Evidence,
  eventsOf,
  failuresOf,
  isClosing,
  readsAheadIn,
  remindersIn,
} from './evidence';
import { soak } from './soak';

const MAX_BREACHES_SHOWN = 10;
const KILLS_PER_PROGRESS_LINE = 10;

async function main() {
  const { values } = parseArgs({
    options: { kills: { type: 'string' }, seed: { type: 'string' }, postgres: { type: 'boolean' } },
  });
  const [kills, seed] = [Number(values.kills ?? 100), Number(values.seed ?? randomInt(2 ** 30))];
  if (!Number.isInteger(kills) || kills < 1 || !Number.isInteger(seed))
    throw new Error('Usage: npm run soak -- [--kills COUNT] [--seed WHOLE_NUMBER] [--postgres]');
  const engine = values.postgres ? 'postgres' : 'sqlite';
  console.log(`${kills} kills on ${engine}, seed ${seed}`);

  const onKill = (count: number) => count % KILLS_PER_PROGRESS_LINE === 0 && console.log(`  kill ${count}`);
  const { evidence, freezes, warnings } = await soak({ engine, kills, seed, onKill });
  for (const [name, count] of Object.entries({ kills, freezes, ...tally(evidence) }))
    console.log(String(count).padStart(7), name);
  console.log('The servers warned:');
  for (const [warning, count] of countEach(warnings)) console.log(String(count).padStart(7), warning);

  const failures = failuresOf(evidence);
  for (const name of Object.keys(CHECKS)) {
    const breaches = failures[name];
    const shown = breaches?.slice(0, MAX_BREACHES_SHOWN).join(', ');
    console.log(breaches ? `FAILED  ${name} (${breaches.length}): ${shown}` : `ok      ${name}`);
  }
  return Object.keys(failures).length === 0;
}

function tally({ acknowledged, bankCalls, log, audit }: Evidence) {
  const closings = eventsOf(log, 'turn').filter(isClosing);
  const turns = (ending: string) => closings.filter(({ state }) => state === ending).length;
  const causes = closings.flatMap(({ cause }) => cause ?? []);
  const bubbles = eventsOf(log, 'bubble');
  return {
    'messages acknowledged': acknowledged.length,
    'turns completed': turns('completed'),
    'turns cancelled': turns('cancelled'),
    'turns failed': turns('failed'),
    ...Object.fromEntries(countEach(causes.map((cause) => `  of them with ${cause}`))),
    'skill runs seen by the MCP server': bankCalls.length,
    'reads that ran ahead': readsAheadIn(log).length,
    ...Object.fromEntries(
      countEach(readsAheadIn(log).map(({ skill_id, status }) => `  ${skill_id}: ${status}`)),
    ),
    'calls cut off by a restart': eventsOf(log, 'skill').filter(({ summary }) =>
      summary.includes('a restart'),
    ).length,
    'second tries held for approval': bubbles.filter(({ text }) => text.startsWith('I tried this before'))
      .length,
    bubbles: bubbles.length,
    reminders: remindersIn(log).length,
    'audit entries': audit.entries,
  };
}

/** The commonest first. */
function countEach(items: readonly string[]) {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a);
}

main().then(
  (held) => process.exit(held ? 0 : 1),
  (error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exit(1);
  },
);
