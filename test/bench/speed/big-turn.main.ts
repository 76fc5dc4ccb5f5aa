/** A model and an MCP server for turns with many calls or many messages. */
import { EventEmitter, once } from 'node:events';
import { McpStandIn, text, tool } from '../../support/mcp-stand-in';
import { type ModelRequest, ScriptedModel, call, calls, say, stall } from '../../support/scripted-model';
import { ANSWER } from '../phrases';
import { serveParent } from '../serve-parent.cjs';

const CALLS_PER_ROUND = 10;
const PAGE = 'All work and no play. '.repeat(372);

const asked = new EventEmitter();
let [callsLeft, plans, stalling] = [0, 0, false];

function respond({ isPlan }: ModelRequest) {
  if (isPlan) asked.emit('plan', ++plans);
  if (stalling) return stall();
  if (!isPlan) return say(ANSWER);
  const round = Array.from({ length: Math.min(callsLeft, CALLS_PER_ROUND) }, () =>
    call('notes_save', { number: callsLeft--, page: PAGE }),
  );
  return round.length > 0 ? calls(...round) : say('done');
}

const model = ScriptedModel.start().then((started) =>
  started.onRequest((request) => {
    started.requests.length = 0;
    return respond(request);
  }),
);
const notes = Object.assign(new McpStandIn([tool('save')]), { answer: () => text(PAGE) }).listen();

const api = {
  url: async () => (await model).url,
  mcpUrl: async () => (await notes).url,
  /** The next turn makes this many calls, each with 8 KB of arguments and of result. With none, the model stalls. */
  prepare(count: number) {
    [callsLeft, plans, stalling] = [count, 0, count === 0];
  },
  async untilPlans(count: number) {
    while (plans < count) await once(asked, 'plan');
  },
};

export type BigTurnApi = typeof api;
serveParent(api);
