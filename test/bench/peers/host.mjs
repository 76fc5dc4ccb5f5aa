/* global AbortController */
// Runs the peer named on the command line, and times it from inside its process, as its users would meet it.
//
// A peer exports `connect(baseURL, tools)`, which gives a function that opens a conversation: `{ ask, close? }`.
// `ask(text, onText, signal)` streams one turn, keeps it in the history, and resolves when the turn is over.
import process from 'node:process';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveParent } from '../serve-parent.cjs';

const [name, baseURL, offered] = process.argv.slice(2);
const tools = JSON.parse(offered).map((tool) => ({ ...tool, execute }));
const peer = import(`./${name}.mjs`).then(({ connect }) => connect(baseURL, tools));
const nowMs = () => Number(process.hrtime.bigint()) / 1e6;
const open = async () => (await peer)();

let turn;
let underway;

async function execute() {
  turn.toolRuns++;
  if (turn.toolMs) await sleep(turn.toolMs);
  return turn.result;
}

serveParent({
  async play(turns) {
    const [conversation, played] = [await open(), []];
    for (const { say, ...tool } of turns) {
      turn = { ...tool, answer: '', toolRuns: 0 };
      const { signal } = new AbortController();
      const since = nowMs();
      const onText = (piece) => {
        turn.answer += piece;
        if (piece) turn.firstWordsMs ??= nowMs() - since;
        if (/[.!?]/.test(piece)) turn.firstSentenceMs ??= nowMs() - since;
      };
      await conversation.ask(say, onText, signal);
      played.push({ ...turn, wholeMs: nowMs() - since });
    }
    await conversation.close?.();
    return played;
  },

  async begin(text) {
    const [conversation, controller] = [await open(), new AbortController()];
    const over = conversation
      .ask(text, () => {}, controller.signal)
      .catch((error) => {
        if (!controller.signal.aborted) throw error;
      });
    underway = { conversation, controller, over };
  },

  cancel() {
    const at = nowMs();
    underway.controller.abort();
    return at;
  },

  async finish() {
    await underway.over;
    await underway.conversation.close?.();
  },
});
