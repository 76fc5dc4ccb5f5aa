/** The scripted model of `npm run bench`, as a process. It answers at once. */
import { type ModelRequest, ScriptedModel, call, httpError, say } from '../support/scripted-model';
import { ANSWER_PIECES, SAY } from './phrases';
import { serveParent } from './serve-parent.cjs';
import { Stalls } from './stalls';
import { nowMs } from './statistics';
import { TokenTap } from './token-tap';

const [CALL, DONE, ANSWER] = [call('clock_now'), say('done'), say(ANSWER_PIECES)];

const tap = new TokenTap();
const stalls = new Stalls();

function respond(request: ModelRequest) {
  const { lastUser: said, isPlan, body } = request;
  if (said === SAY.stall) return stalls.script(request);
  if (said === SAY.flow) return isPlan ? DONE : tap.script(request);
  if (said !== SAY.tool && said !== SAY.chat) return httpError(400, `Nothing is scripted for "${said}"`);
  if (!isPlan) return ANSWER;
  return said === SAY.tool && body.messages.at(-1)?.role !== 'tool' ? CALL : DONE;
}

const started = ScriptedModel.start().then((model) =>
  model.onRequest((request) => {
    model.requests.length = 0;
    return respond(request);
  }),
);

const api = {
  url: async () => (await started).url,
  untilStalled: stalls.untilStalled,
  untilHungUp: stalls.untilHungUp,
  flow: (tokensPerSecond: number) => tap.run(tokensPerSecond),
  flowed: () => ({ streams: tap.streams, tokens: tap.tokens, at: nowMs() }),
};

export type ModelApi = typeof api;
serveParent(api);
