import { parseSettings } from '../../../config/settings';
import type { ChatRequest } from '../../../src/llm/chat-model';
import { OpenAiChatModel } from '../../../src/llm/openai-chat-model';
import { createLog } from '../../../src/runtime/log';
import type { ScriptedModel } from '../scripted-model';
import { VirtualClock } from '../virtual-clock';

/** Longer than any wait between retries, and shorter than any default deadline. */
const RETRY_HORIZON_MS = 5000;

export const tool = (id: string) => ({ id, description: `Runs ${id}.`, parameters: { type: 'object' } });

/** The real model client, pointed at a scripted server, in virtual time and with its log kept. */
export function clientRig(server: ScriptedModel, env: Record<string, string> = {}) {
  const clock = new VirtualClock();
  const lines: { level: number; cause?: string }[] = [];
  const log = createLog('debug', { write: (line) => lines.push(JSON.parse(line) as (typeof lines)[0]) });
  const model = new OpenAiChatModel(parseSettings({ OPENAI_BASE_URL: server.url, ...env }).model, clock, log);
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
    async retrying<T>(work: Promise<T>) {
      const state = { done: false };
      void work.finally(() => (state.done = true));
      while (!state.done) await clock.step(clock.now() + RETRY_HORIZON_MS);
      return work;
    },
  };
}
