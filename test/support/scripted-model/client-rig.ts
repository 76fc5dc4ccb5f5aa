import { parseSettings } from '../../../config/settings';
import type { ChatMessage, ChatRequest } from '../../../src/llm/chat-model';
import { ModelServer } from '../../../src/llm/model-server';
import { OpenAiChatModel } from '../../../src/llm/openai-chat-model';
import { SdkClient } from '../../../src/llm/sdk-client';
import { createLog } from '../../../src/runtime/log';
import { ScriptedModel } from '../scripted-model';
import { VirtualClock } from '../virtual-clock';

/** Longer than any wait between retries, and shorter than any default deadline. */
const RETRY_HORIZON_MS = 5000;

/** One scripted server for a spec file, made fresh for each test, which fails if it got a malformed request. */
export function useScriptedModel() {
  const server = new ScriptedModel();
  beforeAll(() => server.listen());
  beforeEach(() => server.reset());
  afterEach(() => expect(server.violations).toEqual([]));
  afterAll(() => server.close());
  return server;
}

export const tool = (id: string) => ({ id, description: `Runs ${id}.`, parameters: { type: 'object' } });

/** A system message, `turns` earlier exchanges with a round of calls in each, and a question. */
export function conversation(turns: number, replyChars = 570, conversationId = 'home') {
  const history = Array.from({ length: turns }, (_, index): ChatMessage[] => {
    const place = { earlier: true, turnId: `t_${index}` };
    const made = (id: string) => ({
      id: `${id}${index}`.padEnd(32, 'x'),
      toolId: 'clock.now',
      arguments: '{}',
      result: '"noon"',
    });
    return [
      { role: 'user', text: `question ${index}`, ...place },
      { role: 'calls', calls: [made('a'), made('b')], ...place },
      { role: 'assistant', text: ''.padEnd(replyChars, 'some plain words '), ...place },
    ];
  });
  const id = `t_${turns}`;
  const messages: ChatMessage[] = [
    { role: 'system', text: ''.padEnd(1000, 'Plan with care. ') },
    ...history.flat(),
    { role: 'user', text: `question ${turns}`, turnId: id },
  ];
  return { messages, turn: { conversationId, id, timeLeftMs: () => 120_000 } };
}

/** The real model client, pointed at a scripted server, in virtual time and with its log kept. */
export function clientRig(server: ScriptedModel, env: Record<string, string> = {}) {
  const clock = new VirtualClock();
  const lines: ({ level: number; msg: string } & Record<string, unknown>)[] = [];
  const log = createLog('debug', { write: (line) => lines.push(JSON.parse(line) as (typeof lines)[0]) });
  const settings = parseSettings({ OPENAI_BASE_URL: server.url, ...env }).model;
  const model = new OpenAiChatModel(
    settings,
    clock,
    log,
    new ModelServer(settings, clock, new SdkClient(settings)),
  );
  /** What `answer` has been given as it arrived. */
  const heard: string[] = [];
  const ask = (request: Partial<ChatRequest>, signal: AbortSignal = new AbortController().signal) =>
    model.complete({ purpose: 'reflection', messages: [{ role: 'user', text: 'hi' }], ...request }, signal);

  return {
    model,
    clock,
    lines,
    heard,
    ask,
    warnings: () => lines.filter(({ level }) => level >= 40),
    plan: (request: Partial<ChatRequest> = {}, signal?: AbortSignal) =>
      ask({ purpose: 'plan', tools: [tool('clock.now'), tool('reminders.add_item')], ...request }, signal),
    answer: (signal?: AbortSignal) => ask({ purpose: 'answer', onText: (text) => heard.push(text) }, signal),

    /** Lets each wait between retries pass, until `work` is done. */
    async retrying<T>(work: Promise<T>, horizonMs = RETRY_HORIZON_MS) {
      const state = { done: false };
      void work.finally(() => (state.done = true));
      while (!state.done) await clock.step(clock.now() + horizonMs);
      return work;
    },
  };
}
