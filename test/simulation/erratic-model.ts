import { APIError } from 'openai';
import { FINAL_MARKER, VALUES_PROMPT } from '../../config/prompts';
import { parseSettings } from '../../config/settings';
import type { ChatModel, ChatRequest, ChatResult } from '../../src/llm/chat-model';
import { ModelServer } from '../../src/llm/model-server';
import { OpenAiChatModel } from '../../src/llm/openai-chat-model';
import type { SdkClient } from '../../src/llm/sdk-client';
import { textsOf } from '../../src/llm/tokens';
import { type Clock, sleep } from '../../src/runtime/clock';
import { createLog } from '../../src/runtime/log';
import type { Random } from '../support/random';
import { ModelRequest, type WireBody } from '../support/scripted-model/model-request';
import { delta, finish } from '../support/scripted-model/script';
import { violationsOf } from '../support/scripted-model/violations';

export const SKILL_IDS = [
  'sim.read',
  'sim.read',
  'sim.confirm_read',
  'sim.write',
  'sim.write',
  'sim.confirm',
  'sim.review',
  'sim.owner',
  'sim.deny',
];

/** The server refuses every request that holds this, and does not say why. */
const POISON = 'task 13.';

export interface Answer {
  /** What the model was shown of the person's messages, and of its own bubbles. */
  readonly shown: { user: string; assistant: string };
  readonly bubbles: number;
  finished: boolean;
}

/**
 * The real model client, on a server in memory that is slow, stalls, fails, overflows, loops and refuses.
 * Bubble `k` of answer `n` reads "Say n k".
 */
export class ErraticModel implements ChatModel {
  readonly configured = true;
  readonly answers: Answer[] = [];
  readonly did: string[] = [];
  readonly violations: string[] = [];
  private readonly client;
  private readonly contextTokens;
  private readonly takesOneCall;
  private calls = 0;

  constructor(
    private readonly clock: Clock,
    private readonly random: Random,
  ) {
    this.contextTokens = random.pick([3000, Infinity]);
    this.takesOneCall = random.chance(0.3);
    const streamChat: SdkClient['streamChat'] = async (body, signal, onChunk) => {
      for await (const chunk of this.serve(new ModelRequest(body as WireBody, {}), signal))
        if (!onChunk(chunk)) return;
    };
    const server = { streamChat } as SdkClient;
    const settings = parseSettings({ OPENAI_BASE_URL: 'http://127.0.0.1:9/v1' }).model;
    this.client = new OpenAiChatModel(
      settings,
      clock,
      createLog('silent'),
      new ModelServer(settings, clock, server),
    );
  }

  async complete(request: ChatRequest, signal: AbortSignal): Promise<ChatResult> {
    const result = await this.client.complete(request, signal);
    const turn = request.messages.filter(({ earlier }) => !earlier).flatMap(textsOf);
    if (result.kind === 'failed' && result.reason === 'rejected' && !turn.join().includes(POISON))
      this.violations.push(`a turn was refused for what came before it: ${result.cause}`);
    return result;
  }

  private async *serve(request: ModelRequest, signal: AbortSignal) {
    const { random } = this;
    this.violations.push(...violationsOf(request));
    if (request.tokens > this.contextTokens)
      this.refuse('overflowed', `request exceeds the available context size (${this.contextTokens} tokens)`);
    if (this.takesOneCall && request.body.messages.some(({ tool_calls = [] }) => tool_calls.length > 1))
      this.refuse('refused a form', 'This model only supports single tool-calls at once!');
    if (request.text.includes(POISON)) this.refuse('refused a message', 'No.');

    await sleep(this.clock, random.chance(0.02) ? 60_000 : random.duration(1500), signal);
    if (random.chance(0.15)) this.refuse('was busy', 'Busy.', 503);
    if (random.chance(0.02)) yield finish(random.pick(['error', 'content_filter']));
    else if (request.system.startsWith(VALUES_PROMPT))
      yield delta({ content: random.pick(['no', 'no', 'no', 'yes 1', 'Hm.']) }, 'stop');
    else if (!signal.aborted) yield* request.isPlan ? this.plan(request) : this.answer(request, signal);
  }

  private refuse(what: string, message: string, status = 400): never {
    this.did.push(what);
    throw new APIError(status, { message }, message, new Headers());
  }

  /** Its arguments come from a small set, so that a new plan often asks again for what an old one did. */
  private *plan({ body, lastUser, toolCalls }: ModelRequest) {
    const { random } = this;
    const afterResult = body.messages.at(-1)?.role === 'tool';
    const loops = afterResult && /7\.$/.test(lastUser);
    if (loops) this.did.push('looped');
    const count = random.chance(afterResult ? 0.3 : 0.8) ? 1 + random.below(3) : 0;
    const calls = loops
      ? [toolCalls.at(-1)!.function]
      : Array.from({ length: count }, () => ({
          name: random.pick(SKILL_IDS).replace('.', '_'),
          arguments: random.chance(0.05) ? '{"n":' : JSON.stringify({ n: random.below(3) }),
        }));
    const content = calls.length > 0 && !loops && random.chance(0.3) ? FINAL_MARKER : '';
    if (content) this.did.push('said final');
    yield delta(
      { content, tool_calls: calls.map((made) => ({ id: `call_${++this.calls}`, function: made })) },
      'stop',
    );
  }

  private async *answer(request: ModelRequest, signal: AbortSignal) {
    const { random } = this;
    const answer = {
      shown: { user: request.said.join('\n'), assistant: request.textsOf('assistant').join('\n') },
      bubbles: 1 + random.below(4),
      finished: false,
    };
    const number = this.answers.push(answer) - 1;
    for (let bubble = 1; bubble <= answer.bubbles; bubble++) {
      yield delta({ content: `Say ${number} ${bubble}${random.pick(['.', '.', '?', ', wow.'])}\n\n` });
      await sleep(this.clock, random.duration(600), signal);
      if (signal.aborted || random.chance(0.02)) return;
    }
    answer.finished = true;
    yield finish();
  }
}
