/** The scripted model, as a process. */
import { EventEmitter, once } from 'node:events';
import { Gate, type ModelRequest, Script, ScriptedModel } from '../support/scripted-model';
import { call, delta, httpError, raw, say } from '../support/scripted-model/script';
import { ANSWER, ANSWER_PIECES, PLANNER, SAY } from './phrases';
import { serveParent } from './serve-parent.cjs';
import { nowMs } from './statistics';
import { TokenTap } from './token-tap';

const TOOL = 'clock_now';
const NOTHING_TO_CALL = 'done';
const CHARS_PER_TOKEN = 4;
const MAX_TRICKLED_TOKENS = 100;
/** Text starts this far into a call, and streams until its end. */
const FIRST_TOKEN_SHARE = 0.75;

const tap = new TokenTap();
const changes = new EventEmitter();
let replies = repliesTaking(0);
let usage = { calls: 0, tokensIn: 0, tokensOut: 0 };
let stalled = { open: 0, lastClosedAt: 0, gate: new Gate() };

function repliesTaking(ms: number) {
  const gapMs = (ms * (1 - FIRST_TOKEN_SHARE)) / (ANSWER_PIECES.length - 1);
  const streamed = ANSWER_PIECES.flatMap((piece) => [gapMs, piece]).slice(1);
  // LangGraph drops a call whose stream has not named the role, as OpenAI's first chunk does.
  const tool = new Script([...raw(delta({ role: 'assistant' })).steps, ...call(TOOL).steps]);
  const done = say(NOTHING_TO_CALL);
  if (ms === 0) return { tool, done, answer: say(ANSWER_PIECES), trickle: [] };
  return {
    tool: tool.after(ms),
    done: done.after(ms),
    answer: say(streamed).after(ms * FIRST_TOKEN_SHARE),
    // A real model keeps writing until it is cut off, and some clients act on a cancel at the next token.
    trickle: Array.from({ length: MAX_TRICKLED_TOKENS }, () => [gapMs, 'word ']).flat(),
  };
}

function stall(request: ModelRequest) {
  const group = stalled;
  group.open++;
  changes.emit('change');
  void request.closed.then(() => {
    group.open--;
    group.lastClosedAt = nowMs();
    changes.emit('change');
  });
  return say(['Well, ', ...replies.trickle, group.gate]);
}

function reply({ body, isPlan }: ModelRequest, wantsTool: boolean) {
  const [script, text] =
    wantsTool && isPlan && body.messages.at(-1)?.role !== 'tool'
      ? [replies.tool, `${TOOL}{}`]
      : body.model === PLANNER
        ? [replies.done, NOTHING_TO_CALL]
        : [replies.answer, ANSWER];
  usage.calls++;
  usage.tokensIn += JSON.stringify([body.messages, body.tools ?? []]).length / CHARS_PER_TOKEN;
  usage.tokensOut += text.length / CHARS_PER_TOKEN;
  return script;
}

function respond(request: ModelRequest) {
  // Some clients send a list of parts in place of a string.
  const said = JSON.stringify(request.lastUser);
  if (said.includes(SAY.stall)) return stall(request);
  if (said.includes(SAY.flow)) return request.isPlan ? replies.done : tap.script(request);
  if (said.includes(SAY.tool) || said.includes(SAY.chat)) return reply(request, said.includes(SAY.tool));
  return httpError(400, `Nothing is scripted for ${said}`);
}

const started = ScriptedModel.start().then((model) =>
  model.onRequest((request) => {
    model.requests.length = 0;
    return respond(request);
  }),
);

const api = {
  url: async () => (await started).url,
  setCallMs: (ms: number) => void (replies = repliesTaking(ms)),

  /** Since it was last taken. */
  takeUsage() {
    const taken = usage;
    usage = { calls: 0, tokensIn: 0, tokensOut: 0 };
    return taken;
  },

  async untilStalled(calls: number) {
    while (stalled.open < calls) await once(changes, 'change');
  },

  /** When the last stalled call's connection closed; or null if one outlasts the wait, and is then ended. */
  async untilHungUp(waitMs: number) {
    const signal = AbortSignal.timeout(waitMs);
    while (stalled.open > 0 && !signal.aborted)
      await once(changes, 'change', { signal }).catch(() => undefined);
    const { open, lastClosedAt, gate } = stalled;
    stalled = { open: 0, lastClosedAt: 0, gate: new Gate() };
    gate.open();
    return open === 0 ? lastClosedAt : null;
  },

  flow: (tokensPerSecond: number) => tap.run(tokensPerSecond),
  flowed: () => ({ streams: tap.streams, tokens: tap.tokens, at: nowMs() }),
};

export type ModelApi = typeof api;
serveParent(api);
