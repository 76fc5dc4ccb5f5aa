/**
 * npm run bench:peers [-- flags]
 *
 *   --only NAME,NAME   some of ai-sdk, openai-agents, langgraph and livekit
 *   --llama            paces the model by a real llama-server, with one slot and then two, on one thread
 *   --quick, --main and --cpu-prof are as in ../speed/main.ts.
 *
 * The peers and the tokenizer are a package of their own in ../peers, which the first run installs. A peer gets a
 * one-line persona and twospeed's built-in skills, with the same schemas, and its tools return the summary that
 * twospeed's skill gave. Each peer has a process of its own and is timed inside it, with tracing off and nothing
 * stored. twospeed has its default settings, and its times include HTTP and its commits.
 *
 * The model starts an answer at 300 ms and ends it at 400 ms; a tool call, or the planner's "done", arrives at the
 * end. The long spoken answer goes on at 50 tokens a second. The planner marks a call `final` only where a row
 * says so. Tools answer at once, except for the read of 200 ms. With --llama, the real server queues each request,
 * reads its prompt through its cache, and has a toy model write as many tokens as the scripted reply has. Each
 * scripted token is sent when the real one arrives.
 *
 * After a warm-up the contestants take turns, each turn in a new conversation, timed from the message. A peer's
 * first sentence ends at its full stop, and twospeed's is its first bubble at `pace: delivered`. A cancel is sent
 * while the model writes a token every 25 ms, and is timed until the model sees its last connection close. A wrong
 * answer, or a tool run too many or too few, stops the run.
 */
import { LlamaServer } from '../../models/servers/llama-server';
import { isOnPath } from '../../models/servers/program';
import { TOY_FOLDER, writeToys } from '../../models/toy/toy-model';
import { OpenMeteoStandIn, addPlace } from '../../support/open-meteo';
import { conditions, runCommand } from '../command';
import { Lab } from '../lab';
import { type Options, readOptions } from '../options';
import type { Contestant, Played } from './contestant';
import { bill } from './cost';
import type { ModelApi } from './model.main';
import { ratesOf } from './pace';
import { PEERS, installPeers, loadTokenizer, peer } from './peers';
import { type Model, type Times, race, timeCancels } from './race';
import { type Results, llamaTable, tables } from './report';
import { CONVERSATION, ROUNDS, TIMED, TOWNS, type Turn } from './turns';
import { twospeed } from './twospeed';

const CALL_MS = 400;
/** For the long conversation, which is not timed. Every draft has arrived before it is dropped. */
const SHORT_CALL_MS = 80;
/** The tags and the JSON that a model writes around a call. */
const CALL_FRAME_TOKENS = 3;
const SLOTS = [1, 2];
const REHEARSED: readonly Turn[] = [...Object.values(TIMED), ...CONVERSATION];

const sizesOf = ({ quick }: Options) => (quick ? { warmUps: 1, rounds: 1 } : { warmUps: 15, rounds: 5 });

/** @param final whether twospeed's planner says of every call that it is the last. */
async function teach(model: Model, final = false) {
  const { encode, decode } = loadTokenizer();
  const lessons = [...REHEARSED, ...ROUNDS.map(({ slow }) => slow)].map((turn) => ({
    final,
    ...turn,
    answerTokens: encode(turn.answer).map((token) => decode([token])),
    callTokens: encode(JSON.stringify(turn.call ?? '')).length + CALL_FRAME_TOKENS,
  }));
  await model.call('learn', lessons);
}

/** twospeed plays every turn first, and the peers get the tools that it offered and the summaries that they gave. */
async function enter(lab: Lab, model: Model, options: Options) {
  for (const town of TOWNS) addPlace(town);
  const weather = await OpenMeteoStandIn.start();
  lab.onClose(() => weather.close());
  const ours = await twospeed(
    await lab.twospeed(model, { ...weather.env, DEFAULT_TIMEZONE: 'Europe/Oslo' }),
    weather,
  );
  const played: Played[] = [];
  for (const turn of Object.values(TIMED)) played.push(...(await ours.play([turn])));
  played.push(...(await ours.play(CONVERSATION)));
  const offered = (await model.call('takeCalls')).find(({ body }) => body.tools)!.body.tools!;
  const job = {
    modelUrl: await model.call('url'),
    // An agent that writes its own answers needs no tool to ask a question.
    tools: offered.map((tool) => tool.function).filter(({ name }) => !name.startsWith('conversation_')),
    results: new Map(REHEARSED.map(({ answer }, index) => [answer, played[index]!.result])),
  };
  const contestants = [ours, ...options.only.map((file) => peer(lab, file, job))];
  for (const contestant of contestants) {
    for (let count = 0; count < sizesOf(options).warmUps; count++)
      for (const turn of Object.values(TIMED)) await contestant.play([{ ...turn, toolMs: 0 }]);
  }
  return contestants;
}

async function scripted(contestants: readonly Contestant[], model: Model, rounds: number) {
  await model.call('setCallMs', CALL_MS);
  const times = await race(contestants, model, ROUNDS.slice(0, rounds));
  await model.call('setCallMs', SHORT_CALL_MS);
  const converse = async (contestant: Contestant) => {
    await contestant.play(CONVERSATION);
    return bill(await model.call('takeCalls'), loadTokenizer().encode);
  };
  const all: Results[] = [];
  for (const [index, contestant] of contestants.entries()) {
    const bills = await converse(contestant);
    all.push({ ...times[index]!, bills, cancelMs: await timeCancels(contestant, model, rounds) });
  }
  await teach(model, true);
  const withFinal = await converse(contestants[0]!);
  return `${tables(all, withFinal)}\n\nMedians of ${rounds} rounds, at ${CALL_MS} ms a model call.`;
}

async function onLlama(contestants: readonly Contestant[], model: Model, rounds: number) {
  writeToys(TOY_FOLDER, ['slow']);
  const runs = new Map<number, Times[]>();
  let rates = '';
  for (const slots of SLOTS) {
    const llama = await LlamaServer.start({ toy: 'slow', slots, contextTokens: 4096 * slots });
    try {
      rates ||= await ratesOf(llama.origin);
      await model.call('useLlama', llama.origin);
      // So that each one's instructions and tools are in the server's cache.
      for (const contestant of contestants) await contestant.play([TIMED.chat]);
      runs.set(slots, await race(contestants, model, ROUNDS.slice(runs.size * rounds).slice(0, rounds)));
    } finally {
      await llama.stop();
    }
  }
  const peers = contestants.slice(1).map(({ name }) => name);
  return `${llamaTable(runs)}\n\nMedians of ${rounds} rounds, against ${peers.join(', ')}. ${rates}`;
}

function read() {
  const options = readOptions(process.argv.slice(2), Object.keys(PEERS));
  if (options.chart) throw new Error('--chart belongs to npm run bench');
  if (options.llama && !isOnPath('llama-server'))
    throw new Error('--llama needs llama-server on PATH, which `PATH=$(.ci/model-servers)` gives');
  return options;
}

async function report(options: Options) {
  installPeers();
  const lab = new Lab('peers', options);
  try {
    const model = lab.script<ModelApi>('compare/model.main.ts');
    await teach(model);
    const contestants = await enter(lab, model, options);
    const figures = await (options.llama ? onLlama : scripted)(contestants, model, sizesOf(options).rounds);
    return `${figures} ${conditions(options, lab.storage)}`;
  } finally {
    await lab.close();
  }
}

void runCommand(read, report);
