import { setTimeout as sleep } from 'node:timers/promises';
import { conditions, runCommand } from '../command';
import { Lab, type Model } from '../lab';
import { type Options, readOptions } from '../options';
import type { Contestant } from './contestant';
import { PEERS, installPeers, peer } from './peers';
import { HANG_UP_WAIT_MS, type Results, tables } from './report';
import { twospeed } from './twospeed';

const CALL_MS = 400;
/** Before each turn, so that none is measured in the wake of another. */
const QUIET_MS = 20;
/** Long enough for every call of the turn to have begun to stream. */
const CANCEL_AFTER_MS = 100;
/** The cancel comes this much later each round, so that it falls at every point between two tokens. */
const CANCEL_SHIFT_MS = 7;
const ALL_BUT_THE_CLOCK = 'weather.*,reminders.*';

async function timeToHangUp(contestant: Contestant, model: Model, afterMs: number) {
  const turn = await contestant.begin();
  await model.call('untilStalled', 1);
  await sleep(afterMs);
  const cancelledAt = await turn.cancel();
  const closedAt = await model.call('untilHungUp', HANG_UP_WAIT_MS);
  await turn.finish();
  if (closedAt !== null && closedAt < cancelledAt)
    throw new Error(`${contestant.name} hung up before the cancel`);
  return closedAt === null ? null : closedAt - cancelledAt;
}

async function race(contestants: readonly Contestant[], model: Model, quick: boolean) {
  const [warmUps, rounds] = quick ? [3, 3] : [100, 15];
  for (const contestant of contestants) {
    for (let count = 0; count < warmUps; count++) {
      await contestant.ask('chat');
      await contestant.ask('tool');
    }
  }
  await model.call('setCallMs', CALL_MS);
  for (const contestant of contestants) {
    for (let count = 0; count < warmUps / 10; count++) await timeToHangUp(contestant, model, CANCEL_AFTER_MS);
  }

  const all = contestants.map(({ name }): Results => ({ name, chat: [], tool: [], hangUpMs: [] }));
  for (let round = 0; round < rounds; round++) {
    console.error(`round ${round + 1} of ${rounds}`);
    for (const [index, contestant] of contestants.entries()) {
      for (const kind of ['chat', 'tool'] as const) {
        await sleep(QUIET_MS);
        await model.call('takeUsage');
        all[index]![kind].push({ ...(await contestant.ask(kind)), ...(await model.call('takeUsage')) });
      }
      all[index]!.hangUpMs.push(
        await timeToHangUp(contestant, model, CANCEL_AFTER_MS + round * CANCEL_SHIFT_MS),
      );
    }
  }
  return all;
}

function read() {
  const options = readOptions(process.argv.slice(2), Object.keys(PEERS));
  if (options.chart) throw new Error('--chart belongs to npm run bench');
  return options;
}

async function report(options: Options) {
  installPeers();
  const lab = new Lab('peers', options);
  try {
    const model = lab.model();
    const modelUrl = await model.call('url');
    const peers = options.only.map((file) => peer(lab, file, modelUrl));
    const ours = [
      await twospeed('twospeed', await lab.twospeed(model)),
      await twospeed('twospeed, clock only', await lab.twospeed(model, { SKILLS_DENY: ALL_BUT_THE_CLOCK })),
    ];
    const all = await race([...ours, ...peers], model, options.quick);
    return [
      tables(all.slice(0, ours.length), all.slice(ours.length)),
      `Medians of ${all[0]!.chat.length} rounds, at ${CALL_MS} ms a model call. ${conditions(options, lab.storage)}`,
    ].join('\n\n');
  } finally {
    await lab.close();
  }
}

void runCommand(read, report);
