/** The scripted model of `npm run bench:peers`, as a process. */
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { FINAL_MARKER } from '../../../config/prompts';
import { type ModelRequest, Script, ScriptedModel } from '../../support/scripted-model';
import type { WireBody } from '../../support/scripted-model/model-request';
import { call, delta, httpError, raw, say } from '../../support/scripted-model/script';
import { PLANNER, SAY } from '../phrases';
import { serveParent } from '../serve-parent.cjs';
import { Stalls } from '../stalls';
import { textOf } from './cost';
import { fixedPace, llamaPace } from './pace';
import type { Turn } from './turns';

/** The word, and the token that ends a reply. */
const DONE_TOKENS = 2;
// A real model keeps writing until it is cut off, and some clients act on a cancel at the next token.
const TRICKLE = Array.from({ length: 100 }, () => [25, 'word ']).flat();

export interface Lesson extends Turn {
  readonly answerTokens: readonly string[];
  readonly callTokens: number;
}

/** A request that the model received, whether or not it was left to finish. */
export interface ModelCall {
  readonly say: string;
  readonly body: WireBody;
  readonly outputTokens: number;
}

const stalls = new Stalls();
const received: ModelCall[] = [];
let lessons: readonly Lesson[] = [];
let pace = fixedPace(0);

function respond(request: ModelRequest) {
  const { body, isPlan } = request;
  const at = body.messages.findLastIndex(({ role }) => role === 'user');
  const [said] = textOf(body.messages[at]!).split('\n');
  if (said === SAY.stall) return stalls.script(request, TRICKLE);
  const lesson = lessons.find((one) => one.say === said);
  if (!lesson) return httpError(400, `Nothing is scripted for "${said}"`);

  const write = (outputTokens: number, long = false) => {
    received.push({ say: lesson.say, body, outputTokens });
    return pace(request, outputTokens, long);
  };
  const made = body.messages
    .slice(at)
    .flatMap(({ tool_calls = [] }) => tool_calls)
    .map(({ function: { name, arguments: json } }) => ({ name, arguments: JSON.parse(json) as unknown }));
  if (isPlan && lesson.call && !made.some((one) => isDeepStrictEqual(one, lesson.call))) {
    const content = lesson.final && body.model === PLANNER ? FINAL_MARKER : undefined;
    return reply(write(lesson.callTokens).at(-1)!, call(lesson.call.name, lesson.call.arguments), content);
  }
  if (body.model === PLANNER) return reply(write(DONE_TOKENS).at(-1)!, say('done'));
  const due = write(lesson.answerTokens.length, lesson.spoken);
  return reply(due[0]!, say(lesson.answerTokens.flatMap((token, index) => [due[index]!, token])));
}

/** As OpenAI's does, the first chunk names the role and has an id of its own. LangGraph needs both. */
function reply(due: Promise<unknown>, { steps }: Script, content?: string) {
  const first = raw(due, { ...delta({ role: 'assistant', content }), id: randomUUID() });
  return new Script([...first.steps, ...steps]);
}

const started = ScriptedModel.start().then((model) =>
  model.onRequest((request) => {
    model.requests.length = 0;
    return respond(request);
  }),
);

const api = {
  url: async () => (await started).url,
  learn: (all: readonly Lesson[]) => void (lessons = all),
  setCallMs: (ms: number) => void (pace = fixedPace(ms)),
  useLlama: (origin: string) => void (pace = llamaPace(origin)),
  /** Since they were last taken. */
  takeCalls: () => received.splice(0),
  untilStalled: stalls.untilStalled,
  untilHungUp: stalls.untilHungUp,
};

export type ModelApi = typeof api;
serveParent(api);
