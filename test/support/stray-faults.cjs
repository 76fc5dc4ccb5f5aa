// Preloaded into a server: a turn whose request names a kind of stray exception throws one, and then never ends by itself.
const { createRequire } = require('node:module');
const process = require('node:process');
const { setTimeout } = require('node:timers');

const load = createRequire(process.argv[1]);
load('reflect-metadata');
const { prototype } = load('./reasoner/reasoner').Reasoner;
const { reason } = prototype;

const strike = () => {
  throw new Error('injected');
};
const STRAYS = {
  timer: () => setTimeout(strike, 1),
  promise: () => void Promise.resolve().then(strike),
  listener: () => {
    const controller = new globalThis.AbortController();
    controller.signal.addEventListener('abort', strike);
    controller.abort();
  },
};

prototype.reason = function (turn) {
  const stray = STRAYS[turn.brief().situation.request.at(-1)];
  if (!stray) return reason.call(this, turn);
  stray();
  return new Promise(() => undefined);
};
