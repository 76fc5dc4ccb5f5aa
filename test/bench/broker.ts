/**
 * npm run bench:broker [-- --quick]
 *
 * Times a dialogue line from its publication until its reflex arrives back. The baseline is a bare amqplib responder
 * that is as durable on the broker: a durable queue, manual acknowledgements, and a persistent, confirmed answer.
 * twospeed also commits to SQLite and starts a turn. Each side is a process of its own, and they take turns, so that
 * both meet the same noise. It needs RabbitMQ on 127.0.0.1 (TEST_RMQ_PORT, or 5672), and exits 1 if the goal is missed.
 */
import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { connect } from 'amqplib';
import { BROKER_URL, Peer, until } from '../support/peer';
import { ScriptedModel, say } from '../support/scripted-model';
import { goalTable } from './goals';
import { median } from './statistics';

const GOAL_RATIO = 4;
const FULL = { warmUps: 300, rounds: 1000 };
const QUICK = { warmUps: 10, rounds: 30 };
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

async function measure(bare: Peer, ours: Peer, { warmUps, rounds }: typeof FULL) {
  const times = { bare: [] as number[], twospeed: [] as number[] };
  for (let round = -warmUps; round < rounds; round++) {
    const [bareMs, oursMs] = [await roundTripMs(bare), await roundTripMs(ours)];
    await until(() => ours.texts.includes(REPLY));
    if (round < 0) continue;
    times.bare.push(bareMs);
    times.twospeed.push(oursMs);
  }
  return times;
}

async function main() {
  const size = parseArgs({ options: { quick: { type: 'boolean' } } }).values.quick ? QUICK : FULL;
  const [bare, ours] = [await Peer.start(), await Peer.start()];
  const folder = mkdtempSync(join(tmpdir(), 'twospeed-'));
  const BARE_KEY = bare.env.TEXT_INTERFACE_KEY;
  bare.prefixes.push(BARE_KEY);
  const children = [fork(__filename, { execArgv: FROM_SOURCE, env: { ...process.env, BARE_KEY } })];
  try {
    const signal = AbortSignal.timeout(START_TIMEOUT_MS);
    const [modelUrl] = (await once(children[0]!, 'message', { signal })) as [string];
    const env = {
      ...ours.env,
      PORT: '0',
      DATABASE_URL: `sqlite:${join(folder, 'bench.db')}`,
      OPENAI_BASE_URL: modelUrl,
      WEATHER_URL: `${modelUrl}/unused`,
      GEOCODING_URL: `${modelUrl}/unused`,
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

    const times = await measure(bare, ours, size);
    const [value, against] = [median(times.twospeed), median(times.bare)];
    const row = { measure: 'Reflex p50', unit: 'ms', value, against, baseline: 'bare amqplib' };
    console.log(
      `${goalTable([{ ...row, goal: { atMost: GOAL_RATIO } }])}\n\nMedians of ${size.rounds} rounds.`,
    );
    if (value / against > GOAL_RATIO) process.exitCode = 1;
  } finally {
    await Promise.all(children.flatMap((child) => (child.kill() ? once(child, 'exit') : [])));
    await Promise.all([bare.close(), ours.close()]);
    rmSync(folder, { recursive: true, force: true });
  }
}

void (process.env.BARE_KEY ? respondBarely(process.env.BARE_KEY) : main());
