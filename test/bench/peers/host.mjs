/* global AbortController */
// Runs the peer named on the command line, and times it from inside its process, as its users would meet it.
//
// A peer exports `connect(baseURL)`, which gives a function that opens a conversation: `{ ask, close? }`.
// `ask(text, onText, signal)` streams one turn, and resolves when the turn is over.
import process from 'node:process';
import { serveParent } from '../serve-parent.cjs';
import { clock } from './job.mjs';

const [name, baseURL] = process.argv.slice(2);
const peer = import(`./${name}.mjs`).then(({ connect }) => connect(baseURL));
const nowMs = () => Number(process.hrtime.bigint()) / 1e6;
const open = async () => (await peer)();

let underway;

serveParent({
  async ask(text) {
    const conversation = await open();
    const { signal } = new AbortController();
    let [answer, firstWordsMs] = ['', undefined];
    clock.runs = 0;
    const since = nowMs();
    const onText = (piece) => {
      if (piece) firstWordsMs ??= nowMs() - since;
      answer += piece;
    };
    await conversation.ask(text, onText, signal);
    const wholeMs = nowMs() - since;
    await conversation.close?.();
    return { answer, toolRuns: clock.runs, firstWordsMs, wholeMs };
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
