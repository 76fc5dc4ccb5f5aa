/**
 * From a dialogue line's publication to its reflex arriving back, against a bare amqplib responder that is as
 * durable: a durable queue, manual acknowledgements, and a persistent, confirmed answer. Each side is a process
 * of its own, and they take turns, so that both meet the same noise.
 */
import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from 'amqplib';
import { BROKER_URL, Peer, until } from '../support/peer';
import { ScriptedModel, say } from '../support/scripted-model';

const GOAL_RATIO = 4;
const WARM_UP_ROUNDS = 300;
const ROUNDS = 1000;
/** Before each line, so that neither side is measured in the wake of the other. */
const QUIET_MS = 10;
const START_TIMEOUT_MS = 120_000;
const REPLY = 'The kettle is on.';
const FROM_SOURCE = ['-r', require.resolve('@swc-node/register')];

/** The bare side. Its process also serves the scripted model, which is idle whenever this side is timed. */
async function respondBarely(key: string) {
  const connection = await connect(BROKER_URL, { noDelay: true });
  const channel = await connection.createConfirmChannel();
  await channel.assertQueue(`${key}.valawai`, { durable: true });
  await channel.bindQueue(`${key}.valawai`, 'amq.topic', key);
  await channel.consume(`${key}.valawai`, (message) => {
    if (!message) return;
    const line = JSON.parse(message.content.toString()) as { speaker: string };
    if (line.speaker !== 'AI') {
      const answer = Buffer.from(JSON.stringify({ ...line, speaker: 'AI', text: 'one sec' }));
      channel.publish('amq.topic', key, answer, { persistent: true, contentType: 'application/json' });
    }
    channel.ack(message);
  });
  const model = await ScriptedModel.start();
  process.send?.(model.onAnswer(say(REPLY)).url);
}

async function roundTripMs(peer: Peer) {
  await sleep(QUIET_MS);
  let arrivedAt = 0;
  peer.lines.length = 0;
  peer.onLine = () => (arrivedAt ||= performance.now());
  const sentAt = performance.now();
  await peer.say('please make some tea');
  if ((await until(() => peer.texts[0])) === REPLY)
    throw new Error('The reply came with no reflex before it');
  return arrivedAt - sentAt;
}

async function measure(bare: Peer, ours: Peer) {
  const times = { bare: [] as number[], twospeed: [] as number[] };
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    const [bareMs, oursMs] = [await roundTripMs(bare), await roundTripMs(ours)];
    await until(() => ours.texts.includes(REPLY));
    if (round < 0) continue;
    times.bare.push(bareMs);
    times.twospeed.push(oursMs);
  }
  return times;
}

function percentile(times: readonly number[], share: number) {
  return times.toSorted((a, b) => a - b)[Math.floor(times.length * share)]!;
}

async function main() {
  const [bare, ours] = [await Peer.start(), await Peer.start()];
  const folder = mkdtempSync(join(tmpdir(), 'twospeed-'));
  bare.prefixes.push(bare.env.TEXT_INTERFACE_KEY);
  const children = [fork(__filename, [bare.env.TEXT_INTERFACE_KEY], { execArgv: FROM_SOURCE })];
  try {
    const signal = AbortSignal.timeout(START_TIMEOUT_MS);
    const [modelUrl] = (await once(children[0]!, 'message', { signal })) as [string];
    const env = {
      ...ours.env,
      PORT: '0',
      DATABASE_URL: `sqlite:${join(folder, 'bench.db')}`,
      OPENAI_BASE_URL: modelUrl,
      VALAWAI_DIALOGUE: 'true',
      MAX_MESSAGES_PER_MINUTE: '100000',
      // It runs in an empty folder, away from any .env file.
      SWC_NODE_PROJECT: join(__dirname, '../../tsconfig.json'),
    };
    const args = [...FROM_SOURCE, join(__dirname, '../../src/main.ts')];
    const server = spawn(process.execPath, args, { env, cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
    children.push(server);
    let output = '';
    server.stdout.on('data', (chunk: Buffer) => (output += chunk.toString()));
    while (!output.includes('Connected to the broker')) await once(server.stdout, 'data', { signal });

    const times = await measure(bare, ours);
    for (const [side, ms] of Object.entries(times)) {
      console.log(
        `${side.padEnd(9)} p50 ${percentile(ms, 0.5).toFixed(2)} ms  p95 ${percentile(ms, 0.95).toFixed(2)} ms`,
      );
    }
    const ratio = percentile(times.twospeed, 0.5) / percentile(times.bare, 0.5);
    console.log(
      `ratio of medians ${ratio.toFixed(2)} over ${ROUNDS} rounds; the goal is at most ${GOAL_RATIO}`,
    );
    if (ratio > GOAL_RATIO) process.exitCode = 1;
  } finally {
    await Promise.all(children.flatMap((child) => (child.kill() ? once(child, 'exit') : [])));
    await Promise.all([bare.close(), ours.close()]);
    rmSync(folder, { recursive: true, force: true });
  }
}

void (process.argv[2] ? respondBarely(process.argv[2]) : main());
