import { Agent, OpenAIProvider, Runner, setTracingDisabled, tool } from '@openai/agents';
import { API_KEY, INSTRUCTIONS, MODEL, clock } from './job.mjs';

export function connect(baseURL) {
  setTracingDisabled(true);
  const { name, description, schema, execute } = clock;
  const tools = [tool({ name, description, parameters: schema, execute })];
  const agent = new Agent({ name: 'Assistant', instructions: INSTRUCTIONS, model: MODEL, tools });
  const modelProvider = new OpenAIProvider({ baseURL, apiKey: API_KEY, useResponses: false });
  const runner = new Runner({ modelProvider, tracingDisabled: true });
  return () => ({
    async ask(text, onText, signal) {
      const result = await runner.run(agent, text, { stream: true, signal });
      for await (const piece of result.toTextStream()) onText(piece);
      await result.completed;
    },
  });
}
